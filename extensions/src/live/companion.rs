//! The engine behind a board at which a person moves the pieces.

use std::collections::HashMap;

use engine::Control;
use shogi::Position;

use super::last_move::{LastMove, Occasion};
use crate::Error;
use crate::analysis::{Analyst, Assessment, Network, Request, Update};
use crate::commentary::{Explanation, Parts, explain};
use crate::review::Label;
use crate::saliency::Recipe;

/// How many of a position's moves are shown as candidates.
pub const MAX_CANDIDATES: usize = 3;
/// The playouts of each round of an analysis, on the embedded network.
const ROUNDS: [u64; 5] = [1_000, 5_000, 20_000, 80_000, 320_000];
/// The position before the last move is searched as long as this one, up to this many playouts.
const MAX_EARLIER_PLAYOUTS: u64 = 20_000;
const MAX_EXPLAINING_PLAYOUTS: u64 = 4_000;
const MIN_EXPLAINING_PLAYOUTS: u64 = 600;
/// For each of the two positions by which the coach judges a move.
const COACH_PLAYOUTS: u64 = 1_500;
const SECOND_LOOK_PLAYOUTS: u64 = 4_500;
/// For a move at full strength.
const MOVE_PLAYOUTS: u64 = 16_000;
const MAX_REMEMBERED: usize = 10_000;

/// What an analysis has found. Each replaces the last of its kind.
pub enum Finding<'a> {
    /// The score and the candidates.
    Lines(&'a Assessment),
    /// The verdict on the move that led here.
    LastMove(&'a LastMove),
    /// The sentences and the heat map.
    Explanation(&'a Explanation),
}

/// A search whose result is remembered.
struct Searched {
    /// On the embedded network.
    playouts: u64,
    assessment: Assessment,
}

/// Analyses, coaches and plays, one position at a time.
pub struct Companion {
    /// Gives the scores. Its tree is kept from one round to the next.
    judge: Box<dyn Analyst>,
    /// Does the many small searches that sentences need.
    explainer: Box<dyn Analyst>,
    network: Network,
    /// By their positions' keys.
    remembered: HashMap<u64, Searched>,
}

impl Companion {
    /// `explainer` is our own search, whoever the `judge` is.
    pub fn new(judge: Box<dyn Analyst>, explainer: Box<dyn Analyst>, network: Network) -> Self {
        Self { judge, explainer, network, remembered: HashMap::new() }
    }

    /// The model that it explains with.
    pub fn network(&self) -> &Network {
        &self.network
    }

    fn remember(&mut self, position: &Position, playouts: u64, assessment: &Assessment) {
        if self.remembered.len() >= MAX_REMEMBERED {
            self.remembered.clear();
        }
        // In a repetition the score belongs to the game, and not to the position.
        if !position.is_repeated() {
            let mut assessment = assessment.clone();
            assessment.lines.truncate(MAX_CANDIDATES);
            self.remembered.insert(position.key(), Searched { playouts, assessment });
        }
    }

    /// The judge's assessment, from a search of at least `playouts`.
    fn assess(
        &mut self,
        position: &Position,
        playouts: u64,
        request: Request,
    ) -> Result<Assessment, Error> {
        let known = self.remembered.get(&position.key()).filter(|it| it.playouts >= playouts);
        if let Some(known) = known.filter(|_| !position.is_repeated()) {
            return Ok(known.assessment.clone());
        }
        let request = request.with_playouts(self.judge.affordable_playouts(playouts));
        let assessment = self.judge.assess(position, request)?;
        self.remember(position, playouts, &assessment);
        Ok(assessment)
    }

    fn explaining_request<'a>(&self, playouts: u64, control: &'a Control) -> Request<'a> {
        let playouts = (playouts / 3).clamp(MIN_EXPLAINING_PLAYOUTS, MAX_EXPLAINING_PLAYOUTS);
        Request::new(self.explainer.affordable_playouts(playouts), control)
    }

    /// Judges the last move, given the assessment `now`, which took `playouts`.
    fn judge_last_move(
        &mut self,
        position: &Position,
        now: &Assessment,
        playouts: u64,
        control: &Control,
    ) -> Result<Option<LastMove>, Error> {
        let Some(before) = position.before_last_move() else { return Ok(None) };
        let request = self.explaining_request(playouts, control);
        let earlier = self.assess(&before, playouts.min(MAX_EARLIER_PLAYOUTS), request)?;
        let explainer = self.explainer.as_mut();
        LastMove::judge(
            explainer,
            &self.network,
            position,
            now,
            Some(earlier),
            Occasion::Trying,
            request,
        )
    }

    /// Searches ever longer, and tells what it finds. `elsewhere` may give the result of a search
    /// that another program is running, after a wait; that then takes the place of a round.
    ///
    /// # Errors
    /// It was stopped, or the backend or the judge failed.
    pub fn analyse(
        &mut self,
        position: &Position,
        elsewhere: &mut dyn FnMut() -> Option<Assessment>,
        control: &Control,
        tell: &(dyn Fn(Finding) + Sync),
    ) -> Result<(), Error> {
        let sink = |update: Update| {
            if let Update::Search(_, report) = update
                && report.lines.first().is_some_and(|best| best.visits > 0)
            {
                tell(Finding::Lines(&report.clone().into()));
            }
        };
        for playouts in ROUNDS {
            let now = match elsewhere() {
                Some(now) => {
                    self.remember(position, playouts, &now);
                    now
                }
                None => {
                    self.assess(position, playouts, Request::new(0, control).with_sink(&sink))?
                }
            };
            tell(Finding::Lines(&now));
            let verdict = self.judge_last_move(position, &now, playouts, control)?;
            fail_if_stopped(control)?;
            verdict.iter().for_each(|verdict| tell(Finding::LastMove(verdict)));

            let saliency = Some(Recipe::default());
            let parts = Parts { saliency, threat: true, sentences: true, ..Parts::default() };
            let request = self.explaining_request(playouts, control);
            let explainer = self.explainer.as_mut();
            let explanation =
                explain(explainer, &self.network, position, Some(now), parts, request)?;
            fail_if_stopped(control)?;
            tell(Finding::Explanation(&explanation));
            let found = &explanation.assessment;
            if found.score.is_proved() || found.lines.is_empty() {
                tell(Finding::Lines(found));
                break;
            }
        }
        Ok(())
    }

    /// The verdict on the last move of `position`, if a coach would stop the game for it.
    ///
    /// # Errors
    /// It was stopped, or the backend or the judge failed.
    pub fn blunder(
        &mut self,
        position: &Position,
        control: &Control,
    ) -> Result<Option<LastMove>, Error> {
        let Some(before) = position.before_last_move() else { return Ok(None) };
        let request = Request::new(0, control);
        // A pupil is stopped only for what a longer search bears out.
        for playouts in [COACH_PLAYOUTS, SECOND_LOOK_PLAYOUTS] {
            let earlier = self.assess(&before, playouts, request)?;
            let now = self.assess(position, playouts, request)?;
            if Label::of(LastMove::loss(position, &earlier, &now)) < Some(Label::Mistake) {
                return Ok(None);
            }
        }
        let now = self.assess(position, SECOND_LOOK_PLAYOUTS, request)?;
        self.judge_last_move(position, &now, SECOND_LOOK_PLAYOUTS, control)
    }

    /// The search from which a move at full strength is played.
    ///
    /// # Errors
    /// It was stopped, or the backend or the judge failed.
    pub fn search_for_move(
        &mut self,
        position: &Position,
        control: &Control,
    ) -> Result<Assessment, Error> {
        self.assess(position, MOVE_PLAYOUTS, Request::new(0, control))
    }
}

/// A step that was cut short may look whole.
fn fail_if_stopped(control: &Control) -> Result<(), Error> {
    Request::new(0, control).fail_if_stopped()
}
