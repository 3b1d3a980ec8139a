//! Fitting a [`Taste`] to people's moves, by maximum likelihood. Nobody knows what a player
//! overlooked, so each board that they may have had in mind counts by how well it explains the move.

use nn::Backend;
use shogi::{Move, Position};
use strum::VariantArray;

use super::habits::{Habits, habits_of};
use super::oversight::Oversight;
use super::taste::{OVERSIGHT_COUNT, Taste, look_at, thinkable_moves};

const PASSES: usize = 40;
/// The first pass's learning rate. Later ones have less.
const FIRST_RATE: f32 = 0.01;

/// One move by a person.
struct Example {
    habits: Vec<Habits>,
    played: usize,
    /// The network's logits on the real board.
    real: Vec<f32>,
    /// For each oversight, its logits on each imagined board. The real board stands in for none.
    imagined: Vec<Vec<Vec<f32>>>,
}

impl Example {
    /// `None` if nobody would think of the move.
    fn new(
        backend: &dyn Backend,
        position: &Position,
        mv: Move,
    ) -> Result<Option<Self>, nn::Error> {
        let moves = thinkable_moves(position);
        let Some(played) = moves.iter().position(|&it| it == mv) else { return Ok(None) };
        let Some(real) = look_at(backend, position, &moves)? else { return Ok(None) };
        let mut imagined = Vec::new();
        for oversight in Oversight::VARIANTS {
            let mut boards = Vec::new();
            for seen in oversight.imagined(position) {
                boards.extend(look_at(backend, &seen, &moves)?.map(|found| found.logits));
            }
            imagined.push(if boards.is_empty() { vec![real.logits.clone()] } else { boards });
        }
        let habits = moves.iter().map(|&mv| habits_of(position, mv)).collect();
        Ok(Some(Self { habits, played, real: real.logits, imagined }))
    }

    /// Moves the weights of `taste` towards this example. Returns each oversight's share in it.
    fn learn(&self, taste: &mut Taste, rate: f32) -> [f32; OVERSIGHT_COUNT] {
        let real = (None, 1.0 - taste.oversights.iter().sum::<f32>(), &self.real);
        let imagined = self.imagined.iter().enumerate().flat_map(|(index, boards)| {
            let prior = taste.oversights[index] / boards.len() as f32;
            boards.iter().map(move |logits| (Some(index), prior, logits))
        });
        let boards: Vec<_> = std::iter::once(real)
            .chain(imagined)
            .map(|(oversight, prior, logits)| {
                let chances = taste.chances(logits, &self.habits);
                (oversight, prior * chances[self.played], logits, chances)
            })
            .collect();
        let likelihood =
            boards.iter().map(|(_, joint, ..)| joint).sum::<f32>().max(f32::MIN_POSITIVE);

        let mut shares = [0.0; OVERSIGHT_COUNT];
        for (oversight, joint, logits, chances) in boards.iter().filter(|board| board.1 > 0.0) {
            let share = joint / likelihood;
            if let Some(index) = oversight {
                shares[*index] += share;
            }
            for (index, chance) in chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
                let step = rate * share * (f32::from(index == self.played) - chance);
                // Logits run to ten times a habit's size.
                taste.network += step * logits[index] / 10.0;
                for (weight, habit) in taste.habits.iter_mut().zip(self.habits[index]) {
                    *weight += step * habit;
                }
            }
        }
        shares
    }
}

/// The text of `weights/levels.json` for these `moves` of amateurs.
///
/// # Errors
/// The backend failed.
#[doc(hidden)]
pub fn fit_levels(moves: &[(Position, Move)]) -> Result<String, nn::Error> {
    let backend = super::embedded_backend()?;
    let mut examples = Vec::new();
    for (position, mv) in moves {
        examples.extend(Example::new(backend.as_ref(), position, *mv)?);
    }
    Ok(fit(&mut examples).to_json())
}

fn fit(examples: &mut [Example]) -> Taste {
    let mut taste =
        Taste { network: 1.0, habits: Habits::default(), oversights: [0.1; OVERSIGHT_COUNT] };
    let mut rng = fastrand::Rng::with_seed(1);
    for pass in 1..=PASSES {
        rng.shuffle(examples);
        let mut totals = [0.0; OVERSIGHT_COUNT];
        for example in &*examples {
            let shares = example.learn(&mut taste, FIRST_RATE / pass as f32);
            totals.iter_mut().zip(shares).for_each(|(total, share)| *total += share);
        }
        taste.oversights = totals.map(|total| total / examples.len().max(1) as f32);
    }
    taste
}

#[test]
fn a_planted_taste_is_found() {
    let mut planted =
        Taste { network: 0.7, habits: Habits::default(), oversights: [0.3, 0.0, 0.0] };
    planted.habits[3] = 1.0;
    let mut rng = fastrand::Rng::with_seed(2);
    let mut example = || {
        let habits: Vec<Habits> =
            (0..12).map(|_| std::array::from_fn(|_| rng.bool().into())).collect();
        let [real, first, second, third]: [Vec<f32>; 4] =
            std::array::from_fn(|_| (0..12).map(|_| 12.0 * rng.f32()).collect());
        let seen = if rng.f32() < planted.oversights[0] { &first } else { &real };
        let played = super::pick(&planted.chances(seen, &habits), &mut rng);
        Example { habits, played, real, imagined: vec![vec![first], vec![second], vec![third]] }
    };
    let found = fit(&mut Vec::from_iter((0..3000).map(|_| example())));
    assert!((found.network - 0.7).abs() < 0.1 && (found.habits[3] - 1.0).abs() < 0.2, "{found:?}");
    assert!((found.oversights[0] - 0.3).abs() < 0.05 && found.oversights[1] < 0.05, "{found:?}");
}
