//! Commented trees, by Algorithm 1 of Kameko, Mori and Tsuruoka.
//!
//! Theirs recurses; this one grows a level at a time, so that a tree cut short is still balanced.

use std::sync::Arc;
use std::time::Instant;

use engine::{Line, Score};
use shogi::{Move, Position};

use super::{Objection, Role};
use crate::desk::line_through;
use crate::mention::Scouted;
use crate::tactics::{self, is_recapture};
use crate::{Assessment, Desk, Error, if_time};

/// For each level: the most predicted moves with a pass and without, and by how much the
/// root's playouts are divided for each search of a position that the level's moves lead to.
const LEVELS: [(usize, usize, u64); 3] = [(2, 3, 8), (1, 2, 16), (0, 1, 40)];
/// The thresholds are those with the best F1, which would seldom show a second move. A reader
/// wants a choice near the root, so there they are multiplied by these.
const STRICTNESS: [f32; 3] = [0.35, 0.7, 1.0];
/// A move after a pass that gains less than this is no aim, but just another move.
const LEAST_AIM: f32 = 0.04;
const LONGEST_PV: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Source {
    Search,
    Predicted,
    Tempting,
    Asked,
    Played,
}

#[derive(Debug, Clone)]
pub(crate) struct Branch {
    /// The side to move passes first, so the other side plays the move.
    pub(crate) pass: bool,
    pub(crate) source: Source,
    /// That a commentator would mention it.
    pub(crate) probability: Option<f32>,
    /// The move and the best play after it, scored for the side that plays it.
    pub(crate) line: Line,
    pub(crate) children: Vec<Branch>,
}

impl Branch {
    fn new(line: &Line, source: Source) -> Self {
        Self { pass: false, source, probability: None, line: line.clone(), children: Vec::new() }
    }

    pub(crate) fn mv(&self) -> Move {
        self.line.moves[0]
    }

    /// At a leaf, the best play after its move. A mate is given whole.
    pub(crate) fn pv(&self) -> &[Move] {
        let rest = &self.line.moves[1..];
        match self.line.score {
            _ if !self.children.is_empty() => &[],
            Score::WinRate(_) => &rest[..rest.len().min(LONGEST_PV)],
            _ => rest,
        }
    }

    /// The position in which its move is played.
    pub(crate) fn origin(&self, parent: &Position) -> Position {
        self.pass.then(|| parent.after_pass()).flatten().unwrap_or_else(|| parent.clone())
    }

    /// The same moves in another order, the same move with and without promotion, or the same
    /// next two moves with the same result.
    fn tells_the_story_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.line.moves, &other.line.moves);
        let is_level =
            (self.line.score.win_rate().get() - other.line.score.win_rate().get()).abs() < 0.05;
        // All but one of the first moves are shared; or all of them, in a line too short to tell so.
        let transposes = |(plies, strays): (usize, usize)| {
            ours.len().min(theirs.len()) >= plies
                && ours[..plies].iter().filter(|mv| !theirs[..plies].contains(mv)).count() <= strays
        };
        let squares = |mv: Move| (mv.to_sq(), mv.dropped_piece(), tactics::origin(mv));
        let goes_on_alike = ours.get(1..3).is_some_and(|next| Some(next) == theirs.get(1..3));
        self.pass == other.pass
            && (self.mv() == other.mv()
                || is_level
                    && ([(3, 0), (4, 0), (5, 0), (6, 1), (7, 1)].into_iter().any(transposes)
                        || goes_on_alike
                        || squares(self.mv()) == squares(other.mv())))
    }
}

impl Desk {
    /// Steps 2 and 3 of the algorithm: the best move, then the predicted ones, after `branches`.
    fn sprout(
        &mut self,
        position: &Position,
        judged: &Assessment,
        level: usize,
        playouts: u64,
        branches: &mut Vec<Branch>,
    ) -> Result<(), Error> {
        let Some(best) = judged.lines.first() else { return Ok(()) };
        branches.retain(|branch| branch.mv() != best.moves[0]);
        branches.insert(0, Branch::new(best, Source::Search));
        let (with_pass, without, _) = LEVELS[level];
        // Beside a mate, or at the end of one, no other move matters.
        if !matches!(judged.score, Score::WinRate(_)) {
            return Ok(());
        }
        let network = Arc::clone(&self.network);
        let mut add = |scouted: Scouted, most: usize| {
            let limit = branches.len() + most;
            for (line, probability) in scouted.predicted(network.mentions(), STRICTNESS[level]) {
                let pass = scouted.before_pass.is_some();
                let branch = Branch {
                    pass,
                    probability: Some(probability),
                    ..Branch::new(line, Source::Predicted)
                };
                let matters = scouted
                    .before_pass
                    .is_none_or(|before| line.score.win_rate().get() >= before + LEAST_AIM);
                if matters
                    && branches.len() < limit
                    && !branches.iter().any(|other| branch.tells_the_story_of(other))
                {
                    branches.push(branch);
                }
            }
        };
        let scouted = if self.has_outside_judge() {
            &self.scout(position, playouts.min(2000))?
        } else {
            judged
        };
        add(Scouted { position, assessment: scouted, before_pass: None }, without);
        // Nobody passes in the middle of an exchange.
        let may_pass = with_pass > 0 && !is_recapture(position, best.moves[0]);
        if let Some(passed) = position.after_pass().filter(|_| may_pass) {
            let (assessment, before_pass) = (
                self.scout(&passed, playouts.min(2000) / 2)?,
                Some(1.0 - scouted.score.win_rate().get()),
            );
            add(Scouted { position: &passed, assessment: &assessment, before_pass }, with_pass);
        }
        Ok(())
    }

    /// Searches the positions that the branches of `level` lead to, and gives them children.
    fn deepen(
        &mut self,
        parent: &Position,
        branches: &mut [Branch],
        (depth, level): (usize, usize),
        playouts: u64,
        until: Option<Instant>,
    ) -> Result<(), Error> {
        let best = branches.first().map_or(1.0, |best| best.line.score.win_rate().get());
        let is_open =
            |branch: &&mut Branch| matches!(branch.source, Source::Search | Source::Predicted);
        for branch in branches.iter_mut().filter(is_open) {
            let position = branch.origin(parent).after(branch.mv());
            if depth < level {
                self.deepen(&position, &mut branch.children, (depth + 1, level), playouts, until)?;
            } else if until.is_some_and(|end| Instant::now() >= end) {
                return Err(Error::Stopped);
            } else if matches!(branch.line.score, Score::WinRate(_)) {
                let share = playouts / LEVELS[level].2;
                let mut judged = self.assess(&position, share)?;
                // The best line comes from a longer search than this one, and the sentences quote it.
                let is_settled = branch.source == Source::Search && branch.line.moves.len() > 1;
                if is_settled
                    && matches!(judged.score, Score::WinRate(_))
                    && !judged.lines.is_empty()
                {
                    let score = Score::WinRate(engine::WinRate::new(
                        1.0 - branch.line.score.win_rate().get(),
                    ));
                    judged.prefer(Line::new(
                        branch.line.moves[1..].to_vec(),
                        score,
                        branch.line.visits,
                    ));
                } else {
                    branch.line = line_through(branch.mv(), &judged);
                    // Its parent's longer search has found it to be no better than the best move.
                    if let (Score::WinRate(rate), Source::Predicted, false) =
                        (&mut branch.line.score, branch.source, branch.pass)
                    {
                        *rate = rate.min(engine::WinRate::new(best));
                    }
                }
                // What follows an aim is how it would be met; more choices there would only confuse.
                if level + 1 < LEVELS.len()
                    && !branch.pass
                    && matches!(judged.score, Score::WinRate(_))
                {
                    self.sprout(&position, &judged, level + 1, share, &mut branch.children)?;
                }
            }
        }
        Ok(())
    }

    /// The root's branches. `objection` is shown with its refutation, and is not expanded.
    pub(super) fn tree(
        &mut self,
        position: &Position,
        assessment: &Assessment,
        objection: Option<&Objection>,
        playouts: u64,
        until: Option<Instant>,
    ) -> Result<Vec<Branch>, Error> {
        let source = |role| match role {
            Role::Tempting => Source::Tempting,
            Role::Asked => Source::Asked,
            Role::Played => Source::Played,
        };
        let mut branches: Vec<Branch> =
            objection.iter().map(|it| Branch::new(&it.line, source(it.role))).collect();
        if_time(self.sprout(position, assessment, 0, playouts, &mut branches).and_then(|()| {
            (0..LEVELS.len()).try_for_each(|level| {
                self.deepen(position, &mut branches, (0, level), playouts, until)
            })
        }))?;
        Ok(branches)
    }
}
