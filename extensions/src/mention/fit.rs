//! Fitting the two models to commentators' lines, and measuring them against the policy alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde::Deserialize;
use shogi::Position;

use super::{FEATURES, Features, Model, Models, Scouted, VERSION};
use crate::logistic::{self, predict};
use crate::parallel::share_out;
use crate::{Desk, Error, Phase};

/// About what the inner nodes of a commented tree get, with the embedded network.
const PLAYOUTS: u64 = 300;
/// The levels of a commented tree.
const LEVELS: usize = 3;
const RIDGE: f64 = 1.0;

/// One position with the lines that its comment mentions.
#[derive(Deserialize)]
pub struct Commented {
    game: String,
    /// `train` or `test`.
    split: String,
    /// The argument of USI's `position`.
    #[serde(default)]
    position: String,
    /// In USI notation, with `pass`.
    lines: Vec<Vec<String>>,
    /// The moves played so far in `game`.
    ply: usize,
}

impl Commented {
    /// Finds the position in its game, which `games` gives as a start and moves.
    pub fn locate<'a>(
        &mut self,
        games: impl Fn(&str) -> Option<(&'a str, &'a [String])>,
    ) -> Option<()> {
        let (start, moves) = games(&self.game)?;
        self.position = format!("{start} moves {}", moves.get(..self.ply)?.join(" "));
        Some(())
    }
}

/// A node of a commentator's tree, for one of the models.
struct Node<'a> {
    source: &'a Commented,
    pass: bool,
    phase: Phase,
    /// Its mentioned moves, candidates or not.
    mentions: usize,
    candidates: Vec<(Features, bool)>,
}

/// Both models' nodes for every position of the tree, down to [`LEVELS`], that a line goes on from.
fn nodes<'a>(desk: &mut Desk, source: &'a Commented) -> Result<Vec<Node<'a>>, Error> {
    let mut next: BTreeMap<&[String], [BTreeSet<&str>; 2]> = BTreeMap::new();
    for line in &source.lines {
        let played = line.iter().enumerate().filter(|(_, word)| *word != "pass");
        for (at, word) in played.take(LEVELS) {
            let pass = usize::from(at > 0 && line[at - 1] == "pass");
            next.entry(&line[..at - pass]).or_default()[pass].insert(word);
        }
    }
    desk.clear();
    let mut nodes = Vec::new();
    for (path, mentioned) in next {
        let text = format!("{} {}", source.position, path.join(" "));
        let position = Position::parse(&text)
            .map_err(|error| Error::Input(format!("{}: {error}", source.game)))?;
        let mut before_pass = None;
        for (position, mentioned) in
            [Some(position.clone()), position.after_pass()].iter().flatten().zip(mentioned)
        {
            let assessment = desk.scout(position, desk.affordable(PLAYOUTS))?;
            let scouted = Scouted { position, assessment: &assessment, before_pass };
            let is_mentioned =
                |line: &engine::Line| mentioned.contains(line.moves[0].to_usi().as_str());
            let candidates = scouted
                .candidates()
                .map(|(line, features)| (features, is_mentioned(line)))
                .collect();
            let (pass, phase) = (before_pass.is_some(), Phase::of(position));
            nodes.push(Node { source, pass, phase, mentions: mentioned.len(), candidates });
            before_pass = Some(1.0 - assessment.score.win_rate().get());
        }
    }
    Ok(nodes)
}

/// Right, predicted and mentioned moves.
#[derive(Default, Clone, Copy)]
struct Tally([usize; 3]);

impl Tally {
    fn add<'a>(
        mut self,
        nodes: impl IntoIterator<Item = &'a &'a Node<'a>>,
        picks: impl Fn(&Node, &Features) -> bool,
    ) -> Self {
        for node in nodes {
            for (_, mentioned) in
                node.candidates.iter().filter(|(features, _)| picks(node, features))
            {
                self.0[0] += usize::from(*mentioned);
                self.0[1] += 1;
            }
            self.0[2] += node.mentions;
        }
        self
    }

    fn f1(self) -> f32 {
        2.0 * self.0[0] as f32 / (self.0[1] + self.0[2]).max(1) as f32
    }
}

/// The choice, among `choices`, that gives the best F1.
fn best_of(
    nodes: &[&Node],
    choices: impl Iterator<Item = f32>,
    picks: impl Fn(f32, &Node, &Features) -> bool,
) -> f32 {
    let scored = choices
        .map(|choice| (Tally::default().add(nodes, |node, x| picks(choice, node, x)).f1(), choice));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a choice").1
}

fn in_top(count: f32, node: &Node, features: &Features) -> bool {
    (node.candidates.iter().filter(|(other, _)| other[0] > features[0]).count() as f32) < count
}

fn above(least: f32, _: &Node, features: &Features) -> bool {
    (features[0] * 4.0).exp() >= least
}

fn steps(step: f32) -> impl Iterator<Item = f32> {
    (1..=30).map(move |count| count as f32 * step)
}

fn train(nodes: &[&Node]) -> Model {
    let rows = nodes.iter().flat_map(|node| &node.candidates);
    let examples: Vec<_> =
        rows.map(|(features, mentioned)| (&features[..], *mentioned, 1.0)).collect();
    let weights = logistic::fit(&examples, FEATURES.len(), RIDGE);
    let threshold =
        |nodes: &[&Node]| best_of(nodes, steps(0.02), |least, _, x| predict(&weights, x) >= least);
    // A phase has few mentions, so its threshold goes only half way from the common one to its own.
    let thresholds = Phase::ALL.map(|phase| {
        let own: Vec<&Node> = nodes.iter().copied().filter(|node| node.phase == phase).collect();
        (threshold(nodes) + threshold(if own.is_empty() { nodes } else { &own })) / 2.0
    });
    Model { weights, thresholds }
}

/// Adds to the tallies of the model, the policy's top moves, and its moves above a prior.
fn compare(tallies: [Tally; 3], known: &[&Node], unseen: &[&Node]) -> [Tally; 3] {
    let model = train(known);
    let (count, least) =
        (best_of(known, steps(1.0).take(5), in_top), best_of(known, steps(0.02), above));
    [
        tallies[0].add(unseen, |node, x| {
            predict(&model.weights, x) >= model.thresholds[node.phase as usize]
        }),
        tallies[1].add(unseen, |node, x| in_top(count, node, x)),
        tallies[2].add(unseen, |node, x| above(least, node, x)),
    ]
}

/// Fits both models on the `train` split. Returns the model's `mentions.json`, and a table of F1 in
/// cross-validation by game and on the `test` split.
///
/// # Errors
/// A line is illegal, or there is nothing to train on.
pub fn fit(
    desks: &mut [Desk],
    comments: &[Commented],
    progress: &(dyn Fn() + Sync),
) -> Result<(String, String), Error> {
    let sources: Vec<&Commented> = comments.iter().collect();
    let all =
        share_out(desks, &sources, |desk, source| nodes(desk, source).inspect(|_| progress()))?;
    let mut table = "| Model | Split | Nodes | Mentions | F1 | Policy's top moves | Policy above a prior |\n|---|---|---|---|---|---|---|\n".to_owned();
    let mut models = Vec::new();
    for (name, pass) in [("Ordinary", false), ("With a pass", true)] {
        let own = all.iter().flatten().filter(|node| node.pass == pass);
        let (known, test): (Vec<&Node>, Vec<&Node>) =
            own.partition(|node| node.source.split != "test");
        if known.iter().all(|node| node.mentions == 0) {
            return Err(Error::Input(format!("{name}: the train split mentions no such move")));
        }
        let games: BTreeSet<&str> = known.iter().map(|node| node.source.game.as_str()).collect();
        let crossed = games.iter().fold(Default::default(), |tallies, game| {
            let (unseen, rest): (Vec<&Node>, Vec<&Node>) =
                known.iter().partition(|node| node.source.game == *game);
            compare(tallies, &rest, &unseen)
        });
        let tested = compare(Default::default(), &known, &test);
        for (split, count, tallies) in
            [("Cross-validation", known.len(), crossed), ("Test", test.len(), tested)]
        {
            let [model, top, prior] = tallies.map(Tally::f1);
            let mentions = tallies[0].0[2];
            let _ = writeln!(
                table,
                "| {name} | {split} | {count} | {mentions} | {model:.3} | {top:.3} | {prior:.3} |"
            );
        }
        models.push(train(&known));
    }
    let (features, pass, ordinary) =
        (FEATURES.map(String::from).into(), models.remove(1), models.remove(0));
    let models = Models { version: VERSION, features, ordinary, pass };
    Ok((serde_json::to_string_pretty(&models).expect("plain data") + "\n", table))
}
