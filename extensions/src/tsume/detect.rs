//! Finding the motifs of each move of a solution, by proof wherever the solver can give one.

use mate::{Budget, Problem, Solver, Verdict};
use shogi::{Bitboard, Color, Move, PieceType, Place, Position, Square, attacks};

use super::motif::*;
use crate::concepts::material::{attackers, origin};

/// This many different checks are a very wide choice.
const MIN_WIDE_CHOICE_CHECKS: usize = 12;
/// The budget of each proof. A motif whose proof takes more is not given, and its move is undecided.
const MAX_PROOF_NODES: u64 = 300_000;

/// Finds the motifs of one solution. Plies are counted from 0, so the attacker's are even.
pub(super) struct Detector<'a> {
    solver: &'a mut Solver,
    budget: Budget<'a>,
    line: &'a [Move],
    /// The position before each move, and the one after the last.
    positions: Vec<Position>,
    /// An open board offers many checks at every move, so the points are given only at this ply.
    wide_choice_ply: Option<usize>,
    /// The plies, counted from 1, that may have a motif whose proof the budget did not allow.
    pub undecided: Vec<usize>,
    /// The solver has left a question about the current move open.
    has_open_question: bool,
}

fn is_major(kind: PieceType) -> bool {
    matches!(kind.demote(), PieceType::ROOK | PieceType::BISHOP)
}

/// Whether `mv` comes from `square` or goes to it.
fn touches(mv: Move, square: Square) -> bool {
    mv.to_sq() == square || origin(mv) == Some(square)
}

fn is_on_edge(square: Square) -> bool {
    let (file, rank) = shogi::coordinates(square, Color::Black);
    matches!(file, 1 | 9) || matches!(rank, 1 | 9)
}

/// The legal checks, without the non-promotions that a person solving would not consider.
pub(super) fn checks(position: &Position) -> Vec<Move> {
    let legal = position.legal_moves();
    legal
        .iter()
        .copied()
        .filter(|&mv| position.gives_check(mv) && !position.is_idle_non_promotion(mv))
        .collect()
}

/// The squares of the pieces of the side to move that can legally capture on `square`.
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
    let attacker = position.turn();
    let pawn = shogi::Piece::from_parts(attacker, PieceType::PAWN);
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
        let mut positions = vec![start.clone()];
        for (ply, &mv) in line.iter().enumerate() {
            positions.push(positions[ply].after(mv));
        }
        let wide_choice_ply = (0..line.len())
            .step_by(2)
            .find(|&at| checks(&positions[at]).len() >= MIN_WIDE_CHOICE_CHECKS);
        Self {
            solver,
            budget: Budget { nodes: Some(MAX_PROOF_NODES), ..budget },
            line,
            positions,
            wide_choice_ply,
            undecided: Vec::new(),
            has_open_question: false,
        }
    }

    fn defender(&self) -> Color {
        !self.positions[0].turn()
    }

    fn king(&self, ply: usize) -> Square {
        self.positions[ply].king(self.defender()).expect("a problem has a king")
    }

    /// Whether `position` mates within `plies`, starting with `first` if that is given.
    fn mates(&mut self, position: &Position, first: Option<Move>, plies: usize) -> Verdict<()> {
        let problem = Problem::new(position).expect("a problem has a king");
        let verdict =
            self.solver.mates_starting_with(&problem, first, Some(plies as u16), self.budget);
        self.has_open_question |= verdict == Verdict::Unknown;
        verdict
    }

    /// Whether the solution could go on after `other` as it does after the move at `ply`, up to the
    /// next move of that piece or onto its square.
    fn continues_alike(&self, ply: usize, other: Move) -> bool {
        let square = self.line[ply].to_sq();
        let mut position = self.positions[ply].after(other);
        for &mv in self.line[ply + 1..].iter().take_while(|&&mv| !touches(mv, square)) {
            if !position.is_legal(mv) {
                return false;
            }
            position.play(mv);
        }
        true
    }

    /// Whether `position` is proved to mate at least two plies sooner than in `plies`.
    fn mates_sooner(&mut self, position: &Position, plies: usize) -> bool {
        plies >= 3 && self.mates(position, None, plies - 2) == Verdict::Mate(())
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
        let without = self.positions[ply].without(Place::Board(square));
        without.is_some_and(|without| self.mates_sooner(&without, self.line.len() - ply))
    }

    /// The move that brought the piece that moves at `ply` to its square, if it was not there in the diagram.
    fn previous_move_of_piece(&self, ply: usize) -> Option<Move> {
        let from = origin(self.line[ply])?;
        self.line[..ply].iter().copied().rfind(|earlier| earlier.to_sq() == from)
    }

    /// Whether the guard that takes the piece checking at `ply` stays there, and so blocks a square
    /// to which the king could escape from the final mate.
    fn blocks_escape(&self, ply: usize) -> bool {
        let square = self.line[ply].to_sq();
        let end = &self.positions[self.line.len()];
        let king = self.king(self.line.len());
        let stays = !self.line[ply + 2..].iter().any(|&mv| touches(mv, square));
        let mut occupied = end.occupied();
        occupied.clear(king);
        let would_be_safe = attackers(end, square, !self.defender(), occupied).next().is_none();
        stays && would_be_safe && king.distance(square) == 1
    }

    /// Whether the guard that takes the piece checking at `ply` stops covering the next check's square.
    fn deflects(&self, ply: usize) -> bool {
        let capture = self.line[ply + 1];
        let target = self.line[ply + 2].to_sq();
        let covers_target = |position: &Position, guard: Square| {
            attackers(position, target, self.defender(), position.occupied())
                .any(|(at, _)| at == guard)
        };
        target != capture.to_sq()
            && covers_target(&self.positions[ply + 1], capture.from_sq())
            && !covers_target(&self.positions[ply + 2], capture.to_sq())
    }

    /// The motif of a check at `ply` that captures nothing, and whose piece the reply does not take.
    fn untaken_offer(&self, ply: usize) -> Option<&'static Motif> {
        let mv = self.line[ply];
        let kind = self.positions[ply].mover_of(mv);
        let draws_king_off_edge = is_on_edge(self.king(ply)) && !is_on_edge(self.king(ply + 2));
        if mv.is_drop() && is_major(kind) && draws_king_off_edge {
            Some(LURE_MAJOR)
        } else if kind != PieceType::PAWN
            && !captors(&self.positions[ply + 1], mv.to_sq()).is_empty()
        {
            Some(DECLINED_OFFER)
        } else {
            None
        }
    }

    /// The motifs of giving up, or offering, the piece that checks at `ply`.
    fn sacrifices(&mut self, ply: usize) -> Vec<&'static Motif> {
        let mv = self.line[ply];
        let is_last = ply + 1 == self.line.len();
        if is_last || self.positions[ply].captured_by(mv).is_some() {
            return Vec::new();
        }
        let reply = self.line[ply + 1];
        if reply.to_sq() != mv.to_sq() {
            return Vec::from_iter(self.untaken_offer(ply));
        }
        let king = self.king(ply);
        let king_takes = origin(reply) == Some(king);
        let mut found = vec![match (king_takes, is_major(self.positions[ply].mover_of(mv))) {
            (true, true) => LURE_MAJOR,
            (true, false) => LURE_MINOR,
            (false, true) => SACRIFICE_MAJOR,
            (false, false) => SACRIFICE_MINOR,
        }];
        let captors = captors(&self.positions[ply + 1], mv.to_sq());
        if captors.iter().filter(|&&captor| captor != king).count() >= 2 {
            found.push(FOCAL_SACRIFICE);
        }
        if self.previous_move_of_piece(ply).is_some() {
            found.push(PLACED_SACRIFICE);
        }
        if !king_takes && self.blocks_escape(ply) {
            found.push(ESCAPE_BLOCKING);
        }
        if !king_takes && self.deflects(ply) {
            found.push(DEFLECTION);
        }
        if origin(mv).is_some_and(|from| self.obstructs(ply, from)) {
            found.push(DIRECT_REMOVAL);
        }
        found
    }

    /// A check that makes the defender take another of the attacker's pieces, which was in the way.
    fn indirect_removal(&mut self, ply: usize) -> Option<&'static Motif> {
        let reply = *self.line.get(ply + 1)?;
        let square = reply.to_sq();
        let kind = self.positions[ply + 1].captured_by(reply)?;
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

    /// The checks by the same piece on other squares, if the move at `ply` is a major piece dropped
    /// from afar, or is a long move that discovers a check.
    fn other_distances(&self, ply: usize, discovers: bool) -> Vec<Move> {
        let mv = self.line[ply];
        let position = &self.positions[ply];
        let kind = position.mover_of(mv);
        // A move is measured from where it starts, and a drop from the king.
        let anchor = origin(mv).unwrap_or(self.king(ply));
        let qualifies = if mv.is_drop() {
            is_major(kind)
        } else {
            discovers && position.captured_by(mv).is_none()
        };
        if !qualifies || kind == PieceType::KNIGHT || anchor.distance(mv.to_sq()) < 2 {
            return Vec::new();
        }
        let direction = |square: Square| {
            [square.file().raw() - anchor.file().raw(), square.rank().raw() - anchor.rank().raw()]
                .map(i8::signum)
        };
        let is_same_piece_elsewhere = |other: &Move| {
            other.dropped_piece() == mv.dropped_piece()
                && origin(*other) == origin(mv)
                && other.to_sq() != mv.to_sq()
                && (discovers || direction(other.to_sq()) == direction(mv.to_sq()))
        };
        checks(position).into_iter().filter(is_same_piece_elsewhere).collect()
    }

    /// Whether the check at `ply` is from afar, and works on no other square (限定打, 限定移動).
    fn is_on_only_square(&mut self, ply: usize, discovers: bool) -> bool {
        let mut others = self.other_distances(ply, discovers);
        if others.is_empty() {
            return false;
        }
        // A mate by other means is a cook, which says nothing about this move's square.
        others.retain(|&other| self.continues_alike(ply, other));
        self.all_fail(ply, &others)
    }

    /// The move at `ply` with a promotion, if it could promote and does not.
    fn declined_promotion(&self, ply: usize) -> Option<Move> {
        let mv = self.line[ply];
        let promoting = Move::promotion(origin(mv)?, mv.to_sq());
        (promoting != mv && self.positions[ply].is_legal(promoting)).then_some(promoting)
    }

    /// The motifs of the attacker's move at `ply`.
    fn attack(&mut self, ply: usize) -> Vec<&'static Motif> {
        let mv = self.line[ply];
        let position = self.positions[ply].clone();
        let after = &self.positions[ply + 1];
        let checkers: Vec<Square> =
            attackers(after, self.king(ply), position.turn(), after.occupied())
                .map(|(at, _)| at)
                .collect();
        let discovers = checkers != [mv.to_sq()];

        let mut found = self.sacrifices(ply);
        found.extend(self.indirect_removal(ply));
        if discovers {
            found.push(if checkers.len() > 1 { DOUBLE_CHECK } else { DISCOVERED_CHECK });
        }
        if self.is_on_only_square(ply, discovers) {
            found.push(if mv.is_drop() { DISTANT_DROP } else { LIMITED_MOVE });
        }
        if self.wide_choice_ply == Some(ply) && ply + 1 < self.line.len() {
            found.push(WIDE_CHOICE);
        }
        let must_not_promote =
            self.declined_promotion(ply).is_some_and(|promoting| self.all_fail(ply, &[promoting]));
        let is_idle = position.is_idle_non_promotion(mv);
        if must_not_promote {
            let is_pawn_or_major = is_idle && position.mover_of(mv) != PieceType::LANCE;
            found.push(if is_pawn_or_major { NON_PROMOTION_MAJOR } else { NON_PROMOTION_MINOR });
        }
        let mut later_checks = self.line.iter().skip(ply + 2).step_by(2);
        let drops_pawn_later =
            later_checks.any(|later| later.dropped_piece() == Some(PieceType::PAWN));
        if drops_pawn_later && (must_not_promote && is_idle || has_pawn_drop_mate(&position)) {
            found.push(PAWN_DROP_AVOIDANCE);
        }
        found
    }

    /// Whether dropping `other` in place of the interposition at `ply` is mated sooner, is not mated
    /// by the same next move in the same time, or gives the attacker a piece that is left over.
    fn changes_the_mate(&mut self, ply: usize, other: Move) -> bool {
        let tried = self.positions[ply].after(other);
        let rest = &self.line[ply + 1..];
        let is_used_later = rest.iter().any(|later| later.dropped_piece() == other.dropped_piece());
        self.mates_sooner(&tried, rest.len())
            || self.mates(&tried, Some(rest[0]), rest.len()) == Verdict::NoMate
            || tried.captured_by(rest[0]).is_some() && !is_used_later
    }

    /// Whether other kinds could be dropped as the interposition at `ply`, and each changes the mate (限定合).
    fn is_forced_interposition(&mut self, ply: usize) -> bool {
        let mv = self.line[ply];
        let mut others = self.positions[ply].legal_moves().to_vec();
        others.retain(|other| other.is_drop() && other.to_sq() == mv.to_sq() && *other != mv);
        !others.is_empty() && others.into_iter().all(|other| self.changes_the_mate(ply, other))
    }

    /// The motifs of the defender's move at `ply`.
    fn defence(&mut self, ply: usize) -> Vec<&'static Motif> {
        let mv = self.line[ply];
        let position = self.positions[ply].clone();
        let after = self.positions[ply + 1].clone();
        let mut found = Vec::new();
        let interposes = origin(mv) != Some(self.king(ply)) && position.captured_by(mv).is_none();
        if interposes {
            if attackers(&after, mv.to_sq(), self.defender(), after.occupied()).next().is_none() {
                found.push(OPEN_INTERPOSITION);
            }
            if !mv.is_drop() {
                found.push(MOVING_INTERPOSITION);
            } else if self.is_forced_interposition(ply) {
                found.push(FORCED_INTERPOSITION);
            }
        }
        if let Some(promoting) = self.declined_promotion(ply)
            && self.mates_sooner(&position.after(promoting), self.line.len() - ply - 1)
        {
            found.push(DEFENDERS_NON_PROMOTION);
        }
        if after.in_check() {
            found.push(COUNTER_CHECK);
        }
        found
    }

    /// The motifs of the move at `ply`. There is always at least one.
    pub(super) fn motifs(&mut self, ply: usize) -> Vec<&'static Motif> {
        let mut found = if ply.is_multiple_of(2) { self.attack(ply) } else { self.defence(ply) };
        let mv = self.line[ply];
        let goes_back = self.previous_move_of_piece(ply).and_then(origin) == Some(mv.to_sq());
        if goes_back && self.positions[ply].mover_of(mv) != PieceType::KING {
            found.push(SWITCHBACK);
        }
        if std::mem::take(&mut self.has_open_question) {
            self.undecided.push(ply + 1);
        }
        if found.is_empty() { vec![ORDINARY] } else { found }
    }
}
