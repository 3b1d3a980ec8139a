//! Picks the positions, two to six plies before a long mate, in which the choice of move matters.
//!
//! No gate has a say in this. A position is kept as `attack` if one of the network's likeliest
//! moves starts a forced mate; else as `defend` if some of them allow a long mate and some do not.
//! Positions that df-pn mates outright are left out, since every gate searches the root alike.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use mate::{Budget, Problem, Solver, Verdict};
use nn::Backend;
use shogi::{Move, Position};

const FINDING_NODES: u64 = 1000;
/// Mates are looked for in this many plies at the end of a game.
const LAST_PLIES: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    /// Games, one a line, as the argument of USI's `position`
    games: PathBuf,
    #[arg(long, default_value_t = 1000)]
    positions: usize,
}

/// Decides by df-pn, with so many nodes for each position that it asks about.
pub struct Judge {
    solver: Solver,
    nodes: u64,
}

impl Judge {
    pub fn new(nodes: u64) -> Self {
        Self { solver: Solver::new(16 << 20), nodes }
    }

    pub fn clear(&mut self) {
        self.solver.clear();
    }

    fn has_mate(&mut self, position: &Position) -> bool {
        let verdict = Problem::new(position)
            .map(|problem| self.solver.prove(&problem, None, Budget::nodes(self.nodes)));
        matches!(verdict, Some(Verdict::Mate(_)))
    }

    fn has_long_mate(&mut self, position: &Position) -> bool {
        self.has_mate(position)
            && Problem::new(position).is_some_and(|problem| problem.short_mate(5).is_none())
    }

    pub fn allows_mate(&mut self, position: &Position, mv: Move) -> bool {
        self.has_mate(&position.after(mv))
    }

    /// Whether every reply to `mv` is mated.
    pub fn starts_mate(&mut self, position: &Position, mv: Move) -> bool {
        let position = position.after(mv);
        position.legal_moves().iter().all(|&reply| self.allows_mate(&position, reply))
    }
}

fn task(
    judge: &mut Judge,
    network: &dyn Backend,
    position: &Position,
) -> Result<Option<&'static str>> {
    let legal = position.legal_moves();
    let logits = network.evaluate(&[nn::Query::new(position, &legal)])?.remove(0).logits;
    let mut moves: Vec<(f32, Move)> = logits.into_iter().zip(legal.iter().copied()).collect();
    moves.sort_by(|a, b| b.0.total_cmp(&a.0));
    let likeliest = |count| moves.iter().take(count).map(|&(_, mv)| mv);
    Ok(if judge.has_mate(position) {
        None
    } else if likeliest(8).any(|mv| judge.starts_mate(position, mv)) {
        Some("attack")
    } else {
        let is_risky = likeliest(3).any(|mv| judge.has_long_mate(&position.after(mv)));
        (is_risky && likeliest(8).any(|mv| !judge.allows_mate(position, mv))).then_some("defend")
    })
}

pub fn run(args: &Args) -> Result<()> {
    let network = nn::Native::new(&nn::Model::embedded(), Default::default())?;
    let mut judge = Judge::new(FINDING_NODES);
    let mut found = 0;
    for game in std::fs::read_to_string(&args.games)?.lines() {
        let mut position = Position::parse(game).context("a game")?;
        let mut wanted = BTreeSet::new();
        judge.clear();
        let plies = position.moves().len();
        for back in 0..plies.min(LAST_PLIES + 6) {
            if back < LAST_PLIES && judge.has_long_mate(&position) {
                wanted.extend(back + 2..=back + 6);
            }
            if wanted.contains(&back)
                && let Some(task) = task(&mut judge, &network, &position)?
            {
                println!("{task} {}", position.sfen());
                found += 1;
            }
            position.undo();
        }
        if found >= args.positions {
            break;
        }
    }
    Ok(())
}
