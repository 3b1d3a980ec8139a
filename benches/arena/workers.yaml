# The machines of a tournament over several; see docs/tournaments.md.
name: worker
type: ssh
hosts: [first.example.com, second.example.com]
user: arena
identity_file: ~/.ssh/id_ed25519
slots: 4
