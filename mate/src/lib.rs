//! Mate search: df-pn for long mates, and a fixed-depth test for short ones.
//!
//! A [`Problem`] is copied onto the solver's own `board`. `search` runs df-pn over its `node`s and
//! keeps the results in the `table`. `line` reads the answer line out of a proof, and `soundness`
//! looks for a composed problem's faults. The side that mates is the attacker.
//!
//! ```
//! use kansosen_mate::{Budget, Counting, Problem, Solver, Verdict};
//! use shogi::Position;
//!
//! let position = Position::parse("3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1")?;
//! let problem = Problem::new(&position).expect("the defender has a king");
//! let verdict = Solver::new(16 << 20).solve(&problem, Counting::Game, Budget::default(), |_| {});
//! let Verdict::Mate(solution) = verdict else { panic!("it is mate in three") };
//! assert_eq!(solution.line.len(), 3);
//! # Ok::<(), shogi::PositionError>(())
//! ```
#![warn(unreachable_pub, unnameable_types)]

mod bits;
mod board;
mod budget;
mod checks;
mod cycles;
mod evasions;
mod features;
mod futile;
mod hand;
mod line;
mod loops;
mod node;
mod numbers;
mod problem;
mod promotions;
mod returning;
mod search;
mod seeds;
mod short;
mod solver;
mod soundness;
mod table;

pub use budget::Budget;
pub use features::FEATURES;
pub use line::{Progress, Solution};
pub use node::Counting;
pub use problem::{Mate, Problem};
pub use solver::{Solver, Verdict};
pub use soundness::{Fault, FaultKind, SideLine, SideResult, Soundness};
