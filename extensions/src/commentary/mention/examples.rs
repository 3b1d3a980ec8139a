//! Commentators' lines as examples to learn from.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use shogi::Position;

use super::candidates::Candidates;
use super::models::Features;
use crate::Error;
use crate::analysis::{Analyst, Request};
use crate::concepts::Phase;

/// The levels of a commented tree.
const MAX_PLIES: usize = 3;

/// One position with the lines that its comment mentions.
#[derive(Deserialize)]
pub struct Commented {
    pub(super) game: String,
    /// `train` or `test`.
    pub(super) split: String,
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

/// One move that could have been mentioned.
pub(super) struct Example {
    pub(super) features: Features,
    pub(super) prior: f32,
    pub(super) is_mentioned: bool,
}

/// A position in a commentator's tree, with or without a pass.
pub(super) struct Node<'a> {
    pub(super) source: &'a Commented,
    pub(super) pass: bool,
    pub(super) phase: Phase,
    /// The number of moves mentioned, whether or not they are among the examples.
    pub(super) mentions: usize,
    pub(super) examples: Vec<Example>,
}

/// The moves that lines go on with from one position.
#[derive(Default)]
struct Mentioned<'a> {
    ordinary: BTreeSet<&'a str>,
    after_pass: BTreeSet<&'a str>,
}

impl Commented {
    /// By the moves that lead to each position.
    fn mentioned_moves(&self) -> BTreeMap<&[String], Mentioned<'_>> {
        let mut by_path: BTreeMap<_, Mentioned> = BTreeMap::new();
        for line in &self.lines {
            let moves = line.iter().enumerate().filter(|(_, word)| *word != "pass");
            for (index, mv) in moves.take(MAX_PLIES) {
                match &line[..index] {
                    [path @ .., last] if last == "pass" => {
                        by_path.entry(path).or_default().after_pass.insert(mv)
                    }
                    path => by_path.entry(path).or_default().ordinary.insert(mv),
                };
            }
        }
        by_path
    }

    /// Searches every position that one of its lines goes on from, and the same after a pass.
    pub(super) fn nodes(
        &self,
        analyst: &mut dyn Analyst,
        request: Request,
    ) -> Result<Vec<Node<'_>>, Error> {
        analyst.forget();
        let mut nodes = Vec::new();
        for (path, mentioned) in self.mentioned_moves() {
            let position = Position::parse(&format!("{} {}", self.position, path.join(" ")))
                .map_err(|error| Error::Input(format!("{}: {error}", self.game)))?;
            let assessment = analyst.search(&position, request)?;
            let candidates =
                Candidates { position: &position, assessment: &assessment, before_pass: None };
            nodes.push(self.node(&candidates, &mentioned.ordinary));
            if let Some(passed) = position.after_pass() {
                let before_pass = Some(assessment.win_rate().for_opponent());
                let assessment = analyst.search(&passed, request)?;
                let candidates =
                    Candidates { position: &passed, assessment: &assessment, before_pass };
                nodes.push(self.node(&candidates, &mentioned.after_pass));
            }
        }
        Ok(nodes)
    }

    fn node(&self, candidates: &Candidates, mentioned: &BTreeSet<&str>) -> Node<'_> {
        let examples = candidates.with_features().map(|(line, features)| Example {
            features,
            prior: line.prior,
            is_mentioned: mentioned.contains(line.moves[0].to_usi().as_str()),
        });
        Node {
            source: self,
            pass: candidates.before_pass.is_some(),
            phase: Phase::of(candidates.position),
            mentions: mentioned.len(),
            examples: examples.collect(),
        }
    }
}
