//! Cheap measures of how exposed the defender's king is, for small learned models.

use std::ops::ControlFlow::Continue;

use crate::bits::*;
use crate::problem::Problem;

/// How many numbers [`Problem::features`] gives.
pub const FEATURES: usize = 32;

/// How many of the attacker's checks are of each sort.
#[derive(Default)]
struct CheckCounts {
    on_board: u32,
    drops: u32,
    /// The checking piece cannot be captured.
    safe: u32,
    captures: u32,
    /// The king has no square to go to.
    without_escape: u32,
    /// The fewest squares that a safe check leaves the king.
    fewest_escapes: u32,
}

impl Problem {
    /// Counts of escapes, checks, guards and pieces in hand. Fitted models depend on their order.
    pub fn features(&self) -> [f32; FEATURES] {
        let board = &self.board;
        let attack = board.attack_map(ATTACKER);
        let defence = board.attack_map(DEFENDER);
        let king = board.kings[DEFENDER];
        let escapes = board.escapes(&attack);
        let around = step_attacks(DEFENDER, KING, king);
        // The squares within two king moves, other than those beside it.
        let outer = Squares(around)
            .fold(0, |outer, square| outer | step_attacks(DEFENDER, KING, square))
            & !around;
        let mut checks = CheckCounts { fewest_escapes: 8, ..CheckCounts::default() };
        let _ = board.checks::<()>(around, |mv| {
            let escapes_left = board.escapes_after(mv, escapes).count_ones();
            let is_safe = !has(defence.once, mv.to) && (attack.supports(mv) || !has(around, mv.to));
            checks.on_board += u32::from(!mv.is_drop());
            checks.drops += u32::from(mv.is_drop());
            checks.captures += u32::from(board.kind(mv.to) != 0);
            checks.without_escape += u32::from(escapes_left == 0);
            if is_safe {
                checks.safe += 1;
                checks.fewest_escapes = checks.fewest_escapes.min(escapes_left);
            }
            Continue(())
        });
        let (file, rank) = (u32::from(king / 9), u32::from(king % 9));
        let hand = board.hands[ATTACKER];
        let counts = [
            checks.on_board,
            checks.drops,
            checks.safe,
            checks.captures,
            checks.without_escape,
            checks.fewest_escapes,
            file.min(8 - file),
            rank,
            hand.count(PAWN).min(3),
        ];
        let squares = [
            escapes,
            around & attack.once,
            around & attack.twice,
            around & attack.once & !defence.once,
            around & attack.twice & !defence.twice,
            around & defence.once,
            around & board.sides[DEFENDER],
            outer & attack.once,
            outer & defence.once,
            outer & !attack.once & !board.sides[DEFENDER],
            outer & board.sides[ATTACKER],
            outer & board.sides[ATTACKER] & !board.group(PAWN) & board.sliders(),
            (around | outer) & board.sides[DEFENDER] & (board.group(GOLD) | board.group(SILVER)),
            (around | outer) & board.sides[DEFENDER] & attack.once & !board.group(PAWN),
            board.king_blockers(DEFENDER),
            board.checkers(ATTACKER),
        ];
        let held = (LANCE..=GOLD)
            .map(|kind| hand.count(kind))
            .chain([board.hands[DEFENDER].size().min(4)]);
        let mut values = counts.into_iter().chain(squares.map(Bits::count_ones)).chain(held);
        std::array::from_fn(|_| values.next().expect("as many as FEATURES") as f32)
    }
}
