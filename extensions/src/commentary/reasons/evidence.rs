//! What the concepts may know about a move.

use std::cell::{OnceCell, RefCell};

use engine::Line;
use mate::{Mate, Verdict};
use shogi::{Color, Move, PieceType, Position, attacks};

use crate::Error;
use crate::analysis::{Analyst, Request};
use crate::commentary::firm_line::achievements;
use crate::commentary::threat::Threat;
use crate::commentary::threat_search::{Aim, find_aim, find_mating_threat};
use crate::concepts::achievement::{self, Achievement};
use crate::concepts::board::attacks_from;
use crate::concepts::material::{MIN_NOTABLE, immediate_gain, origin};
use crate::error::unless_stopped;

/// A move with its line, what is proved about it, and searches that are made when first asked for.
pub(crate) struct Evidence<'a> {
    /// Before the move.
    pub(crate) position: &'a Position,
    pub(crate) after: Position,
    pub(crate) mover: Color,
    pub(crate) mv: Move,
    /// The piece that moves, before any promotion.
    pub(crate) piece: PieceType,
    pub(crate) captured: Option<PieceType>,
    /// The move, then the best play after it.
    pub(crate) line: &'a Line,
    /// What the opponent threatened before the move.
    pub(crate) threat_before: Option<&'a Threat>,
    /// If that was a mate and the move is no check: whether the opponent still has a mate.
    pub(crate) threatened_mate_after: Option<Verdict<Mate>>,
    /// The mate that the mover threatens after it, or that its check forces.
    pub(crate) mating_threat_after: Option<Threat>,
    aim: OnceCell<Option<Aim>>,
    achievements: OnceCell<Vec<Achievement>>,
    threat_carried_out: OnceCell<Option<Vec<Move>>>,
    analyst: RefCell<&'a mut dyn Analyst>,
    request: Request<'a>,
    /// The first failure of a search. Concepts see it only as a search that found nothing.
    failure: OnceCell<Error>,
}

impl<'a> Evidence<'a> {
    pub(super) fn gather(
        analyst: &'a mut dyn Analyst,
        position: &'a Position,
        line: &'a Line,
        threat_before: Option<&'a Threat>,
        request: Request<'a>,
    ) -> Self {
        let (mover, mv) = (position.turn(), line.moves[0]);
        let after = position.after(mv);
        let mut threatened_mate_after = None;
        if threat_before.is_some_and(|threat| threat.by != mover && threat.is_proved())
            && !after.in_check()
        {
            threatened_mate_after = Some(analyst.prover().prove(&after, request));
        }
        let mating_threat_after = find_mating_threat(analyst.prover(), &after, request);
        let threat_before = threat_before.filter(|threat| threat.by != mover);
        Self {
            position,
            after,
            mover,
            mv,
            piece: position.mover_of(mv),
            captured: position.captured_by(mv),
            line,
            threat_before,
            threatened_mate_after,
            mating_threat_after: mating_threat_after.filter(|threat| threat.by == mover),
            aim: OnceCell::new(),
            achievements: OnceCell::new(),
            threat_carried_out: OnceCell::new(),
            analyst: RefCell::new(analyst),
            request,
            failure: OnceCell::new(),
        }
    }

    /// Fails if a search that a concept asked for has failed.
    pub(crate) fn finish(self) -> Result<(), Error> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    /// `None` if the search was stopped or has failed.
    fn ask<T>(&self, search: impl FnOnce(&mut dyn Analyst) -> Result<T, Error>) -> Option<T> {
        unless_stopped(search(*self.analyst.borrow_mut())).unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            None
        })
    }

    /// The best line in any `position`, scored for its side to move. It is searched each time, with
    /// a quarter of the playouts, so a concept should ask only once its test of the board has passed.
    pub(crate) fn best_line_in(&self, position: &Position) -> Option<Line> {
        self.ask(|analyst| analyst.assess(position, self.request.divided_by(4)))?
            .lines
            .into_iter()
            .next()
    }

    /// The mate, threatmate or brinkmate in any `position`. It is proved each time.
    pub(crate) fn mating_threat_in(&self, position: &Position) -> Option<Threat> {
        find_mating_threat(self.analyst.borrow_mut().prover(), position, self.request)
    }

    /// What the mover achieves along the line.
    pub(crate) fn achievements(&self) -> &[Achievement] {
        self.achievements.get_or_init(|| {
            let mut analyst = self.analyst.borrow_mut();
            achievements(
                analyst.prover(),
                self.position,
                &self.line.moves,
                self.mover,
                self.request,
            )
        })
    }

    /// The threat from before the move, carried out all the same: its first move, and the best play
    /// after that. It is searched. `None` if that move is illegal.
    pub(crate) fn threat_carried_out(&self) -> Option<&[Move]> {
        let search = || {
            let first = self.threat_before?.line[0];
            if !self.after.is_legal(first) {
                return None;
            }
            let rest = self.best_line_in(&self.after.after(first)).map(|line| line.moves);
            Some([vec![first], rest.unwrap_or_default()].concat())
        };
        self.threat_carried_out.get_or_init(search).as_deref()
    }

    /// Whether a threat that is no mate stood before the move, and achieves as much after it.
    /// `None` if there was no such threat, if the move only puts it off by a check, or if it is unclear.
    pub(crate) fn threat_still_works(&self) -> Option<bool> {
        let threat = self.threat_before?;
        let aim = threat.achievement.as_ref()?;
        if self.after.in_check() {
            return None;
        }
        let Some(line) = self.threat_carried_out() else { return Some(false) };
        // A piece that can be taken as before has not been defended, whatever else follows.
        let gain_before = immediate_gain(&threat.origin(self.position), line[0]);
        if gain_before >= MIN_NOTABLE && immediate_gain(&self.after, line[0]) >= gain_before {
            return Some(true);
        }
        // The threat's own line may already have this move as the answer that fails.
        let works = threat.line.get(1) == Some(&self.mv)
            || aim.is_matched_by(&achievement::along(&self.after, line, !self.mover));
        // Two short searches may differ by chance, so the boards must show a link as well.
        (works || self.touches(&threat.line)).then_some(works)
    }

    /// Whether the move has to do with the opponent's `line`: it leaves, blocks or guards a square
    /// that the line uses, or it moves the king.
    fn touches(&self, line: &[Move]) -> bool {
        let guarded = attacks_from(&self.after, self.mv.to_sq());
        let is_linked = |square| {
            guarded.test(square) || square == self.mv.to_sq() || Some(square) == origin(self.mv)
        };
        self.piece == PieceType::KING || line.iter().any(|mv| is_linked(mv.to_sq()))
    }

    /// The threat, short of mate, that the move makes and that the mover did not have before.
    pub(crate) fn new_threat(&self) -> Option<(&Aim, Threat)> {
        if !self.is_quiet() || self.mating_threat_after.is_some() {
            return None;
        }
        let aim = self.aim()?;
        let threat = Threat::of_aim(&aim.passed, &aim.line)?;
        let (first, square) = (threat.line[0], self.mv.to_sq());
        let backs_it_up = attacks(self.after.piece_on(square)?, square, self.after.occupied())
            .test(first.to_sq());
        (backs_it_up || !self.position.is_legal(first)).then_some((aim, threat))
    }

    /// What the mover would play next if the opponent passed, if that gains enough. It is searched.
    pub(crate) fn aim(&self) -> Option<&Aim> {
        let search = || {
            let opponents_rate = self.line.score.win_rate().for_opponent();
            self.ask(|analyst| find_aim(analyst, &self.after, opponents_rate, self.request))?
        };
        self.aim.get_or_init(search).as_ref()
    }

    /// The line after the move.
    pub(crate) fn replies(&self) -> &[Move] {
        &self.line.moves[1..]
    }

    /// Whether the line's reply captures the piece that has moved.
    pub(crate) fn is_taken(&self) -> bool {
        self.replies().first().is_some_and(|reply| reply.to_sq() == self.mv.to_sq())
    }

    /// Whether the move answers or gives a check.
    pub(crate) fn involves_check(&self) -> bool {
        self.position.in_check() || self.after.in_check()
    }

    /// Whether it has nothing to do with a check, and the piece is not captured at once.
    pub(crate) fn is_quiet(&self) -> bool {
        !self.involves_check() && !self.is_taken()
    }
}
