//! A study as Aleph's files: facts, modes and examples.

use std::io::{self, Write};

use strum::IntoEnumIterator;

use super::bottom::MAX_DEPTH;
use super::clause::{Relation, Test, Variable};
use super::facts::{CAPTURED, Facts, MOVED, PieceSet, REPLY, contains, members};
use super::learn::{RUN_KINDS, Study};
use super::prolog::{FILE_THIRDS, RANK_THIRDS, clause, kind_atom, quoted};
use super::rules::Tally;
use super::search::{MAX_BODY_LITERALS, MIN_POSITIVES};
use super::vocabulary::{
    FIRST_THIRD, KINDS_PER_SIDE, KING_DISTANCES, PIECE_KINDS, STAGES, kind_and_groups,
};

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
/// The predicates that a clause may use.
const BODY_PREDICATES: [&str; 16] = [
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
/// The predicates that `facts.pl` lists as facts.
const STORED: &str = "at/4, mov/4, effect/2, effected_by/2, adjacent/2, left/2, next/2, drop/1, check/1, unguarded/1, own_king/2, enemy_king/2";
/// The predicates that are defined by the stored ones.
const DERIVED: &str = "\
piece(P, Kind, File, Rank) :- at(P, K, F, R), kind(K, Kind), file(F, File), rank(R, Rank).
captures(P, Q) :- mov(P, _, Q, _), Q \\== null.
on_board(P) :- mov(P, _, _, _), \\+ drop(P).
until(P, N) :- mov(P, _, _, T), stage(N), T =< N.
after(P, N) :- mov(P, _, _, T), stage(N), T > N.
";

/// The stem of the files for one class and kind of piece.
pub(super) fn file_stem(class: usize, kind: u8) -> String {
    format!("class{}_{}", class + 1, kind_atom(kind))
}

/// The pieces that are at most `depth` relations away from the piece just moved.
fn within_depth(facts: &Facts, depth: usize) -> PieceSet {
    let mut pieces = 1 << MOVED;
    for _ in 0..depth {
        for piece in members(pieces) {
            for relation in Relation::iter() {
                pieces |= facts.related(relation, piece);
            }
        }
    }
    pieces
}

/// Writes the facts about the pieces that a clause can reach in the example with this `index`.
fn write_example_facts(out: &mut dyn Write, index: usize, facts: &Facts) -> io::Result<()> {
    let atom_of = |piece: usize| {
        if piece == MOVED { format!("m{index}") } else { format!("m{index}_{piece}") }
    };
    let inner = within_depth(facts, MAX_DEPTH - 1);
    for piece in members(within_depth(facts, MAX_DEPTH)) {
        let atom = atom_of(piece);
        let passes = |test| contains(facts.passing(test), piece);
        let first_passed = |count: u8, test: fn(u8) -> Test| {
            (0..count).find(|&number| passes(test(number))).expect("every piece has one")
        };
        let kind = kind_atom(first_passed(2 * KINDS_PER_SIDE, Test::Kind));
        let file = first_passed(FIRST_THIRD, Test::File) + 1;
        let rank = first_passed(FIRST_THIRD, Test::Rank) + 1;
        writeln!(out, "at({atom},{kind},{file},{rank}).")?;
        if matches!(piece, MOVED | REPLY) {
            let promotes = passes(Test::Promotes(true));
            let captured = members(facts.related(Relation::Captures, piece))
                .next()
                .map_or("null".into(), atom_of);
            let number = facts.number + u16::from(piece == REPLY);
            writeln!(out, "mov({atom},{promotes},{captured},{number}).")?;
        }
        for (test, predicate) in
            [(Test::Dropped(true), "drop"), (Test::Checks, "check"), (Test::Unguarded, "unguarded")]
        {
            if passes(test) {
                writeln!(out, "{predicate}({atom}).")?;
            }
        }
        for distance in KING_DISTANCES {
            if passes(Test::OwnKing(distance)) {
                writeln!(out, "own_king({atom},{distance}).")?;
            }
            if passes(Test::EnemyKing(distance)) {
                writeln!(out, "enemy_king({atom},{distance}).")?;
            }
        }
        if piece == CAPTURED {
            continue;
        }
        // From the outermost pieces, only the way back to the piece moved can be asked about.
        let reachable = if contains(inner, piece) { PieceSet::MAX } else { 1 << MOVED };
        for relation in Relation::iter().filter(|&relation| relation != Relation::Captures) {
            for other in members(facts.related(relation, piece) & reachable) {
                writeln!(out, "{relation}({atom},{}).", atom_of(other))?;
            }
        }
    }
    Ok(())
}

/// Writes which groups each kind is in, which third each line is in, and the stages.
fn write_vocabulary(out: &mut dyn Write) -> io::Result<()> {
    for kind in (0..2 * KINDS_PER_SIDE).filter(|kind| kind % KINDS_PER_SIDE < PIECE_KINDS) {
        for group in kind_and_groups(kind) {
            writeln!(out, "kind({},{}).", kind_atom(kind), kind_atom(group))?;
        }
    }
    for (predicate, thirds) in [("file", FILE_THIRDS), ("rank", RANK_THIRDS)] {
        for line in 1..=9 {
            writeln!(out, "{predicate}({line},{line}).")?;
            writeln!(out, "{predicate}({line},{}).", thirds[(line - 1) / 3])?;
        }
    }
    STAGES.iter().try_for_each(|stage| writeln!(out, "stage({stage})."))
}

/// Writes a `.b` file: the settings and the modes for a search with this many `negatives`.
fn write_background(out: &mut dyn Write, negatives: usize) -> io::Result<()> {
    writeln!(out, ":- set(i, {}).", MAX_DEPTH + 1)?;
    writeln!(out, ":- set(clauselength, {}).", MAX_BODY_LITERALS + 2)?;
    writeln!(out, ":- set(minpos, {MIN_POSITIVES}).")?;
    writeln!(out, ":- set(noise, {}).", negatives / 4)?;
    write!(out, ":- set(evalfn, wracc).\n{MODES}")?;
    for predicate in BODY_PREDICATES {
        writeln!(out, ":- determination(skill/2, {predicate}).")?;
    }
    writeln!(out, ":- [facts].")
}

/// Writes a `.f` or `.n` file: the claim that each of these examples is of `class`.
fn write_examples(out: &mut dyn Write, indices: &[usize], class: &str) -> io::Result<()> {
    let class = quoted(class);
    indices.iter().try_for_each(|index| writeln!(out, "skill(m{index},{class})."))
}

/// Writes one file's content.
type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

impl Study<'_> {
    /// The exported files whose names a user's own files might have, each with the text that ours starts with.
    pub const EXPORT_STARTS: [(&'static str, &'static str); 2] =
        [("facts.pl", ":- dynamic at/4, mov/4,"), ("rules.pl", ":- encoding(utf8).\n")];

    fn write_facts(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, ":- dynamic {STORED}.\n:- discontiguous {STORED}.\n{DERIVED}")?;
        write_vocabulary(out)?;
        for (index, example) in self.examples.iter().enumerate() {
            write_example_facts(out, index, &example.facts)?;
        }
        Ok(())
    }

    fn write_rules(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, ":- encoding(utf8).")?;
        for rule in &self.rules.rules {
            let Tally { positives, negatives } = rule.all.covered;
            let stem = file_stem(rule.class, rule.kind);
            writeln!(out, "% {stem}: covers {positives} positives and {negatives} negatives")?;
            writeln!(out, "{}", clause(&rule.clause, &self.rules.classes[rule.class]))?;
        }
        Ok(())
    }

    /// Gives `file` the name and the content of `facts.pl`, `rules.pl`, and a `.b`, `.f` and `.n`
    /// for each class and kind of piece that has examples.
    ///
    /// # Errors
    /// Whatever `file` returns.
    pub fn export<E>(&self, mut file: impl FnMut(&str, Content) -> Result<(), E>) -> Result<(), E> {
        file("facts.pl", &|out| self.write_facts(out))?;
        file("rules.pl", &|out| self.write_rules(out))?;
        for (class, name) in self.rules.classes.iter().enumerate() {
            for kind in RUN_KINDS {
                let of_kind = Variable::of(Test::Kind(kind));
                let (positives, negatives): (Vec<usize>, Vec<usize>) = (0..self.examples.len())
                    .filter(|&index| of_kind.covers(&self.examples[index].facts))
                    .partition(|&index| self.examples[index].class == class);
                if positives.is_empty() {
                    continue;
                }
                let stem = file_stem(class, kind);
                file(&format!("{stem}.b"), &|out| write_background(out, negatives.len()))?;
                file(&format!("{stem}.f"), &|out| write_examples(out, &positives, name))?;
                file(&format!("{stem}.n"), &|out| write_examples(out, &negatives, name))?;
            }
        }
        Ok(())
    }
}
