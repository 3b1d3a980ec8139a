//! A piece that the opponent can take, and the sentence about what happens if it is taken.

use shogi::{Move, PieceType, Position, Square};

use super::board::best_capture;
use crate::Text;
use crate::commentary::quote;
use crate::commentary::reasons::concept::Reason;
use crate::commentary::reasons::evidence::Evidence;

/// The capture of the piece that has just moved.
pub(crate) struct Offer<'a, 'e> {
    pub(crate) evidence: &'a Evidence<'e>,
    pub(crate) capture: Move,
    pub(crate) taker: PieceType,
    /// The position after the capture.
    pub(crate) taken: Position,
}

/// What the mover gets if the piece is taken.
pub(crate) struct Point {
    /// A whole clause: "the gold is drawn away from its king", 「金が玉から離れます」.
    pub(crate) clause: Text,
    /// The legal moves after the capture that show it.
    pub(crate) line: Vec<Move>,
    pub(crate) squares: Vec<Square>,
}

impl Point {
    pub(crate) fn new(english: impl Into<String>, japanese: impl Into<String>) -> Self {
        Self { clause: Text::new(english, japanese), line: Vec::new(), squares: Vec::new() }
    }

    pub(crate) fn shown_by(self, line: &[Move]) -> Self {
        Self { line: line.to_vec(), ..self }
    }

    pub(crate) fn pointing_at(self, squares: impl IntoIterator<Item = Square>) -> Self {
        Self { squares: squares.into_iter().collect(), ..self }
    }
}

impl<'a, 'e> Offer<'a, 'e> {
    /// With the line's capture, or else the best one on the board. `None` if there is no capture.
    pub(crate) fn of(evidence: &'a Evidence<'e>) -> Option<Self> {
        let capture = if evidence.is_taken() {
            evidence.replies()[0]
        } else {
            best_capture(&evidence.after, evidence.mv.to_sq())?
        };
        Some(Self::taken_by(evidence, capture))
    }

    /// With the legal `capture`.
    pub(crate) fn taken_by(evidence: &'a Evidence<'e>, capture: Move) -> Self {
        let after = &evidence.after;
        Self { evidence, capture, taker: after.mover_of(capture), taken: after.after(capture) }
    }

    /// The mover's best move after the capture. It is searched if the line goes another way.
    pub(crate) fn next_move(&self) -> Option<Move> {
        match self.evidence.replies() {
            [reply, later @ ..] if *reply == self.capture => later.first().copied(),
            _ => self.evidence.best_line_in(&self.taken)?.moves.first().copied(),
        }
    }

    /// The reason that starts with the given words and ends with the `point`:
    /// "is a striking pawn: after Gx24, …", 「叩きの歩で、△同金なら…」.
    pub(crate) fn reason(&self, english: &str, japanese: &str, point: Point) -> Reason {
        let capture = quote::moves(&self.evidence.after, &[self.capture]);
        Reason::new(
            self.evidence,
            format!("{english}: after {}, {}", capture.english, point.clause.english),
            format!("{japanese}、{}なら{}", capture.japanese, point.clause.japanese),
        )
        .shown_by(&[vec![self.capture], point.line].concat())
        .pointing_at([self.capture.from_sq()])
        .pointing_at(point.squares)
    }
}
