//! The moves to learn from, chosen so that no class can be told by how long its games are.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use shogi::Color;
use shogi::record::Record;

use super::cohorts::{Class, Cohorts, Member};
use super::facts::Facts;
use crate::Error;
use crate::parallel::share_out;

/// Moves are matched across classes by their number, in stretches of ten, up to the last stretch.
pub(super) const STRETCHES: usize = 16;
/// The share of the players, or games, that is set aside.
const SET_ASIDE: f32 = 0.4;
/// With fewer known players in a class, its games are set aside instead.
const LEAST_PLAYERS: usize = 20;

pub(super) fn stretch(number: u16) -> usize {
    usize::from(number.saturating_sub(1)) / 10
}

pub(super) struct Example<'a> {
    pub facts: Facts,
    pub class: usize,
    /// Its player or game. Moves of one unit are not independent, and are set aside together.
    pub unit: u64,
    pub is_set_aside: bool,
    pub record: &'a Record,
    pub index: usize,
}

/// The facts of each of `color`'s moves that `wanted` picks by index and number. The last move of
/// a record has no reply, and is never used.
pub(super) fn facts_of(
    record: &Record,
    color: Color,
    mut wanted: impl FnMut(usize, u16) -> bool,
) -> Vec<(usize, Facts)> {
    let (mut position, moves, mut found) = (record.start(), record.moves(), Vec::new());
    for (index, pair) in moves.windows(2).enumerate() {
        let number = position.move_number().min(u16::MAX.into()) as u16;
        if position.turn() == color && stretch(number) < STRETCHES && wanted(index, number) {
            found.push((index, Facts::new(&mut position, pair[0], pair[1])));
        }
        position.play(pair[0]);
    }
    found
}

/// A member's moves in each stretch.
fn counts(member: &Member) -> [f32; STRETCHES] {
    let (start, mut counts) = (member.record.start(), [0.0; STRETCHES]);
    let indices = (usize::from(start.turn() != member.color)
        ..member.record.moves().len().saturating_sub(1))
        .step_by(2);
    for index in indices.filter(|&index| member.chosen.get(index) != Some(&false)) {
        let number = (start.move_number() as usize + index).min(u16::MAX.into()) as u16;
        counts.get_mut(stretch(number)).into_iter().for_each(|count| *count += 1.0);
    }
    counts
}

/// Whether a class is set aside by player.
pub(super) fn has_players(class: &Class) -> bool {
    class.members.iter().filter_map(Member::player).collect::<BTreeSet<_>>().len() >= LEAST_PLAYERS
}

/// For each class, the chance that a move of each stretch is kept: such that all classes have the
/// same share of their moves in it, and together at most `most`.
fn chances(cohorts: &Cohorts, most: usize) -> Vec<[f32; STRETCHES]> {
    let sum = |sums: [f32; STRETCHES], member| {
        let counts = counts(member);
        std::array::from_fn(|stretch| sums[stretch] + counts[stretch])
    };
    let all: Vec<[f32; STRETCHES]> = cohorts
        .classes
        .iter()
        .map(|class| class.members.iter().fold([0.0; STRETCHES], sum))
        .collect();
    let totals: Vec<f32> = all.iter().map(|counts| counts.iter().sum::<f32>().max(1.0)).collect();
    // Bad moves are few, so all are kept and the good ones are matched to them.
    let deciding = if cohorts.by_mistakes { 1 } else { all.len() };
    let shared: [f32; STRETCHES] = std::array::from_fn(|stretch| {
        (0..deciding).map(|class| all[class][stretch] / totals[class]).fold(1.0, f32::min)
    });
    let room = most as f32 / all.len() as f32 / shared.iter().sum::<f32>().max(1e-6);
    let of_class = |(class, counts): (usize, &[f32; STRETCHES])| {
        let size = room.min(if class < deciding {
            totals[class]
        } else {
            (4.0 * totals[0]).min(totals[class])
        });
        std::array::from_fn(|stretch| size * shared[stretch] / counts[stretch].max(1.0))
    };
    all.iter().enumerate().map(of_class).collect()
}

/// At most about `most` examples.
pub(super) fn draw<'a>(
    cohorts: &Cohorts<'a>,
    most: usize,
    threads: usize,
) -> Result<Vec<Example<'a>>, Error> {
    let chances = chances(cohorts, most);
    let by_player: Vec<bool> = cohorts.classes.iter().map(has_players).collect();
    let members = cohorts
        .classes
        .iter()
        .enumerate()
        .flat_map(|(class, it)| it.members.iter().map(move |member| (class, member)));
    let examples =
        share_out(&mut vec![(); threads], &members.collect::<Vec<_>>(), |(), &(class, member)| {
            let game = FxBuildHasher
                .hash_one(member.record.moves().iter().map(|mv| mv.raw()).collect::<Vec<_>>());
            let unit = member
                .player()
                .filter(|_| by_player[class])
                .map_or(game, |player| FxBuildHasher.hash_one(player));
            let (is_set_aside, mut rng) = (
                Rng::with_seed(unit).f32() < SET_ASIDE,
                Rng::with_seed(!game ^ member.color.to_index() as u64),
            );
            let wanted = |index, number| {
                member.chosen.get(index) != Some(&false)
                    && rng.f32() < chances[class][stretch(number)]
            };
            let example = |(index, facts)| Example {
                facts,
                class,
                unit,
                is_set_aside,
                record: member.record,
                index,
            };
            Ok(facts_of(member.record, member.color, wanted)
                .into_iter()
                .map(example)
                .collect::<Vec<_>>())
        })?;
    Ok(examples.into_iter().flatten().collect())
}
