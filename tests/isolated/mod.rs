//! Starting a process that sees none of the user's models or data.

use std::process::Command;

/// `program` is ours, or a shell that runs it.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("KANSOSEN_MODELS", concat!(env!("CARGO_TARGET_TMPDIR"), "/no-models"));
    command.env("KANSOSEN_DATA", concat!(env!("CARGO_TARGET_TMPDIR"), "/data"));
    command
}
