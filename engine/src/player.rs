//! Whatever chooses a move: our search, or another engine.

use shogi::Position;

use crate::{Control, Engine, Limits, Report, Settings};

/// Why a [`Player`] has no move.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// The network's backend failed.
    #[error(transparent)]
    Network(#[from] nn::Error),
    /// Another engine failed, or cannot take the position.
    #[error("{0}")]
    OutsideEngine(String),
    /// It was stopped before it had any answer.
    #[error("stopped before there was an answer")]
    Stopped,
}

/// Chooses moves under a clock.
pub trait Player: Send {
    /// The name that output gives it.
    fn name(&self) -> String;

    /// Takes new settings, as far as they apply to it.
    fn configure(&mut self, settings: Settings);

    /// Forgets what it has learned in earlier searches.
    fn new_game(&mut self);

    /// Thinks until a limit is reached or `control` says so. `observe` may be shown how it is going.
    ///
    /// # Errors
    /// The backend or the other engine failed.
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        control: &Control,
        observe: &mut dyn FnMut(&Report),
    ) -> Result<Report, PlayerError>;
}

impl Player for Engine {
    fn name(&self) -> String {
        format!("Kansosen {}", env!("CARGO_PKG_VERSION"))
    }

    fn configure(&mut self, settings: Settings) {
        Engine::configure(self, settings);
    }

    fn new_game(&mut self) {
        self.clear();
    }

    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        control: &Control,
        observe: &mut dyn FnMut(&Report),
    ) -> Result<Report, PlayerError> {
        Ok(self.search(position, limits, control, observe)?)
    }
}
