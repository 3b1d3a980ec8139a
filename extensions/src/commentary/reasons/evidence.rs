//! What the concepts may know about a move.

use std::cell::{OnceCell, RefCell};

use engine::Line;
use mate::{Mate, Verdict};
use shogi::{Color, Move, PieceType, Position};

use crate::analysis::{Analyst, Request};
use crate::commentary::quote;
use crate::commentary::threat::{Threat, ThreatKind};
use crate::commentary::threat_search::{Aim, find_aim, find_mating_threat};
use crate::error::unless_stopped;
use crate::{Error, Text};

/// A move with its line, what is proved about it, and searches that are made when first asked for.
pub(super) struct Evidence<'a> {
    /// Before the move.
    pub(super) position: &'a Position,
    pub(super) after: Position,
    pub(super) mover: Color,
    pub(super) mv: Move,
    /// The piece that moves, before any promotion.
    pub(super) piece: PieceType,
    pub(super) captured: Option<PieceType>,
    /// The move, then the best play after it.
    pub(super) line: &'a Line,
    /// What the opponent threatened before the move.
    pub(super) threat_before: Option<&'a Threat>,
    /// If that was a mate and the move is no check: whether the opponent still has a mate.
    pub(super) threatened_mate_after: Option<Verdict<Mate>>,
    /// The mate that the mover threatens after it.
    pub(super) mating_threat_after: Option<Threat>,
    aim: OnceCell<Option<Aim>>,
    analyst: RefCell<&'a mut dyn Analyst>,
    request: Request<'a>,
    /// The first failure of a search. Concepts see it only as a search that found nothing.
    failure: OnceCell<Error>,
}

impl<'a> Evidence<'a> {
    /// `None` if there is a mate on the board, before the move or for the opponent after it:
    /// then nothing else about the move matters.
    pub(super) fn gather(
        analyst: &'a mut dyn Analyst,
        position: &'a Position,
        line: &'a Line,
        threat_before: Option<&'a Threat>,
        request: Request<'a>,
    ) -> Option<Self> {
        if threat_before.is_some_and(|threat| threat.kind == ThreatKind::Mate) {
            return None;
        }
        let (mover, mv) = (position.turn(), line.moves[0]);
        let after = position.after(mv);
        let mut threatened_mate_after = None;
        if threat_before.is_some_and(Threat::is_proved) && !after.in_check() {
            threatened_mate_after = Some(analyst.prover().prove(&after, request));
        }
        let mating_threat_after = find_mating_threat(analyst.prover(), &after, request);
        if mating_threat_after.as_ref().is_some_and(|threat| threat.by != mover) {
            return None;
        }
        Some(Self {
            position,
            after,
            mover,
            mv,
            piece: position.mover_of(mv),
            captured: position.captured_by(mv),
            line,
            threat_before,
            threatened_mate_after,
            mating_threat_after,
            aim: OnceCell::new(),
            analyst: RefCell::new(analyst),
            request,
            failure: OnceCell::new(),
        })
    }

    /// Fails if a search that a concept asked for has failed.
    pub(super) fn finish(self) -> Result<(), Error> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    /// What the mover would play next if the opponent passed, if that gains enough. It is searched.
    pub(super) fn aim(&self) -> Option<&Aim> {
        let search = || {
            let opponents_rate = self.line.score.win_rate().for_opponent();
            let found =
                find_aim(*self.analyst.borrow_mut(), &self.after, opponents_rate, self.request);
            match unless_stopped(found) {
                Ok(aim) => aim.flatten(),
                Err(error) => {
                    self.failure.get_or_init(|| error);
                    None
                }
            }
        };
        self.aim.get_or_init(search).as_ref()
    }

    /// The line after the move.
    pub(super) fn replies(&self) -> &[Move] {
        &self.line.moves[1..]
    }

    /// The first few replies as text; `None` if the line has none.
    pub(super) fn quoted_replies(&self) -> Option<Text> {
        (!self.replies().is_empty()).then(|| quote::beginning(&self.after, self.replies()))
    }

    /// Whether the line's reply captures the piece that has moved.
    pub(super) fn is_taken(&self) -> bool {
        self.replies().first().is_some_and(|reply| reply.to_sq() == self.mv.to_sq())
    }

    /// Whether the move answers or gives a check.
    pub(super) fn involves_check(&self) -> bool {
        self.position.in_check() || self.after.in_check()
    }

    /// Whether it has nothing to do with a check, and the piece is not captured at once.
    pub(super) fn is_quiet(&self) -> bool {
        !self.involves_check() && !self.is_taken()
    }
}
