//! Cheap measures of how exposed the defender's king is, for small learned models.

use std::ops::ControlFlow::Continue;

use crate::Problem;
use crate::bits::*;

/// How many numbers [`Problem::features`] gives.
pub const FEATURES: usize = 32;

impl Problem {
    /// Counts of escapes, checks, guards and pieces in hand. Fitted models depend on their order.
    pub fn features(&self) -> [f32; FEATURES] {
        let board = &self.board;
        let (attack, defence, king) =
            (board.cover(ATTACKER), board.cover(DEFENDER), board.kings[DEFENDER]);
        let (escapes, around) = (board.escapes(&attack), steps(DEFENDER, KING, king));
        let outer = Squares(around).fold(0, |outer, square| outer | steps(DEFENDER, KING, square))
            & !around;
        let [mut moves, mut drops, mut safe, mut captures, mut tight, mut fewest] =
            [0, 0, 0, 0, 0, 8];
        let _ = board.checks::<()>(around, |step| {
            let left = board.escapes_after(step, escapes).count_ones();
            let is_safe =
                !has(defence.once, step.to) && (attack.supports(step) || !has(around, step.to));
            *(if step.is_drop() { &mut drops } else { &mut moves }) += 1;
            captures += u32::from(board.kind(step.to) != 0);
            safe += u32::from(is_safe);
            tight += u32::from(left == 0);
            fewest = if is_safe { left.min(fewest) } else { fewest };
            Continue(())
        });
        let (file, rank, hand) = (u32::from(king / 9), u32::from(king % 9), board.hands[ATTACKER]);
        let counts = [
            moves,
            drops,
            safe,
            captures,
            tight,
            fewest,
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
            board.shields(DEFENDER),
            board.checkers(ATTACKER),
        ];
        let held = (LANCE..=GOLD)
            .map(|kind| hand.count(kind))
            .chain([board.hands[DEFENDER].size().min(4)]);
        let mut values = counts.into_iter().chain(squares.map(Bits::count_ones)).chain(held);
        std::array::from_fn(|_| values.next().expect("as many as FEATURES") as f32)
    }
}
