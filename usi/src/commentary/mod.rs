//! Explanations during a search: which ones the options ask for, and their `info` lines.

mod live;
mod pace;
mod stage;

use std::collections::VecDeque;
use std::time::Duration;

use engine::{Clock, Control, LoadedModel, Report, Settings};
use extensions::Language;
use extensions::analysis::{Analyst, Assessment, Network, OwnSearch, Request};
use extensions::commentary::json::ExplanationJson;
use extensions::commentary::{Explanation, Parts, explain};
use extensions::saliency::{Method, Recipe};
use shogi::Position;

use crate::data::{InfoData, ThreatInfo};
use crate::options::Options;
use crate::output::Output;
pub(crate) use live::LAST_WORD_TIME;
use pace::SHARE_OF_SEARCH;
pub(crate) use stage::Stage;

/// The most that an explanation takes from a move's time.
const MAX_TIME: Duration = Duration::from_secs(2);
/// The time for a saliency map when nothing else is wanted.
const MAP_TIME: Duration = Duration::from_millis(150);
/// SmoothGrad and integrated gradients run the network many times, forwards and backwards.
const SLOW_MAP_TIME: Duration = Duration::from_millis(800);
/// With a limit on nodes and no clock, it may take this long; it will need far less.
const MAX_TIME_WITHOUT_CLOCK: Duration = Duration::from_secs(30);
/// At a level there is no search to time, so each second buys so many playouts of the embedded network.
const PLAYOUTS_PER_SECOND_AT_LEVEL: f64 = 400.0;
/// The explanations' own search gets `USI_Hash` divided by this, on top of it.
const MEMORY_DIVISOR: usize = 16;

/// The parts that the options ask for; `None` if everything is off.
fn wanted_parts(options: &Options) -> Option<Parts> {
    let tree = options.comment_tree;
    let sentences = options.commentary.is_some();
    let saliency = options.saliency.map(Recipe::from);
    let parts = Parts { tree, sentences, threat: tree || sentences, saliency, ..Parts::default() };
    (parts.threat || saliency.is_some()).then_some(parts)
}

/// The most of a move's time that is set aside for the explanation.
pub(crate) fn explanation_time(options: &Options) -> Duration {
    match wanted_parts(options) {
        None => Duration::ZERO,
        Some(parts) if parts.threat => MAX_TIME,
        Some(_) if matches!(options.saliency, Some(Method::SmoothGrad | Method::Integrated)) => {
            SLOW_MAP_TIME
        }
        Some(_) => MAP_TIME,
    }
}

/// Explains positions to the host. It has a search of its own, so that the game's tree is kept.
pub(crate) struct Commentator {
    /// The options that it was made for.
    pub(crate) options: Options,
    parts: Parts,
    analyst: OwnSearch,
    network: Network,
    /// See [`share_of_time`].
    share: f32,
    /// The results of earlier searches by their positions' keys, the latest first.
    remembered: VecDeque<(u64, Assessment)>,
}

impl Commentator {
    /// `None` if `options` ask for no explanation. `settings` are those of the main search.
    pub(crate) fn new(model: &LoadedModel, options: &Options, settings: &Settings) -> Option<Self> {
        let parts = wanted_parts(options)?;
        Some(Self {
            options: options.clone(),
            parts,
            analyst: OwnSearch::new(model, settings, MEMORY_DIVISOR),
            network: model.into(),
            share: share_of_time(model, options),
            remembered: VecDeque::new(),
        })
    }

    /// Compiles the network's backward pass now, if the map needs it.
    pub(crate) fn prepare_map(&self) -> Result<(), nn::Error> {
        if self.options.saliency.is_some_and(Method::uses_gradients) {
            self.network.differentiator()?;
        }
        Ok(())
    }

    /// Explains a position of a game, and sends the result. `search` is the one that chose the
    /// move, unless that was a level's. It ends within `time`, or when `control` is stopped.
    pub(crate) fn explain_to_host(
        &mut self,
        position: &Position,
        search: Option<&Report>,
        time: Option<Duration>,
        control: &Control,
        output: &Output,
    ) {
        let playouts = match (search, time) {
            // The searches of an explanation take about six times its playouts.
            (Some(report), Some(time)) => {
                let rate = report.playouts.max(8) as f64 / report.elapsed.as_secs_f64().max(1e-3);
                (rate * time.as_secs_f64() / 6.0) as u64
            }
            (Some(report), None) => report.playouts.clamp(100, 4000),
            (None, time) => {
                let seconds = time.unwrap_or(MAX_TIME).as_secs_f64();
                self.analyst.affordable_playouts((seconds * PLAYOUTS_PER_SECOND_AT_LEVEL) as u64)
            }
        };
        control.start_clock(Clock::fixed(time.unwrap_or(MAX_TIME_WITHOUT_CLOCK)));
        let request = Request::new(playouts.max(1), control);
        let known = search.map(|report| report.clone().into());
        let explanation =
            match explain(&mut self.analyst, &self.network, position, known, self.parts, request) {
                Ok(explanation) => explanation,
                Err(error) => return output.error(error),
            };
        self.send_data(&explanation, output);
        if let Some(language) = self.options.commentary {
            // Hosts show only the latest message.
            let [sentences, ..] = explanation.paragraphs(language.into());
            output.sentence(&sentences.join(" "));
        }
    }

    /// Sends the JSON lines.
    fn send_data(&self, explanation: &Explanation, output: &Output) {
        let json = ExplanationJson::new(explanation, Language::English);
        if let Some(map) = json.saliency {
            output.data(&InfoData::Saliency(Box::new(map)));
        }
        // A person who only reads the sentences has no use for the threat's JSON.
        if (self.parts.tree || self.parts.saliency.is_some())
            && let Some(threat) = json.threat
        {
            output.data(&InfoData::Threat(
                threat.map_or(ThreatInfo::None { kind: () }, ThreatInfo::Found),
            ));
        }
        if let Some(tree) = json.tree {
            output.data(&InfoData::Tree(tree));
        }
    }
}

/// The seconds that explanations may take for each second of a search.
fn share_of_time(model: &LoadedModel, options: &Options) -> f32 {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Nobody knows how many cores a judge takes, and half of a machine's may be hyperthreads.
    let has_idle_core = options.judge_launch().is_none() && 2 * (options.threads() + 1) <= cores;
    if model.backend().is_accelerator() {
        SHARE_OF_SEARCH
    } else if has_idle_core {
        1.0
    } else {
        (SHARE_OF_SEARCH * options.threads() as f32).min(1.0)
    }
}
