//! The boundary between a [`Position`] and the solver's board.

use shogi::{Color, HAND_KINDS, Move, PieceType, Position, Square};

use crate::bits::{ATTACKER, DEFENDER};
use crate::board::{Board, BoardMove, PlacedPiece};
use crate::hand::Hand;

/// A position in which the side to move tries to mate. It has no history.
#[derive(Clone, Copy)]
pub struct Problem {
    pub(crate) board: Board,
    /// The board has been turned round, because the attacker is White.
    rotated: bool,
}

/// A proved mate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mate {
    /// The move that starts it.
    pub first: Move,
    /// No defence lasts longer than this.
    pub plies: u16,
}

impl Problem {
    /// `None` if there is no king to mate.
    pub fn new(position: &Position) -> Option<Self> {
        let attacker = position.turn();
        position.king(!attacker)?;
        let rotated = attacker == Color::White;
        let pieces = position.pieces().map(|(square, piece)| {
            let square = if rotated { square.flip() } else { square };
            PlacedPiece {
                side: if piece.color() == attacker { ATTACKER } else { DEFENDER },
                kind: piece.piece_type().raw() as u8,
                square: square.raw() as u8,
            }
        });
        let hand = |color| {
            let held = HAND_KINDS
                .into_iter()
                .flat_map(|kind| (0..position.in_hand(color, kind)).map(move |_| kind));
            held.fold(Hand::EMPTY, |hand, kind| hand.with(kind.raw() as u8))
        };
        Some(Self { board: Board::new(pieces, [hand(attacker), hand(!attacker)]), rotated })
    }

    /// The shortest mate within `plies`, by exhaustive search. Meant for up to 5 or 7.
    pub fn short_mate(&self, plies: u16) -> Option<Mate> {
        let (mv, plies) = self.board.short_mate(plies)?;
        Some(Mate { first: self.to_move(&self.board, mv), plies })
    }

    /// A later position of this problem.
    pub(crate) fn with_board(self, board: Board) -> Self {
        Self { board, ..self }
    }

    /// The real move for a `mv` on `board`, which descends from this problem.
    pub(crate) fn to_move(self, board: &Board, mv: BoardMove) -> Move {
        let square = |square: u8| {
            Square::from_index(usize::from(if self.rotated { 80 - square } else { square }))
        };
        if mv.is_drop() {
            Move::drop(PieceType::new(mv.kind as i8), square(mv.to))
        } else if board.kind(mv.from) == mv.kind {
            Move::normal(square(mv.from), square(mv.to))
        } else {
            Move::promotion(square(mv.from), square(mv.to))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::bits::ALL;
    use crate::short::MateInOne;

    fn sorted(moves: impl Iterator<Item = Move>) -> Vec<String> {
        let mut moves: Vec<String> = moves.map(Move::to_usi).collect();
        moves.sort();
        moves
    }

    fn collect(found: &mut Vec<BoardMove>) -> impl FnMut(BoardMove) -> ControlFlow<()> {
        |mv| {
            found.push(mv);
            ControlFlow::Continue(())
        }
    }

    #[test]
    fn checks_and_evasions_match_the_rules_library() {
        for mut position in shogi::random_positions(1).take(60_000) {
            let problem = Problem::new(&position).unwrap();
            let (board, mut checks) = (problem.board, Vec::new());
            let _ = board.checks(ALL, collect(&mut checks));
            let legal = position.legal_moves();
            let expected = sorted(legal.iter().copied().filter(|&mv| position.gives_check(mv)));
            assert_eq!(
                sorted(checks.iter().map(|&mv| problem.to_move(&board, mv))),
                expected,
                "{position:?}"
            );

            let mut mates = Vec::new();
            for &check in &checks {
                position.play(problem.to_move(&board, check));
                let (next, mut evasions) = (board.after(ATTACKER, check), Vec::new());
                let _ = next.evasions(collect(&mut evasions));
                let actual = sorted(evasions.iter().map(|&mv| problem.to_move(&next, mv)));
                assert_eq!(actual, sorted(position.legal_moves().iter().copied()), "{position:?}");
                if evasions.is_empty() {
                    mates.push(check);
                }
                position.undo();
            }
            match board.mate_in_one() {
                MateInOne::Found(mv) => assert!(mates.contains(&mv), "{position:?}"),
                MateInOne::NotFound => assert!(mates.is_empty(), "{position:?}"),
                MateInOne::NoCheck => assert!(checks.is_empty(), "{position:?}"),
            }
        }
    }
}
