//! Growing a commented tree, by Algorithm 1 of Kameko, Mori and Tsuruoka.
//!
//! Theirs recurses; this one grows a level at a time, so that a tree cut short is still balanced.

use std::time::Instant;

use engine::{Line, Score, WinRate};
use shogi::Position;

use super::mention::{Candidates, Models};
use super::objection::{Objection, Role};
use super::tree::{Branch, Source};
use crate::Error;
use crate::analysis::{Analyst, Assessment, Network, Request};
use crate::concepts::material::is_recapture;
use crate::error::unless_stopped;

struct Level {
    /// The most predicted moves beside the best one.
    max_moves: usize,
    /// The most predicted moves after a pass.
    max_aims: usize,
    /// Multiplies the models' thresholds. Those have the best F1, and would seldom show a second
    /// move; but a reader wants a choice near the root.
    threshold_factor: f32,
    /// A position that this level's moves lead to gets the root's playouts divided by this.
    playout_divisor: u64,
}

const LEVELS: [Level; 3] = [
    Level { max_moves: 3, max_aims: 2, threshold_factor: 0.35, playout_divisor: 8 },
    Level { max_moves: 2, max_aims: 1, threshold_factor: 0.7, playout_divisor: 16 },
    Level { max_moves: 1, max_aims: 0, threshold_factor: 1.0, playout_divisor: 40 },
];
/// A move after a pass that gains less win rate than this is no aim, but just another move.
const MIN_GAIN_OF_AIM: f32 = 0.04;
/// The most that is spent only to rank a position's moves.
const MAX_RANKING_PLAYOUTS: u64 = 2000;

/// The root's branches. `objection` is shown with its refutation, and gets no children.
pub(super) fn grow_tree(
    analyst: &mut dyn Analyst,
    network: &Network,
    position: &Position,
    assessment: &Assessment,
    objection: Option<&Objection>,
    deadline: Option<Instant>,
    request: Request,
) -> Result<Vec<Branch>, Error> {
    let mut branches = Vec::from_iter(objection.map(|objection| {
        let source = match objection.role {
            Role::Tempting => Source::Tempting,
            Role::Asked | Role::Tried => Source::Asked,
            Role::Played => Source::Played,
        };
        Branch::new(&objection.line, source)
    }));
    let models = Models::of(network.model().profile());
    let mut search = TreeSearch { analyst, models, deadline, request };
    unless_stopped(search.grow(position, assessment, &mut branches))?;
    Ok(branches)
}

struct TreeSearch<'a> {
    analyst: &'a mut dyn Analyst,
    models: Models,
    deadline: Option<Instant>,
    /// The root's.
    request: Request<'a>,
}

impl TreeSearch<'_> {
    fn grow(
        &mut self,
        root: &Position,
        assessment: &Assessment,
        branches: &mut Vec<Branch>,
    ) -> Result<(), Error> {
        self.add_branches(root, assessment, &LEVELS[0], self.request, branches)?;
        (0..LEVELS.len()).try_for_each(|level| self.expand_level(root, branches, 0, level))
    }

    /// Steps 2 and 3 of the algorithm: puts the best move first in `branches`, and predicted ones last.
    fn add_branches(
        &mut self,
        position: &Position,
        judged: &Assessment,
        level: &Level,
        request: Request,
        branches: &mut Vec<Branch>,
    ) -> Result<(), Error> {
        let Some(best) = judged.lines.first() else { return Ok(()) };
        branches.retain(|branch| branch.mv() != best.moves[0]);
        branches.insert(0, Branch::new(best, Source::Search));
        // Beside a mate, no other move matters.
        if judged.score.is_proved() {
            return Ok(());
        }
        let ranking = request.with_playouts(request.playouts().min(MAX_RANKING_PLAYOUTS));
        let ranked = if self.analyst.is_own_search() {
            judged
        } else {
            &self.analyst.search(position, ranking)?
        };
        let candidates = Candidates { position, assessment: ranked, before_pass: None };
        self.add_predicted(&candidates, level, level.max_moves, branches);

        // Nobody passes in the middle of an exchange.
        if level.max_aims > 0
            && !is_recapture(position, best.moves[0])
            && let Some(passed) = position.after_pass()
        {
            let assessment = self.analyst.search(&passed, ranking.divided_by(2))?;
            let before_pass = Some(ranked.win_rate().for_opponent());
            let candidates = Candidates { position: &passed, assessment: &assessment, before_pass };
            self.add_predicted(&candidates, level, level.max_aims, branches);
        }
        Ok(())
    }

    /// Adds up to `most` of the `candidates` that a commentator would mention.
    fn add_predicted(
        &self,
        candidates: &Candidates,
        level: &Level,
        most: usize,
        branches: &mut Vec<Branch>,
    ) {
        let limit = branches.len() + most;
        for (line, probability) in candidates.likely_mentions(&self.models, level.threshold_factor)
        {
            let branch = Branch {
                pass: candidates.before_pass.is_some(),
                probability: Some(probability),
                ..Branch::new(line, Source::Predicted)
            };
            let gains_enough = candidates
                .before_pass
                .is_none_or(|before| line.score.win_rate().get() >= before.get() + MIN_GAIN_OF_AIM);
            let is_new = !branches.iter().any(|shown| branch.is_same_idea_as(shown));
            if gains_enough && is_new && branches.len() < limit {
                branches.push(branch);
            }
        }
    }

    /// Goes down from `branches`, which are at `depth`, and expands every branch at `level`.
    fn expand_level(
        &mut self,
        parent: &Position,
        branches: &mut [Branch],
        depth: usize,
        level: usize,
    ) -> Result<(), Error> {
        let best_rate = branches.first().map_or(WinRate::WON, |best| best.line.score.win_rate());
        for branch in branches {
            if !matches!(branch.source, Source::Search | Source::Predicted) {
                continue;
            }
            let position = branch.origin(parent).after(branch.mv());
            if depth < level {
                self.expand_level(&position, &mut branch.children, depth + 1, level)?;
            } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Error::Stopped);
            } else if !branch.line.score.is_proved() {
                self.expand(&position, branch, level, best_rate)?;
            }
        }
        Ok(())
    }

    /// Searches `position`, which `branch` leads to, and gives the branch children. `best_rate` is
    /// that of the best move beside it.
    fn expand(
        &mut self,
        position: &Position,
        branch: &mut Branch,
        level: usize,
        best_rate: WinRate,
    ) -> Result<(), Error> {
        let request = self.request.divided_by(LEVELS[level].playout_divisor);
        let mut judged = self.analyst.assess(position, request)?;
        let continues_best_line = branch.source == Source::Search && branch.line.moves.len() > 1;
        if continues_best_line && !judged.score.is_proved() && !judged.lines.is_empty() {
            // The best line comes from a longer search than this one, and the sentences quote it.
            let score = Score::WinRate(branch.line.score.win_rate().for_opponent());
            judged.set_best_line(Line::new(
                branch.line.moves[1..].to_vec(),
                score,
                branch.line.visits,
            ));
        } else {
            branch.line = judged.preceded_by(branch.mv());
            if branch.source == Source::Predicted && !branch.pass {
                // The parent's longer search has found it to be no better than the best move.
                branch.cap_win_rate(best_rate);
            }
        }
        // What follows an aim is how it would be met; more choices there would only confuse.
        if let Some(next_level) = LEVELS.get(level + 1)
            && !branch.pass
            && !judged.score.is_proved()
        {
            self.add_branches(position, &judged, next_level, request, &mut branch.children)?;
        }
        Ok(())
    }
}
