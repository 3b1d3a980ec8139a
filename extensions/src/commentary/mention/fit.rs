//! Fitting the two models to commentators' lines, and measuring them against the policy alone.

use std::collections::BTreeSet;

use super::examples::{Commented, Example, Node};
use super::models::{FEATURE_NAMES, Model, Models};
use crate::Error;
use crate::analysis::{Analyst, Progress, Request, map_in_parallel};
use crate::concepts::Phase;
use crate::logistic::{self, predict};

const RIDGE: f64 = 1.0;
const TABLE_HEAD: &str = "\
| Model | Split | Nodes | Mentions | F1 | Policy's top moves | Policy above a prior |
|---|---|---|---|---|---|---|
";

/// How well some rule predicts the mentions.
#[derive(Default, Clone, Copy)]
struct Tally {
    right: usize,
    predicted: usize,
    mentioned: usize,
}

impl Tally {
    fn add(&mut self, nodes: &[&Node], predicts: impl Fn(&Node, &Example) -> bool) {
        for node in nodes {
            for example in node.examples.iter().filter(|example| predicts(node, example)) {
                self.right += usize::from(example.is_mentioned);
                self.predicted += 1;
            }
            self.mentioned += node.mentions;
        }
    }

    fn f1(self) -> f32 {
        2.0 * self.right as f32 / (self.predicted + self.mentioned).max(1) as f32
    }
}

/// The one of `settings` with which `predicts` has the best F1.
fn best_setting<T: Copy>(
    nodes: &[&Node],
    settings: impl Iterator<Item = T>,
    predicts: impl Fn(T, &Node, &Example) -> bool,
) -> T {
    let scored = settings.map(|setting| {
        let mut tally = Tally::default();
        tally.add(nodes, |node, example| predicts(setting, node, example));
        (tally.f1(), setting)
    });
    scored.max_by(|(a, _), (b, _)| a.total_cmp(b)).expect("a setting").1
}

fn is_among_top_priors(count: usize, node: &Node, example: &Example) -> bool {
    node.examples.iter().filter(|other| other.prior > example.prior).count() < count
}

fn thresholds_to_try() -> impl Iterator<Item = f32> {
    (1..=30).map(|step| step as f32 * 0.02)
}

fn train(nodes: &[&Node]) -> Model {
    let examples = nodes.iter().flat_map(|node| &node.examples);
    let rows: Vec<_> =
        examples.map(|example| (&example.features[..], example.is_mentioned, 1.0)).collect();
    let weights = logistic::fit(&rows, FEATURE_NAMES.len(), RIDGE);
    let best_threshold = |nodes: &[&Node]| {
        best_setting(nodes, thresholds_to_try(), |least, _, example| {
            predict(&weights, &example.features) >= least
        })
    };
    // A phase has few mentions, so its threshold goes only half way from the common one to its own.
    let thresholds = Phase::ALL.map(|phase| {
        let own: Vec<&Node> = nodes.iter().copied().filter(|node| node.phase == phase).collect();
        (best_threshold(nodes) + best_threshold(if own.is_empty() { nodes } else { &own })) / 2.0
    });
    Model { weights, thresholds }
}

/// The model beside two rules that use the policy alone.
#[derive(Default)]
struct Comparison {
    model: Tally,
    top_priors: Tally,
    above_a_prior: Tally,
}

impl Comparison {
    /// Fits all three on `known`, and counts how they do on `unseen`.
    fn add(&mut self, known: &[&Node], unseen: &[&Node]) {
        let model = train(known);
        self.model.add(unseen, |node, example| {
            model.probability(&example.features) >= model.threshold(node.phase)
        });
        let count = best_setting(known, 1..=5, is_among_top_priors);
        self.top_priors.add(unseen, |node, example| is_among_top_priors(count, node, example));
        let least =
            best_setting(known, thresholds_to_try(), |least, _, example| example.prior >= least);
        self.above_a_prior.add(unseen, |_, example| example.prior >= least);
    }

    fn table_row(&self, name: &str, split: &str, nodes: usize) -> String {
        let [model, top, above] = [self.model, self.top_priors, self.above_a_prior].map(Tally::f1);
        let mentions = self.model.mentioned;
        format!(
            "| {name} | {split} | {nodes} | {mentions} | {model:.3} | {top:.3} | {above:.3} |\n"
        )
    }
}

/// Fits one model on the `train` split of `nodes`, and adds its rows to `table`.
fn fit_and_measure(name: &str, nodes: Vec<&Node>, table: &mut String) -> Result<Model, Error> {
    let (test, known): (Vec<&Node>, Vec<&Node>) =
        nodes.into_iter().partition(|node| node.source.split == "test");
    if known.iter().all(|node| node.mentions == 0) {
        return Err(Error::Input(format!("{name}: the train split mentions no such move")));
    }
    let mut cross_validated = Comparison::default();
    for game in known.iter().map(|node| &node.source.game).collect::<BTreeSet<_>>() {
        let (unseen, rest): (Vec<&Node>, Vec<&Node>) =
            known.iter().partition(|node| node.source.game == *game);
        cross_validated.add(&rest, &unseen);
    }
    *table += &cross_validated.table_row(name, "Cross-validation", known.len());
    let mut tested = Comparison::default();
    tested.add(&known, &test);
    *table += &tested.table_row(name, "Test", test.len());
    Ok(train(&known))
}

/// The result of [`fit`].
pub struct Fitted {
    /// The network's `mentions.json`.
    pub json: String,
    /// F1 in cross-validation by game and on the `test` split, in Markdown.
    pub table: String,
}

/// Fits both models, searching each position with the request's playouts.
///
/// # Errors
/// A line is illegal, or there is nothing to train on.
pub fn fit(
    analysts: &mut [Box<dyn Analyst>],
    comments: &[Commented],
    request: Request,
) -> Result<Fitted, Error> {
    let progress = Progress::new(request, comments.len());
    let by_comment = map_in_parallel(analysts, &Vec::from_iter(comments), |analyst, comment| {
        progress.step();
        comment.nodes(analyst, request)
    })?;
    let (after_pass, ordinary) = by_comment.iter().flatten().partition(|node| node.pass);
    let mut table = TABLE_HEAD.to_owned();
    let models = Models::new(
        fit_and_measure("Ordinary", ordinary, &mut table)?,
        fit_and_measure("With a pass", after_pass, &mut table)?,
    );
    Ok(Fitted { json: serde_json::to_string_pretty(&models).expect("plain data") + "\n", table })
}
