//! A study as Aleph's files: facts, modes and examples.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::Study;
use super::clause::{Relation, Test, Variable};
use super::facts::{CAPTURED, DISTANCES, Facts, KINDS, MOVED, REPLY, kind_and_groups, members};
use super::learn::RUNS;
use super::prolog::{FILE_THIRDS, RANK_THIRDS, clause, kind_atom, predicate, quoted};
use super::search::{DEPTH, LEAST_POSITIVES, LENGTH};

const MODES: &str = "\
:- modeh(1, skill(+piece, #class)).
:- modeb(*, piece(+piece, #kind, #file, #rank)).
:- modeb(*, piece(+piece, #kind, -file, -rank)).
:- modeb(*, piece(+piece, -kind, #file, -rank)).
:- modeb(*, piece(+piece, -kind, -file, #rank)).
:- modeb(1, mov(+piece, #promotes, -piece, -number)).
:- modeb(1, mov(+piece, -promotes, #piece, -number)).
:- modeb(1, captures(+piece, -piece)).
:- modeb(*, effect(+piece, -piece)).
:- modeb(*, effected_by(+piece, -piece)).
:- modeb(*, adjacent(+piece, -piece)).
:- modeb(*, left(+piece, -piece)).
:- modeb(1, next(+piece, -piece)).
:- modeb(1, drop(+piece)).
:- modeb(1, on_board(+piece)).
:- modeb(1, check(+piece)).
:- modeb(1, unguarded(+piece)).
:- modeb(*, own_king(+piece, #distance)).
:- modeb(*, enemy_king(+piece, #distance)).
:- modeb(*, until(+piece, #number)).
:- modeb(*, after(+piece, #number)).
";
const BODY: [&str; 16] = [
    "piece/4",
    "mov/4",
    "captures/2",
    "effect/2",
    "effected_by/2",
    "adjacent/2",
    "left/2",
    "next/2",
    "drop/1",
    "on_board/1",
    "check/1",
    "unguarded/1",
    "own_king/2",
    "enemy_king/2",
    "until/2",
    "after/2",
];
const STORED: &str = "at/4, mov/4, effect/2, effected_by/2, adjacent/2, left/2, next/2, drop/1, check/1, unguarded/1, own_king/2, enemy_king/2";
const DERIVED: &str = "\
piece(P, Kind, File, Rank) :- at(P, K, F, R), kind(K, Kind), file(F, File), rank(R, Rank).
captures(P, Q) :- mov(P, _, Q, _), Q \\== null.
on_board(P) :- mov(P, _, _, _), \\+ drop(P).
until(P, N) :- mov(P, _, _, T), stage(N), T =< N.
after(P, N) :- mov(P, _, _, T), stage(N), T > N.
";

/// The facts about the pieces that a clause can reach from move `number`'s.
fn write_facts(out: &mut dyn Write, number: usize, facts: &Facts) -> io::Result<()> {
    let name = |piece: usize| {
        if piece == MOVED { format!("m{number}") } else { format!("m{number}_{piece}") }
    };
    let step = |pieces: u64| {
        members(pieces)
            .flat_map(|piece| Relation::ALL.map(|how| facts.related(how, piece)))
            .fold(pieces, |all, more| all | more)
    };
    let inner = (1..DEPTH).fold(1 << MOVED, |pieces, _| step(pieces));
    for piece in members(step(inner)) {
        let (own, has) = (name(piece), |test| facts.passing(test) >> piece & 1 == 1);
        let first = |count: u8, test: fn(u8) -> Test| {
            (0..count).find(|&index| has(test(index))).expect("every piece has one")
        };
        writeln!(
            out,
            "at({own},{},{},{}).",
            kind_atom(first(2 * KINDS, Test::Kind)),
            first(9, Test::File) + 1,
            first(9, Test::Rank) + 1
        )?;
        if matches!(piece, MOVED | REPLY) {
            let captured = members(facts.related(Relation::Captures, piece))
                .next()
                .map_or("null".into(), name);
            writeln!(
                out,
                "mov({own},{},{captured},{}).",
                has(Test::Promotes(true)),
                facts.number + u16::from(piece == REPLY)
            )?;
        }
        for (test, predicate) in
            [(Test::Dropped(true), "drop"), (Test::Checks, "check"), (Test::Unguarded, "unguarded")]
        {
            has(test).then(|| writeln!(out, "{predicate}({own}).")).transpose()?;
        }
        for distance in DISTANCES {
            for (test, predicate) in
                [(Test::OwnKing(distance), "own_king"), (Test::EnemyKing(distance), "enemy_king")]
            {
                has(test).then(|| writeln!(out, "{predicate}({own},{distance}).")).transpose()?;
            }
        }
        // From the outermost pieces, only the way back to the piece moved can be asked about.
        let within = if inner >> piece & 1 == 1 { u64::MAX } else { 1 << MOVED };
        for relation in Relation::ALL
            .into_iter()
            .filter(|&relation| relation != Relation::Captures && piece != CAPTURED)
        {
            members(facts.related(relation, piece) & within).try_for_each(|other| {
                writeln!(out, "{}({own},{}).", predicate(relation), name(other))
            })?;
        }
    }
    Ok(())
}

fn hierarchies() -> String {
    let mut text = String::new();
    for kind in (0..2 * KINDS).filter(|kind| kind % KINDS < 14) {
        kind_and_groups(kind).into_iter().for_each(|group| {
            _ = writeln!(text, "kind({},{}).", kind_atom(kind), kind_atom(group))
        });
    }
    for (predicate, thirds) in [("file", FILE_THIRDS), ("rank", RANK_THIRDS)] {
        (1..=9).for_each(|line| {
            _ = writeln!(
                text,
                "{predicate}({line},{line}).\n{predicate}({line},{}).",
                thirds[(line - 1) / 3]
            )
        });
    }
    super::facts::STAGES.into_iter().for_each(|stage| _ = writeln!(text, "stage({stage})."));
    text
}

/// Writes one file's content.
type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

impl Study<'_> {
    /// The exported files whose names anybody might use, and how ours start.
    pub const EXPORT_STARTS: [(&'static str, &'static str); 2] =
        [("facts.pl", ":- dynamic at/4, mov/4,"), ("rules.pl", ":- encoding(utf8).\n")];

    /// The stem of a run's files.
    pub(super) fn run_name(class: usize, kind: u8) -> String {
        format!("class{}_{}", class + 1, kind_atom(kind))
    }

    /// Gives `file` the name and the content of `facts.pl`, `rules.pl`, and a `.b`, `.f` and `.n`
    /// for each class and kind of piece that has examples.
    ///
    /// # Errors
    /// Whatever `file` returns.
    pub fn export<E>(&self, mut file: impl FnMut(&str, Content) -> Result<(), E>) -> Result<(), E> {
        file("facts.pl", &|out| {
            write!(
                out,
                ":- dynamic {STORED}.\n:- discontiguous {STORED}.\n{DERIVED}{}",
                hierarchies()
            )?;
            self.examples
                .iter()
                .enumerate()
                .try_for_each(|(number, example)| write_facts(out, number, &example.facts))
        })?;
        file("rules.pl", &|out| {
            writeln!(out, ":- encoding(utf8).")?;
            self.rules.rules.iter().try_for_each(|rule| {
                let ([positives, negatives], run) =
                    (rule.all.covered, Self::run_name(rule.class, rule.run));
                writeln!(
                    out,
                    "% {run}: covers {positives} positives and {negatives} negatives\n{}",
                    clause(&rule.clause, &self.rules.classes[rule.class])
                )
            })
        })?;
        for ((class, name), kind) in
            self.rules.classes.iter().enumerate().flat_map(|class| RUNS.map(|kind| (class, kind)))
        {
            let (stem, head) = (Self::run_name(class, kind), Variable::of(Test::Kind(kind)));
            let examples = |positive: bool| {
                let head = &head;
                self.examples.iter().enumerate().filter(move |(_, it)| {
                    (it.class == class) == positive && head.covers(&it.facts)
                })
            };
            if examples(true).next().is_none() {
                continue;
            }
            file(&format!("{stem}.b"), &|out| {
                let (length, noise) = (LENGTH + 2, examples(false).count() / 4);
                writeln!(
                    out,
                    ":- set(i, {}).\n:- set(clauselength, {length}).\n:- set(minpos, {LEAST_POSITIVES}).\n:- set(noise, {noise}).\n:- set(evalfn, wracc).",
                    DEPTH + 1
                )?;
                write!(out, "{MODES}")?;
                BODY.iter().try_for_each(|predicate| {
                    writeln!(out, ":- determination(skill/2, {predicate}).")
                })?;
                writeln!(out, ":- [facts].")
            })?;
            for (ending, positive) in [("f", true), ("n", false)] {
                file(&format!("{stem}.{ending}"), &|out| {
                    examples(positive).try_for_each(|(number, _)| {
                        writeln!(out, "skill(m{number},{}).", quoted(name))
                    })
                })?;
            }
        }
        Ok(())
    }
}
