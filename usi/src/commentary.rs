//! Explanations during a search: which ones the options ask for, and their `info` lines.

use std::sync::Arc;
use std::time::Duration;

use engine::{Clock, Control, Report};
use extensions::explain::Request;
use extensions::saliency::{Method, Recipe};
use extensions::{Desk, Language};
use serde_json::json;
use shogi::Position;

use crate::Options;
use crate::output::Output;

/// The most that an explanation takes from a move's time.
const LONGEST: Duration = Duration::from_secs(2);
/// A saliency map alone is quick. SmoothGrad takes 32 passes each way.
const FOR_A_MAP: Duration = Duration::from_millis(150);
const FOR_SMOOTHGRAD: Duration = Duration::from_millis(800);
/// With a limit on nodes and no clock, it may take this long; it will need far less.
const UNTIMED: Duration = Duration::from_secs(30);

/// What the options ask for.
#[derive(Clone, Copy)]
pub(crate) struct Commentary {
    request: Request,
    language: Option<Language>,
}

impl Commentary {
    /// `None` if everything is off.
    pub(crate) fn of(options: &Options) -> Option<Self> {
        let method: Option<Method> = serde_json::from_value(options.text("Saliency").into()).ok();
        let language = match options.text("Commentary") {
            "en" => Some(Language::English),
            "ja" | "ja-sjis" => Some(Language::Japanese),
            _ => None,
        };
        let (tree, sentences) = (options.is_on("CommentTree"), language.is_some());
        let mut request = Request::default();
        (request.tree, request.sentences, request.threat) = (tree, sentences, tree || sentences);
        request.saliency = method.map(Recipe::from);
        (request.threat || method.is_some()).then_some(Self { request, language })
    }

    pub(crate) fn needs_gradients(&self) -> bool {
        self.request
            .saliency
            .is_some_and(|recipe| matches!(recipe.method, Method::Gradient | Method::SmoothGrad))
    }

    /// The most time that it wants.
    pub(crate) fn time(&self) -> Duration {
        match self.request.saliency {
            _ if self.request.threat => LONGEST,
            Some(Recipe { method: Method::SmoothGrad, .. }) => FOR_SMOOTHGRAD,
            _ => FOR_A_MAP,
        }
    }

    /// Explains the finished search `report` within `time`, or until `control` is stopped.
    pub(crate) fn send(
        &self,
        desk: &mut Desk,
        position: &Position,
        report: &Report,
        time: Option<Duration>,
        control: Arc<Control>,
        output: &Output,
    ) {
        // The searches of an explanation take about three times its `nodes`.
        let rate = report.playouts.max(8) as f64 / report.elapsed.as_secs_f64().max(1e-3);
        let nodes = time.map_or(report.playouts.clamp(100, 4000), |time| {
            (rate * time.as_secs_f64() / 3.0) as u64
        });
        control.start_clock(Clock::fixed(time.unwrap_or(UNTIMED)));
        desk.set_control(control);
        let mut request = self.request;
        request.nodes = nodes.max(1);
        let explanation = match desk.explain(position, &request, Some(report.clone().into())) {
            Ok(explanation) => explanation,
            Err(error) => return output.error(error),
        };
        let mut parts = explanation.to_json(Language::English);
        if !self.request.tree && self.request.saliency.is_none() {
            // A person reading the commentary has no use for the threat's JSON.
            parts.remove("threat");
        }
        for name in ["saliency", "threat", "tree"] {
            if let Some(part) = parts.remove(name) {
                output.data(name, if part.is_null() { json!({ "kind": null }) } else { part });
            }
        }
        if let Some(language) = self.language {
            explanation
                .labelled_sentences(language)
                .iter()
                .for_each(|sentence| output.prose(sentence));
        }
    }
}
