//! The moves to learn from, chosen so that no class can be told by how long its games are.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use shogi::Color;
use shogi::record::Record;

use super::cohorts::{Class, Cohorts, Member};
use super::facts::Facts;

/// A game is divided into stretches of ten moves. Moves after the last stretch are not used.
pub(super) const STRETCHES: usize = 16;
/// The share of the players, or games, that is set aside to test the rules on.
const SET_ASIDE_SHARE: f32 = 0.4;
/// With fewer known players in a class, its games are set aside instead.
const MIN_PLAYERS: usize = 20;
const MAX_GOOD_MOVES_PER_MISTAKE: f32 = 4.0;

type PerStretch = [f32; STRETCHES];

/// The stretch of the move with this `number`.
pub(super) fn stretch(number: u16) -> usize {
    usize::from(number.saturating_sub(1)) / 10
}

/// What is set aside as a whole, because its moves are not independent of each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum Units {
    Players,
    Games,
}

impl Units {
    pub(super) fn of(class: &Class) -> Self {
        let players: BTreeSet<_> = class.members.iter().filter_map(Member::player).collect();
        if players.len() >= MIN_PLAYERS { Self::Players } else { Self::Games }
    }
}

/// A move to learn from, or to test on.
pub(super) struct Example<'a> {
    pub facts: Facts,
    pub class: usize,
    /// The hash of its player or its game. See [`Units`].
    pub unit: u64,
    pub is_set_aside: bool,
    pub record: &'a Record,
    /// Its index among the record's moves.
    pub index: usize,
}

/// The index and the facts of each of `color`'s moves that `wanted` picks by index and number.
/// The last move of a record has no reply, and is never used.
pub(super) fn facts_of(
    record: &Record,
    color: Color,
    mut wanted: impl FnMut(usize, u16) -> bool,
) -> Vec<(usize, Facts)> {
    let mut position = record.start();
    let mut found = Vec::new();
    for (index, &[mv, reply]) in record.moves().array_windows().enumerate() {
        let number = position.move_number().min(u16::MAX.into()) as u16;
        if position.turn() == color && stretch(number) < STRETCHES && wanted(index, number) {
            found.push((index, Facts::new(&mut position, mv, reply)));
        }
        position.play(mv);
    }
    found
}

/// How many of a class's moves fall in each stretch.
fn move_counts(class: &Class) -> PerStretch {
    let mut counts = [0.0; STRETCHES];
    for member in &class.members {
        let start = member.record.start();
        let first = usize::from(start.turn() != member.color);
        let last = member.record.moves().len().saturating_sub(1);
        for index in (first..last).step_by(2).filter(|&index| member.includes(index)) {
            let number = (start.move_number() as usize + index).min(u16::MAX.into()) as u16;
            if let Some(count) = counts.get_mut(stretch(number)) {
                *count += 1.0;
            }
        }
    }
    counts
}

/// For each class, the chance that a move of each stretch is kept. All classes then have the same
/// share of their moves in a stretch, and together about `max_moves` at most.
fn keep_chances(cohorts: &Cohorts, max_moves: usize) -> Vec<PerStretch> {
    let counts: Vec<PerStretch> = cohorts.classes.iter().map(move_counts).collect();
    let totals: Vec<f32> =
        counts.iter().map(|counts| counts.iter().sum::<f32>().max(1.0)).collect();
    // Mistakes are few, so they alone set the shares, and the good moves are matched to them.
    let described = cohorts.described_classes();
    let shares: PerStretch = std::array::from_fn(|stretch| {
        (0..described).map(|class| counts[class][stretch] / totals[class]).fold(1.0, f32::min)
    });
    let max_size = max_moves as f32 / counts.len() as f32 / shares.iter().sum::<f32>().max(1e-6);
    let of_class = |class: usize| {
        let mut size = max_size.min(totals[class]);
        if class >= described {
            size = size.min(MAX_GOOD_MOVES_PER_MISTAKE * totals[0]);
        }
        std::array::from_fn(|stretch| size * shares[stretch] / counts[class][stretch].max(1.0))
    };
    (0..counts.len()).map(of_class).collect()
}

/// The examples from one side of one game. Every random choice is seeded by the game or the
/// player, so the result does not depend on the order of the games or on the threads.
fn draw_from<'a>(
    member: &Member<'a>,
    class: usize,
    units: Units,
    keep_chances: &PerStretch,
) -> Vec<Example<'a>> {
    let record = member.record;
    let game = FxBuildHasher.hash_one(record.moves().iter().map(|mv| mv.raw()).collect::<Vec<_>>());
    let unit = match (units, member.player()) {
        (Units::Players, Some(player)) => FxBuildHasher.hash_one(player),
        _ => game,
    };
    let is_set_aside = Rng::with_seed(unit).f32() < SET_ASIDE_SHARE;
    let mut rng = Rng::with_seed(!game ^ member.color.to_index() as u64);
    let kept = facts_of(record, member.color, |index, number| {
        member.includes(index) && rng.f32() < keep_chances[stretch(number)]
    });
    kept.into_iter()
        .map(|(index, facts)| Example { facts, class, unit, is_set_aside, record, index })
        .collect()
}

/// About `max_moves` examples at most, in the order of the classes and of their members.
pub(super) fn draw<'a>(cohorts: &Cohorts<'a>, max_moves: usize) -> Vec<Example<'a>> {
    let keep_chances = keep_chances(cohorts, max_moves);
    let mut by_member = Vec::new();
    for (index, class) in cohorts.classes.iter().enumerate() {
        let units = Units::of(class);
        let members = class.members.par_iter();
        by_member.par_extend(
            members.map(|member| draw_from(member, index, units, &keep_chances[index])),
        );
    }
    by_member.into_iter().flatten().collect()
}
