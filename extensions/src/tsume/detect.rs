//! Finding the motifs of each move of a solution, by proof wherever the solver can give one.

use mate::{Budget, Problem, Solver, Verdict};
use shogi::{Bitboard, Color, Move, PieceType, Place, Position, Square, attacks};

use super::motif::*;
use crate::tactics::{attackers, origin};

/// So many different checks are a very wide choice.
const WIDE: usize = 12;
/// For each question. A motif whose proof takes more is not given, and its move is undecided.
const NODES: u64 = 300_000;

pub(super) struct Detector<'a> {
    solver: &'a mut Solver,
    budget: Budget<'a>,
    line: &'a [Move],
    /// Before each move, and after the last.
    positions: Vec<Position>,
    /// An open board offers many checks at every move, so the points are given only at this ply.
    first_wide: Option<usize>,
    /// The plies, counted from 1, that may have a motif whose proof the budget did not allow.
    pub undecided: Vec<usize>,
    /// The solver has left a question about the current move open.
    is_in_doubt: bool,
}

fn is_major(kind: PieceType) -> bool {
    matches!(kind.demote(), PieceType::ROOK | PieceType::BISHOP)
}

/// The checks that a solver would think of.
pub(super) fn checks(position: &Position) -> Vec<Move> {
    let legal = position.legal_moves();
    legal
        .iter()
        .copied()
        .filter(|&mv| position.gives_check(mv) && !position.is_idle_non_promotion(mv))
        .collect()
}

/// The pieces of the side to move that can legally capture on `square`.
fn captors(position: &Position, square: Square) -> Vec<Square> {
    let mut origins: Vec<Square> = position
        .legal_moves()
        .iter()
        .filter(|mv| mv.to_sq() == square)
        .filter_map(|&mv| origin(mv))
        .collect();
    origins.sort_by_key(|origin| origin.to_index());
    origins.dedup();
    origins
}

/// Whether a pawn from the hand would give a check that is barred as mate.
fn has_pawn_drop_mate(position: &Position) -> bool {
    let (attacker, pawn) =
        (position.turn(), shogi::Piece::from_parts(position.turn(), PieceType::PAWN));
    let ahead = |king| {
        attacks(shogi::Piece::from_parts(!attacker, PieceType::PAWN), king, Bitboard::EMPTY)
            .iter()
            .next()
    };
    position.king(!attacker).and_then(ahead).is_some_and(|square| {
        position.in_hand(attacker, PieceType::PAWN) > 0
            && position.piece_on(square).is_none()
            && !position.pieces().any(|(at, piece)| piece == pawn && at.file() == square.file())
            && !position.is_legal(Move::drop(PieceType::PAWN, square))
    })
}

impl<'a> Detector<'a> {
    pub(super) fn new(
        solver: &'a mut Solver,
        start: &Position,
        line: &'a [Move],
        budget: Budget<'a>,
    ) -> Self {
        let mut moves = line.iter();
        let positions: Vec<Position> = std::iter::successors(Some(start.clone()), |position| {
            Some(position.after(*moves.next()?))
        })
        .collect();
        let first_wide =
            (0..line.len()).step_by(2).find(|&at| checks(&positions[at]).len() >= WIDE);
        Self {
            solver,
            budget: Budget { nodes: Some(NODES), ..budget },
            line,
            positions,
            first_wide,
            undecided: Vec::new(),
            is_in_doubt: false,
        }
    }

    fn defender(&self) -> Color {
        !self.positions[0].turn()
    }

    fn king(&self, ply: usize) -> Square {
        self.positions[ply].king(self.defender()).expect("a problem has a king")
    }

    fn mates(&mut self, position: &Position, first: Option<Move>, plies: usize) -> Verdict<()> {
        let problem = Problem::new(position).expect("a problem has a king");
        let verdict = self.solver.mates_by(&problem, first, Some(plies as u16), self.budget);
        self.is_in_doubt |= verdict == Verdict::Unknown;
        verdict
    }

    /// Whether the solution could go on after `other` as it does after the move at `ply`, up to the
    /// next move of that piece or onto its square.
    fn goes_on_alike(&self, ply: usize, other: Move) -> bool {
        let (square, mut position) = (self.line[ply].to_sq(), self.positions[ply].after(other));
        let mut rest = self.line[ply + 1..]
            .iter()
            .take_while(|&&mv| mv.to_sq() != square && origin(mv) != Some(square));
        rest.all(|&mv| position.is_legal(mv).then(|| position.play(mv)).is_some())
    }

    /// Whether each of `others` is proved not to mate as soon as the move at `ply` does.
    fn all_fail(&mut self, ply: usize, others: &[Move]) -> bool {
        let position = self.positions[ply].clone();
        others.iter().all(|&other| {
            self.mates(&position, Some(other), self.line.len() - ply) == Verdict::NoMate
        })
    }

    /// Whether the position before `ply` mates sooner without the attacker's piece on `square`.
    fn obstructs(&mut self, ply: usize, square: Square) -> bool {
        let without = self.positions[ply]
            .without(Place::Board(square))
            .filter(|_| self.line.len() - ply >= 3);
        without.is_some_and(|without| {
            self.mates(&without, None, self.line.len() - ply - 2) == Verdict::Mate(())
        })
    }

    /// The earlier plies at which the piece that moves at `ply` moved, latest first.
    fn history(&self, ply: usize) -> Vec<usize> {
        let before = |&at: &usize| {
            let from = origin(self.line[at])?;
            (0..at).rev().find(|&earlier| self.line[earlier].to_sq() == from)
        };
        std::iter::successors(Some(ply), before).skip(1).collect()
    }

    /// What the defender's capture of the checking piece does to the defence.
    fn consequences(&self, ply: usize, found: &mut Vec<&'static Motif>) {
        let (reply, square) = (self.line[ply + 1], self.line[ply].to_sq());
        let (before, after, end) =
            (&self.positions[ply + 1], &self.positions[ply + 2], &self.positions[self.line.len()]);
        let stays = self.line[ply + 2..]
            .iter()
            .all(|&mv| mv.to_sq() != square && origin(mv) != Some(square));
        let mut occupied = end.occupied();
        occupied.clear(self.king(self.line.len()));
        let would_be_free = attackers(end, square, !self.defender(), occupied).next().is_none();
        found.extend(
            (stays && would_be_free && self.king(self.line.len()).distance(square) == 1)
                .then_some(ESCAPE_BLOCKING),
        );
        let guards = |position: &Position, from, target| {
            attackers(position, target, self.defender(), position.occupied())
                .any(|(at, _)| at == from)
        };
        let next = self.line[ply + 2].to_sq();
        found.extend(
            (guards(before, reply.from_sq(), next)
                && !guards(after, square, next)
                && next != square)
                .then_some(DEFLECTION),
        );
    }

    fn sacrifices(&mut self, ply: usize, found: &mut Vec<&'static Motif>) {
        let (mv, position) = (self.line[ply], &self.positions[ply]);
        let (kind, takers) = (position.mover_of(mv), captors(&self.positions[ply + 1], mv.to_sq()));
        let Some(&reply) = self.line.get(ply + 1).filter(|_| position.captured_by(mv).is_none())
        else {
            return;
        };
        let by_king = origin(reply) == Some(self.king(ply));
        if reply.to_sq() != mv.to_sq() {
            let on_edge = |king: Square| {
                [king.to_index() / 9, king.to_index() % 9].iter().any(|line| matches!(line, 0 | 8))
            };
            let draws_out = by_king
                && mv.is_drop()
                && is_major(kind)
                && on_edge(self.king(ply))
                && !on_edge(reply.to_sq());
            return found.extend(if draws_out {
                Some(LURE_MAJOR)
            } else {
                (!takers.is_empty() && kind != PieceType::PAWN).then_some(DECLINED_OFFER)
            });
        }
        found.push(
            [[SACRIFICE_MINOR, SACRIFICE_MAJOR], [LURE_MINOR, LURE_MAJOR]][usize::from(by_king)]
                [usize::from(is_major(kind))],
        );
        found.extend(
            (takers.iter().filter(|&&taker| taker != self.king(ply)).count() >= 2)
                .then_some(FOCAL_SACRIFICE),
        );
        found.extend((!self.history(ply).is_empty()).then_some(PLACED_SACRIFICE));
        if !by_king {
            self.consequences(ply, found);
        }
        found.extend(origin(mv).filter(|&from| self.obstructs(ply, from)).map(|_| DIRECT_REMOVAL));
    }

    /// A check that makes the defender take another of the attacker's pieces, which was in the way.
    fn indirect_removal(&mut self, ply: usize) -> Option<&'static Motif> {
        let reply = *self.line.get(ply + 1)?;
        let (square, kind) = (reply.to_sq(), self.positions[ply + 1].captured_by(reply)?);
        // The piece stood in the way before the checks that led to its capture began.
        let stood = |&at: &usize| self.line[at..=ply].iter().all(|mv| mv.to_sq() != square);
        let earlier: Vec<usize> = (0..=ply).rev().step_by(2).take(2).filter(stood).collect();
        let plies_after = self.line.len() - ply - 2;
        let obstructs = earlier.into_iter().any(|at| {
            let without = self.positions[at].without(Place::Board(square));
            without
                .is_some_and(|without| self.mates(&without, None, plies_after) == Verdict::Mate(()))
        });
        obstructs.then_some(if is_major(kind) {
            INDIRECT_REMOVAL_MAJOR
        } else {
            INDIRECT_REMOVAL_MINOR
        })
    }

    /// The same piece checking from elsewhere on its line, for a drop from afar or a long discovering move.
    fn other_distances(&self, ply: usize, discovers: bool) -> Vec<Move> {
        let (mv, position, king) = (self.line[ply], &self.positions[ply], self.king(ply));
        let anchor = origin(mv).unwrap_or(king);
        let bearing = |square: Square| {
            [square.file().raw() - anchor.file().raw(), square.rank().raw() - anchor.rank().raw()]
                .map(i8::signum)
        };
        let is_long = if mv.is_drop() {
            is_major(position.mover_of(mv))
        } else {
            discovers && position.captured_by(mv).is_none()
        };
        let alike = |other: &Move| {
            (other.dropped_piece(), origin(*other)) == (mv.dropped_piece(), origin(mv))
                && other.to_sq() != mv.to_sq()
                && (discovers || bearing(other.to_sq()) == bearing(mv.to_sq()))
        };
        let is_knight = position.mover_of(mv) == PieceType::KNIGHT;
        checks(position)
            .into_iter()
            .filter(|_| is_long && !is_knight && anchor.distance(mv.to_sq()) >= 2)
            .filter(alike)
            .collect()
    }

    fn attack(&mut self, ply: usize) -> Vec<&'static Motif> {
        let (mv, position, after) =
            (self.line[ply], self.positions[ply].clone(), &self.positions[ply + 1]);
        let checkers: Vec<Square> =
            attackers(after, self.king(ply), position.turn(), after.occupied())
                .map(|(at, _)| at)
                .collect();
        let (discovers, is_last) = (checkers != [mv.to_sq()], ply + 1 == self.line.len());
        let mut found = Vec::new();
        self.sacrifices(ply, &mut found);
        found.extend(self.indirect_removal(ply));
        found.extend(discovers.then_some(if checkers.len() > 1 {
            DOUBLE_CHECK
        } else {
            DISCOVERED_CHECK
        }));
        let others = self.other_distances(ply, discovers);
        // A mate by other means is a cook, which says nothing about this move's square.
        let alike: Vec<Move> =
            others.iter().copied().filter(|&other| self.goes_on_alike(ply, other)).collect();
        let is_forced = !others.is_empty() && self.all_fail(ply, &alike);
        found.extend(is_forced.then_some(if mv.is_drop() { DISTANT_DROP } else { LIMITED_MOVE }));
        found.extend((!is_last && self.first_wide == Some(ply)).then_some(WIDE_CHOICE));
        let promoting = origin(mv)
            .map(|from| Move::promotion(from, mv.to_sq()))
            .filter(|&other| other != mv && position.is_legal(other));
        let declines = promoting.is_some_and(|other| self.all_fail(ply, &[other]));
        let is_idle = position.is_idle_non_promotion(mv);
        found.extend(declines.then_some(if is_idle && position.mover_of(mv) != PieceType::LANCE {
            NON_PROMOTION_MAJOR
        } else {
            NON_PROMOTION_MINOR
        }));
        let drops_pawn_later = self.line[ply + 1..]
            .iter()
            .skip(1)
            .step_by(2)
            .any(|later| later.dropped_piece() == Some(PieceType::PAWN));
        found.extend(
            (drops_pawn_later && (declines && is_idle || has_pawn_drop_mate(&position)))
                .then_some(PAWN_DROP_AVOIDANCE),
        );
        found
    }

    fn defence(&mut self, ply: usize) -> Vec<&'static Motif> {
        let (mv, position, after) =
            (self.line[ply], self.positions[ply].clone(), self.positions[ply + 1].clone());
        let mut found = Vec::new();
        if origin(mv) != Some(self.king(ply)) && position.captured_by(mv).is_none() {
            let other_kinds = position
                .legal_moves()
                .iter()
                .copied()
                .filter(|other| other.is_drop() && other.to_sq() == mv.to_sq() && *other != mv)
                .collect::<Vec<_>>();
            let is_unguarded =
                attackers(&after, mv.to_sq(), self.defender(), after.occupied()).next().is_none();
            found.extend(is_unguarded.then_some(OPEN_INTERPOSITION));
            // Another piece is mated sooner, or is at least not mated by the same next move in the same time.
            let (next, left) = (self.line[ply + 1], self.line.len() - ply - 1);
            let differs = |detector: &mut Self, other: Move| {
                let tried = position.after(other);
                left >= 3 && detector.mates(&tried, None, left - 2) == Verdict::Mate(())
                    || detector.mates(&tried, Some(next), left) == Verdict::NoMate
                    || tried.captured_by(next).is_some()
                        && !detector.line[ply + 1..]
                            .iter()
                            .any(|later| later.dropped_piece() == other.dropped_piece())
            };
            if !mv.is_drop() {
                found.push(MOVING_INTERPOSITION);
            } else if !other_kinds.is_empty()
                && other_kinds.into_iter().all(|other| differs(self, other))
            {
                found.push(FORCED_INTERPOSITION);
            }
        }
        let matters = |detector: &mut Self| {
            let (promoted, left) = (
                position.after(Move::promotion(mv.from_sq(), mv.to_sq())),
                detector.line.len() - ply - 1,
            );
            left >= 3 && detector.mates(&promoted, None, left - 2) == Verdict::Mate(())
        };
        let may_promote = !mv.is_promotion()
            && origin(mv).is_some_and(|from| position.is_legal(Move::promotion(from, mv.to_sq())));
        found.extend((may_promote && matters(self)).then_some(DEFENDERS_NON_PROMOTION));
        found.extend(after.in_check().then_some(COUNTER_CHECK));
        found
    }

    /// The motifs of the move at `ply`, counted from 0. Never empty.
    pub(super) fn motifs(&mut self, ply: usize) -> Vec<&'static Motif> {
        let mut found = if ply.is_multiple_of(2) { self.attack(ply) } else { self.defence(ply) };
        let (mv, is_king) =
            (self.line[ply], self.positions[ply].mover_of(self.line[ply]) == PieceType::KING);
        let returns = self
            .history(ply)
            .first()
            .is_some_and(|&earlier| origin(self.line[earlier]) == Some(mv.to_sq()));
        found.extend((returns && !is_king).then_some(SWITCHBACK));
        if std::mem::take(&mut self.is_in_doubt) {
            self.undecided.push(ply + 1);
        }
        if found.is_empty() { vec![ORDINARY] } else { found }
    }
}
