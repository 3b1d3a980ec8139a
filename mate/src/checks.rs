//! The attacker's legal checks.

use std::ops::ControlFlow;

use crate::bits::*;
use crate::board::{Board, NOWHERE, Step};

/// Visits each way for a piece to go to `plain` as it is, or to `promoted` by promoting.
#[inline(always)]
pub(crate) fn arrivals<B>(
    (side, kind, from): (usize, u8, u8),
    plain: Bits,
    promoted: Bits,
    visit: &mut impl FnMut(Step) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let plain = plain & STANDS[side][usize::from(kind & 15)];
    let promoted = match kind {
        GOLD.. => 0,
        _ if has(ZONE[side], from) => promoted,
        _ => promoted & ZONE[side],
    };
    for to in Squares(plain | promoted) {
        if has(promoted, to) {
            visit(Step { from, to, kind: kind + PROMOTED })?;
        }
        if has(plain, to) {
            visit(Step { from, to, kind })?;
        }
    }
    ControlFlow::Continue(())
}

impl Board {
    /// Visits every legal check, leaving out drops that are not on `drop_squares`.
    #[inline(always)]
    pub(crate) fn checks<B>(
        &self,
        drop_squares: Bits,
        mut visit: impl FnMut(Step) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (king, own_king, occupied) =
            (self.kings[DEFENDER], self.kings[ATTACKER], self.occupied());
        let (rook, bishop) =
            (attacks(DEFENDER, ROOK, king, occupied), attacks(DEFENDER, BISHOP, king, occupied));
        let lance = rook & open_lines(DEFENDER, king)[2];
        let lines = [0, 0, lance, 0, 0, bishop, rook, 0];
        let checking = |kind: u8| match kind {
            KING => 0,
            _ if kind == LANCE + PROMOTED => steps(DEFENDER, kind, king),
            _ => steps(DEFENDER, kind, king) | lines[usize::from(kind & 7)],
        };

        let checkers = self.checkers(ATTACKER);
        let (drop_targets, targets) = match self.gap(ATTACKER, checkers) {
            _ if checkers == 0 => (!occupied, !self.sides[ATTACKER]),
            _ if several(checkers) => (0, 0),
            gap => (gap, gap | checkers),
        };
        let (uncovering, pinned) = (self.shields(DEFENDER), self.shields(ATTACKER));
        for from in Squares(self.sides[ATTACKER] & (near(king) | self.sliders() | uncovering)) {
            let kind = self.kind(from);
            let uncovers = if has(uncovering, from) { !ray_through(king, from) } else { 0 };
            let mut moves = attacks(ATTACKER, kind, from, occupied);
            if kind == KING {
                let squares = Squares(moves & uncovers & !self.sides[ATTACKER]);
                let safe =
                    squares.filter(|&to| self.attackers(DEFENDER, to, occupied ^ bit(from)) == 0);
                moves = safe.fold(0, |safe, to| safe | bit(to));
            } else {
                moves &=
                    if has(pinned, from) { targets & ray_through(own_king, from) } else { targets };
            }
            let (plain, promoted) =
                (checking(kind) | uncovers, checking(kind | PROMOTED) | uncovers);
            let plain = match kind {
                PAWN | BISHOP | ROOK if self.is_relaxed && has(ZONE[ATTACKER], from) => 0,
                PAWN | BISHOP | ROOK if self.is_relaxed => plain & !ZONE[ATTACKER],
                _ => plain,
            };
            arrivals((ATTACKER, kind, from), moves & plain, moves & promoted, &mut visit)?;
        }

        for kind in [GOLD, SILVER, KNIGHT, LANCE, PAWN, ROOK, BISHOP] {
            if !self.hands[ATTACKER].has(kind) {
                continue;
            }
            let squares =
                checking(kind) & drop_targets & if kind == KNIGHT { ALL } else { drop_squares };
            for to in Squares(squares) {
                let step = Step { from: NOWHERE, to, kind };
                if kind != PAWN
                    || (!self.has_pawn_on_file(ATTACKER, to)
                        && (self.is_relaxed || self.after(ATTACKER, step).has_evasion()))
                {
                    visit(step)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
