//! Monte Carlo tree search, with a gate that sends promising leaves to a mate solver.
//!
//! To follow a playout, start at `worker.rs`. It selects a leaf (`select.rs`), examines it
//! (`leaf.rs`), has the network evaluate it, and records the result (`tree.rs`). `engine.rs` and
//! `threads.rs` hold the course of a whole search.
//!
//! ```
//! use std::sync::Arc;
//! use kansosen_engine::{Control, Engine, Limits, Settings};
//!
//! let backend = nn::Native::new(&nn::Model::embedded(), Default::default())?;
//! let mut engine = Engine::new(vec![Arc::new(backend)], Settings::default());
//! let report = engine.search(&shogi::Position::start(), &Limits::nodes(200), &Control::new(), |_| {})?;
//! assert_eq!(report.lines.len(), 30);
//! # Ok::<(), nn::Error>(())
//! ```
#![warn(unreachable_pub, unnameable_types)]

mod book;
mod cache;
mod control;
mod engine;
mod gate;
mod leaf;
mod level;
mod lines;
mod load;
mod mate_predictor;
mod monitor;
mod node;
mod noise;
mod path;
mod player;
mod prover;
mod prune;
mod report;
mod root_mate;
mod score;
mod select;
mod selfplay;
mod settings;
mod shared;
mod threads;
mod time;
mod tree;
mod worker;

pub use book::{BookSettings, book_line};
pub use control::{Control, Limits};
pub use engine::Engine;
pub use gate::MateStats;
pub use level::{Level, LevelPlayer, Opening, fit_levels};
pub use load::{BackendChoice, IniFile, LoadSettings, LoadedModel};
pub use player::{Player, PlayerError};
pub use report::{Decision, Line, Report};
pub use score::{BlackWinRate, Score, WinRate};
pub use selfplay::SelfPlay;
pub use settings::{MateGate, Rules, Settings};
pub use time::Clock;
pub use worker::GPU_BATCH;
