"""SWI-Prolog, given the export, must count what the learner did. Without it, the run fails."""

import json
import random
import subprocess

import cshogi
from test_schema import validate


def games(seed, likes):
    """Random games whose players prefer some moves."""
    rng, lines = random.Random(seed), []
    for _ in range(90):
        board, moves = cshogi.Board(), []
        while len(moves) < 50 and (legal := list(board.legal_moves)):
            move = max(rng.choices(legal, k=6), key=likes)
            moves.append(cshogi.move_to_usi(move))
            board.push(move)
        lines.append(" ".join(moves))
    return "\n".join(lines)


def prolog_coverage(folder, rules):
    """The positives and negatives that each clause covers in its run's files."""
    script = [
        ":- encoding(utf8).",
        # library(readutil) needs a shared object that swi-prolog-core does not have.
        "terms(In, List) :- read(In, T), (T == end_of_file -> List = [] ; "
        "List = [T | More], terms(In, More)).",
        "examples(File, List) :- open(File, read, In, [encoding(utf8)]), "
        "terms(In, List), close(In).",
        "count(File, Rule, N) :- examples(File, All), "
        "aggregate_all(count, (member(E, All), \\+ \\+ (Rule = (E :- Body), once(Body))), N).",
        "report(Run, Rule) :- atom_concat(Run, '.f', F), atom_concat(Run, '.n', G), "
        "count(F, Rule, P), count(G, Rule, N), format('~d ~d~n', [P, N]).",
        ":- consult(facts), consult(rules).",
        *(f":- report({rule['run']}, ({rule['clause'][:-1]}))." for rule in rules),
    ]
    (folder / "count.pl").write_text("\n".join(script), encoding="utf-8")
    command = ["swipl", "-q", "--on-error=status", "-g", "halt", "count.pl"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return [list(map(int, line.split())) for line in done.stdout.splitlines()]


def test_swi_prolog_counts_the_same_coverage(kansosen, tmp_path):
    (tmp_path / "a.sfen").write_text(games(1, lambda m: cshogi.move_cap(m) or m >> 7 & 127 > 80))
    (tmp_path / "b.sfen").write_text(games(2, lambda m: cshogi.move_to(m) // 9))
    classes = [f"--class=捕'る={tmp_path / 'a.sfen'}", f"--class=left={tmp_path / 'b.sfen'}"]
    outputs = [f"--out={tmp_path / 'rules.json'}", f"--export={tmp_path / 'aleph'}"]
    done = kansosen("skill", "learn", *classes, *outputs, "--json")
    assert done.returncode == 0, done.stderr
    validate("skill_learn", json.loads(done.stdout))
    rules = json.loads(done.stdout)["rules"]
    assert len(rules) >= 8 and any("(B," in rule["clause"] for rule in rules)
    counted = [[rule["coverage"]["positives"], rule["coverage"]["negatives"]] for rule in rules]
    assert prolog_coverage(tmp_path / "aleph", rules) == counted
