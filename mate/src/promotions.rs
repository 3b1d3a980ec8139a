//! Where a moving piece may promote, and where it must.

use std::ops::ControlFlow;

use crate::bits::*;
use crate::board::{BoardMove, PlacedPiece};

/// Visits a piece's moves to the squares in `plain` without promoting, and to those in `promoted`
/// with promotion, as far as the rules of promotion allow them.
#[inline(always)]
pub(crate) fn visit_promotion_choices<B>(
    PlacedPiece { side, kind, square: from }: PlacedPiece,
    plain: Bits,
    promoted: Bits,
    visit: &mut impl FnMut(BoardMove) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let plain = plain & UNPROMOTED_SQUARES[side][usize::from(kind & 15)];
    let promoted = match kind {
        GOLD.. => 0,
        _ if has(PROMOTION_ZONE[side], from) => promoted,
        _ => promoted & PROMOTION_ZONE[side],
    };
    for to in Squares(plain | promoted) {
        if has(promoted, to) {
            visit(BoardMove { from, to, kind: kind + PROMOTED })?;
        }
        if has(plain, to) {
            visit(BoardMove { from, to, kind })?;
        }
    }
    ControlFlow::Continue(())
}
