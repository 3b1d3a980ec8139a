//! The USI option `Board`: the live board, for the position that the GUI is analysing.

use std::sync::Arc;

use anyhow::Result;
use extensions::Language;
use extensions::analysis::Assessment;
use shogi::Position;
use usi::{Options, Spectator};
use web::LiveBoard;

use super::engines::Engines;
use crate::flags::{JudgeArgs, Lang};

/// The board's own searches are small, since the GUI's search gives it the scores.
const MEMORY_MEGABYTES: u32 = 256;

pub struct Follower(LiveBoard);

impl Follower {
    /// Starts a board, and opens it in the browser if `opens`.
    pub fn start(
        options: &Options,
        language: Option<Language>,
        opens: bool,
    ) -> Result<Box<dyn Spectator>, String> {
        let start = || -> Result<LiveBoard> {
            let options = options.clone().with_threads(1).with_hash_megabytes(MEMORY_MEGABYTES);
            let engines = Engines::new(options, JudgeArgs::default())?;
            let language = language.unwrap_or_else(|| Lang::or_locale(None));
            Ok(LiveBoard::start(super::settings(0, language)?, Arc::new(engines))?)
        };
        let board = start().map_err(|error| format!("Board: {error:#}"))?;
        if opens {
            let address = board.address();
            std::thread::spawn(move || opener::open_browser(address));
        }
        Ok(Box::new(Self(board)))
    }
}

impl Spectator for Follower {
    fn address(&self) -> String {
        self.0.address()
    }

    fn show(&self, position: &Position, assessment: Option<Assessment>) {
        self.0.follow(position, assessment);
    }
}
