//! What the session asks of the searching thread.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crossbeam::channel::Receiver;
use engine::Control;
use shogi::Position;

use crate::Options;
use crate::command::Go;

pub(crate) enum Job {
    /// `isready`, with the options that held when it came.
    Ready(Box<Options>),
    NewGame,
    /// With the result, as the host wrote it.
    GameOver(String),
    Go(Box<GoJob>),
}

/// One `go`, with the position and the options that held when it came.
pub(crate) struct GoJob {
    pub go: Go,
    /// `None` after a position was refused.
    pub position: Option<Position>,
    pub options: Options,
    pub control: Arc<Control>,
    /// When the `go` was read.
    pub received: Instant,
    /// Disconnects when the answer may be sent: at once, unless it ponders or is infinite.
    pub release: Receiver<()>,
    /// The arguments of `ponderhit`, once it has come.
    pub ponder_hit: Arc<OnceLock<String>>,
    /// Set just before the answer is sent, so that the session knows of it before the host does.
    pub answered: Arc<AtomicBool>,
}

impl GoJob {
    /// Whether `Level` is set, and this is no analysis, which is always at full strength.
    pub(super) fn is_for_level(&self) -> bool {
        self.options.level().is_some()
            && !self.go.infinite
            && !self.go.mate
            && self.go.moves.is_empty()
    }

    /// Blocks until the answer may be sent.
    pub(super) fn wait_until_released(&self) {
        let _ = self.release.recv();
    }

    /// Whether the answer has to wait for `stop` or `ponderhit`.
    pub(super) fn is_held(&self) -> bool {
        self.release.try_recv().is_err_and(|error| error.is_empty())
    }
}
