//! From the options to a loaded model, and the analysts that work with it.

use anyhow::Result;
use engine::{Engine, LoadedModel, Settings};
use extensions::analysis::{Analyst, Network, OutsideJudge, OwnSearch};
use usi::{Options, OutsideEngine};

use crate::flags::JudgeArgs;

/// A model, with the search settings that the options and the model itself ask for.
pub struct Setup {
    pub model: LoadedModel,
    pub settings: Settings,
}

impl Setup {
    pub fn load(options: &Options) -> Result<Self> {
        let model = LoadedModel::load(&options.load_settings())?;
        let settings = options.for_model(&model)?.search_settings(model.model().profile());
        Ok(Self { model, settings })
    }

    pub fn engine(&self) -> Engine {
        self.model.engine(self.settings.clone())
    }

    pub fn network(&self) -> Network {
        Network::from(&self.model)
    }

    /// An analyst on one thread, with its share of the memory if `count` of them run at once.
    pub fn single_threaded_analyst(&self, count: usize) -> OwnSearch {
        let mut settings = self.settings.clone();
        settings.threads = 1;
        OwnSearch::new(&self.model, &settings, count)
    }

    /// An analyst with all the threads and all the memory.
    pub fn sole_analyst(&self, judge: &JudgeArgs) -> Result<Box<dyn Analyst>> {
        judged_by(judge, OwnSearch::new(&self.model, &self.settings, 1))
    }

    /// The same, with enough visits for so many of the best moves to have a line of their own.
    pub fn analyst_with_lines(&self, judge: &JudgeArgs, lines: usize) -> Result<Box<dyn Analyst>> {
        let mut settings = self.settings.clone();
        settings.multi_pv = lines;
        judged_by(judge, OwnSearch::new(&self.model, &settings, 1))
    }

    /// For work that is shared out by position: an analyst for each thread, or only one if the
    /// judge is another engine, which has threads of its own.
    pub fn analysts(&self, judge: &JudgeArgs) -> Result<Vec<Box<dyn Analyst>>> {
        let threads = self.settings.threads;
        let count = if judge.engine.is_some() { 1 } else { threads };
        (0..count).map(|_| judged_by(judge, self.single_threaded_analyst(threads))).collect()
    }
}

/// `ours`, unless the flags name an outside engine. That is started, and judges in its place.
fn judged_by(judge: &JudgeArgs, ours: OwnSearch) -> Result<Box<dyn Analyst>> {
    let Some(path) = &judge.engine else { return Ok(Box::new(ours)) };
    let engine = OutsideEngine::start(path, &judge.engine_option, judge.nodes.is_some())?;
    Ok(Box::new(OutsideJudge::new(Box::new(engine), ours)))
}
