//! How hard a problem is to solve. The scales are our own, and have not been compared with solvers' times.

use mate::{Budget, Problem, Solver, Verdict};
use shogi::{Move, Position};

use super::detect::checks;
use crate::{Error, Network};

/// A try nearly works if so few defences refute it, and refuting it takes the solver some work.
const FEW_REFUTATIONS: usize = 1;
const SOME_WORK: u64 = 30;
const NODES: u64 = 20_000;
/// So many bits of doubt come to about 6.7 on the scale from 1 to 10.
const SCALE: f32 = 24.0;

/// From 1 to 10.
#[derive(Debug, Clone, Copy)]
pub(super) struct Difficulty {
    pub beginner: f32,
    pub expert: f32,
    /// Wrong checks, along the whole solution, that nearly work.
    pub tries: usize,
}

fn nearly_works(solver: &mut Solver, position: &Position, check: Move, budget: Budget) -> bool {
    let (after, before) = (position.after(check), solver.nodes());
    let evasions = after.legal_moves();
    let holds = |evasion: &&Move| {
        let problem = Problem::new(&after.after(**evasion)).expect("a problem has a king");
        solver.mates_by(&problem, None, None, Budget { nodes: Some(NODES), ..budget })
            != Verdict::Mate(())
    };
    let refutations = evasions.iter().filter(holds).take(FEW_REFUTATIONS + 1).count();
    (1..=FEW_REFUTATIONS).contains(&refutations)
        && (evasions.len() > refutations || solver.nodes() - before >= SOME_WORK)
}

impl Difficulty {
    /// Both count the network's surprise at each check. A beginner also has to look at every
    /// check, and an expert only at those that nearly work.
    pub(super) fn of(
        network: &Network,
        solver: &mut Solver,
        start: &Position,
        line: &[Move],
        budget: Budget,
    ) -> Result<Self, Error> {
        let (mut position, mut bits, mut tries) = (start.clone(), [0.0_f32; 2], 0);
        for (ply, &mv) in line.iter().enumerate() {
            if ply % 2 == 0 {
                let (all, (_, priors)) = (checks(&position), network.opinion(&position)?);
                let share = |wanted: &dyn Fn(Move) -> bool| {
                    priors.iter().filter(|(mv, _)| wanted(*mv)).map(|(_, prior)| prior).sum::<f32>()
                };
                let surprise = -(share(&|other| other == mv)
                    / share(&|other| all.contains(&other)).max(1e-9))
                .max(1e-3)
                .log2();
                let near = all
                    .iter()
                    .filter(|&&other| other != mv && nearly_works(solver, &position, other, budget))
                    .count();
                bits[0] += surprise + (all.len().max(1) as f32).log2();
                bits[1] += (surprise + (1.0 + near as f32).log2()) / 2.0;
                tries += near;
            }
            position.play(mv);
        }
        let [beginner, expert] = bits.map(|bits| 10.0 - 9.0 * (-bits / SCALE).exp());
        Ok(Self { beginner, expert, tries })
    }
}
