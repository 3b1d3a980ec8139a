//! The model and the judge that review one game after another.

use anyhow::Result;
use extensions::analysis::{Analyst, Network, Request};
use extensions::review::{DEFAULT_PLAYOUTS, Review, SecondLooks, review_game};

use crate::analysts::Setup;
use crate::console::progress_sink;
use crate::flags::{JudgeArgs, OptionArgs};
use crate::interrupt;
use crate::sources::Game;

pub struct Reviewer {
    analysts: Vec<Box<dyn Analyst>>,
    network: Network,
    playouts: u64,
    second_looks: SecondLooks,
}

impl Reviewer {
    pub fn start(options: &OptionArgs, judge: &JudgeArgs) -> Result<Self> {
        let setup = Setup::load(&options.on_every_core()?)?;
        let analysts = setup.analysts(judge)?;
        // Only now, so that Ctrl-C ends the wait for a judge that is slow to start.
        interrupt::watch()?;
        Ok(Self {
            playouts: judge.playouts(&*analysts[0], DEFAULT_PLAYOUTS),
            second_looks: if judge.nodes.is_some() {
                SecondLooks::None
            } else {
                SecondLooks::WhileTimeLasts
            },
            analysts,
            network: setup.network(),
        })
    }

    /// It shows its progress, and Ctrl-C stops it.
    pub fn review(&mut self, game: &Game) -> Result<Review> {
        let sink = progress_sink(&game.name);
        let request = Request::new(self.playouts, interrupt::control()).with_sink(&sink);
        Ok(review_game(
            &mut self.analysts,
            &self.network,
            game.record.clone(),
            self.second_looks,
            request,
        )?)
    }
}
