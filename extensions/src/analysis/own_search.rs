//! The analyst whose judge is our own search.

use engine::{Engine, Limits, LoadedModel, Player, Settings};
use shogi::{EnteringKingRule, Move, Position};

use super::analyst::Analyst;
use super::assessment::Assessment;
use super::prover::Prover;
use super::request::Request;
use crate::Error;

/// A search gets one more thread for every so many playouts. With more, it would search too widely.
const PLAYOUTS_PER_THREAD: u64 = 300;
const MIN_MEMORY_BYTES: usize = 8 << 20;

/// Our search and our solver.
pub struct OwnSearch {
    engine: Engine,
    /// The engine's settings, except where a request says otherwise.
    settings: Settings,
    model_name: String,
    /// How many of the embedded network's playouts take as long as one of these.
    playout_cost: f32,
    prover: Prover,
}

impl OwnSearch {
    /// It searches with `settings`, but in their memory divided by `memory_divisor`.
    pub fn new(loaded: &LoadedModel, settings: &Settings, memory_divisor: usize) -> Self {
        let mut settings = settings.clone();
        settings.memory = (settings.memory / memory_divisor).max(MIN_MEMORY_BYTES);
        // Its searches are short, so they serve their own mate queues.
        settings.mate_threads = 0;
        let playout_cost =
            if loaded.backend().is_accelerator() { 1.0 } else { loaded.model().cost() };
        Self {
            engine: loaded.engine(settings.clone()),
            settings,
            model_name: loaded.model().profile().name.clone(),
            playout_cost,
            prover: Prover::new(playout_cost),
        }
    }

    pub(super) fn entering_king(&self, request: Request) -> EnteringKingRule {
        request.entering_king().unwrap_or(self.settings.rules.entering_king)
    }
}

impl Analyst for OwnSearch {
    fn name(&self) -> String {
        format!("{} ({})", self.engine.name(), self.model_name)
    }

    fn is_own_search(&self) -> bool {
        true
    }

    fn affordable_playouts(&self, usual: u64) -> u64 {
        (usual as f32 / self.playout_cost).ceil() as u64
    }

    fn forget(&mut self) {
        self.engine.clear();
        self.prover.forget();
    }

    fn prover(&mut self) -> &mut Prover {
        &mut self.prover
    }

    fn assess_so_far(
        &mut self,
        position: &Position,
        request: Request,
    ) -> Result<Assessment, Error> {
        self.search_so_far(position, &[], request)
    }

    fn search_so_far(
        &mut self,
        position: &Position,
        only: &[Move],
        request: Request,
    ) -> Result<Assessment, Error> {
        if let Some(result) = Assessment::of_finished_game(position) {
            return Ok(result);
        }
        let mut settings = self.settings.clone();
        let useful_threads = 1 + request.playouts() / PLAYOUTS_PER_THREAD;
        let max_threads = request.max_threads().unwrap_or(settings.threads);
        settings.threads = useful_threads.min(max_threads as u64) as usize;
        settings.rules.entering_king = self.entering_king(request);
        self.engine.configure(settings);

        let mut limits = Limits::nodes(request.playouts().max(1));
        limits.moves = only.to_vec();
        let report = self.engine.search(position, &limits, request.control(), |report| {
            request.report_search(position, report);
        })?;
        request.report_search(position, &report);
        Ok(report.into())
    }
}

/// An analyst on the embedded network, which searches repeatably.
#[cfg(test)]
pub(crate) fn embedded() -> (OwnSearch, super::network::Network) {
    let load = engine::LoadSettings { model: nn::EMBEDDED.into(), ..Default::default() };
    let loaded = LoadedModel::load(&load).unwrap();
    (OwnSearch::new(&loaded, &Settings::default(), 16), (&loaded).into())
}

#[cfg(test)]
mod tests {
    use engine::{Control, Score};
    use parking_lot::Mutex;

    use super::*;
    use crate::analysis::Update;

    #[test]
    fn a_requests_rule_holds_for_that_request_alone() {
        let (mut analyst, control) = (embedded().0, Control::new());
        let entered = Position::parse("RB2K2GG/PPPPPP3/9/9/9/9/9/9/4k4 b RB 1").unwrap();
        let mut declares = |rule| {
            let request = Request::new(20, &control).with_entering_king(rule);
            let found = analyst.assess(&entered, request).unwrap();
            found.lines.is_empty() && found.score == Score::Win(1)
        };
        assert_eq!(
            [None, Some(EnteringKingRule::None), None].map(&mut declares),
            [true, false, true]
        );
    }

    #[test]
    fn the_sink_sees_the_search_and_a_stopped_request_fails() {
        let (mut analyst, control, playouts) = (embedded().0, Control::new(), Mutex::new(0));
        let sink = |update: Update| {
            if let Update::Search(_, report) = update {
                *playouts.lock() = report.playouts;
            }
        };
        let request = Request::new(40, &control).with_sink(&sink);
        analyst.assess(&Position::start(), request).unwrap();
        assert_eq!(*playouts.lock(), 40);
        control.stop();
        assert!(matches!(analyst.assess(&Position::start(), request), Err(Error::Stopped)));
        assert_eq!(analyst.assess_so_far(&Position::start(), request).unwrap().lines.len(), 30);
    }
}
