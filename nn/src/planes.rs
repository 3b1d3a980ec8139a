//! The network's inputs. The first two are dlshogi's, exactly.

use shogi::{Bitboard, Color, HAND_KINDS, PieceType, Position, Square};

use crate::{SQUARES, extra_planes};

const SIDE_PLANES: usize = 31;
pub(crate) const BOARD_PLANES: usize = 2 * SIDE_PLANES;
pub(crate) const EXTRA_PLANES: usize = 2 * extra_planes::PER_SIDE;
/// The planes that vary by square: `input1`, then `input3`.
pub(crate) const SPATIAL_PLANES: usize = BOARD_PLANES + EXTRA_PLANES;
/// `input2` with the entering-king planes, and without.
pub(crate) const FLAGS: usize = 119;
pub(crate) const BASIC_FLAGS: usize = 57;
const HAND_PLANES: [u32; 7] = [8, 4, 4, 4, 4, 2, 2];

/// One of the network's input tensors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// `input1`: pieces and attacks, 62 planes.
    Board,
    /// `input2`: hands, check and entering king; 57 or 119 planes, each all 0 or all 1.
    Flags,
    /// `input3`: checks, escapes, pins and loose pieces; 20 planes of our own.
    Extra,
}

impl Input {
    pub(crate) const ALL: [Self; 3] = [Self::Board, Self::Flags, Self::Extra];

    pub(crate) fn name(self) -> &'static str {
        ["input1", "input2", "input3"][self as usize]
    }
}

/// The planes of one position, as bits.
#[derive(Clone)]
pub struct Planes {
    /// In board coordinates; [`Planes::squares`] turns them to the mover's view.
    spatial: [Bitboard; SPATIAL_PLANES],
    flags: u128,
    rotated: bool,
}

/// One side's share of `input1`: pieces by kind, attacks by kind, and attack counts.
pub(crate) struct Side(pub [Bitboard; SIDE_PLANES]);

impl Side {
    fn new(position: &Position, color: Color) -> Self {
        let mut planes = [Bitboard::EMPTY; SIDE_PLANES];
        let occupied = position.occupied();
        for square in position.occupied_by(color).iter() {
            let piece = position.piece_on(square).expect("an occupied square");
            let kind = piece.piece_type().to_index() - 1;
            let attacks = shogi::attacks(piece, square, occupied);
            planes[kind].set(square);
            planes[14 + kind] |= attacks;
            let (again, third_time) = (planes[28] & attacks, planes[29] & attacks);
            planes[30] |= third_time;
            planes[29] |= again;
            planes[28] |= attacks;
        }
        Self(planes)
    }
}

fn hand_flags(position: &Position, color: Color) -> u128 {
    let groups = HAND_KINDS.into_iter().zip(HAND_PLANES).rev();
    groups.fold(0, |flags, (kind, planes)| {
        flags << planes | ((1 << position.in_hand(color, kind).min(planes)) - 1)
    })
}

/// Counts past the ends of a group set no plane at all, as in dlshogi.
fn entering_flags(position: &Position, color: Color) -> u128 {
    let (pieces, points) = position.entering_count(color);
    let target: u32 = if color == Color::Black { 28 } else { 27 };
    let mut flags = u128::from(position.king_has_entered(color));
    if (1..=10).contains(&pieces) {
        flags |= 1 << (11 - pieces);
    }
    if let Some(missing @ 0..=19) = target.checked_sub(points) {
        flags |= 1 << (11 + missing);
    }
    flags
}

impl Planes {
    /// Encodes `position` from the side to move's point of view.
    pub fn new(position: &Position) -> Self {
        let (us, them) = (position.turn(), !position.turn());
        let (ours, theirs) = (Side::new(position, us), Side::new(position, them));
        let mut spatial = [Bitboard::EMPTY; SPATIAL_PLANES];
        let (board, extra) = spatial.split_at_mut(BOARD_PLANES);
        board[..SIDE_PLANES].copy_from_slice(&ours.0);
        board[SIDE_PLANES..].copy_from_slice(&theirs.0);
        extra[..extra_planes::PER_SIDE]
            .copy_from_slice(&extra_planes::of(position, us, &ours, &theirs));
        extra[extra_planes::PER_SIDE..]
            .copy_from_slice(&extra_planes::of(position, them, &theirs, &ours));
        let flags = hand_flags(position, us)
            | hand_flags(position, them) << 28
            | u128::from(position.in_check()) << 56
            | entering_flags(position, us) << 57
            | entering_flags(position, them) << 88;
        Self { spatial, flags, rotated: us == Color::White }
    }

    /// The squares set in a spatial plane, as the side to move sees them.
    #[inline(always)]
    pub(crate) fn squares(&self, plane: usize) -> impl Iterator<Item = usize> {
        let squares = self.spatial[plane].iter().map(|square| square.to_index());
        squares.map(|square| if self.rotated { SQUARES - 1 - square } else { square })
    }

    /// A square's index as the side to move sees it.
    pub(crate) fn seen(&self, square: Square) -> usize {
        if self.rotated { square.flip() } else { square }.to_index()
    }

    /// The planes of `input2` that count one kind in one hand.
    pub(crate) fn hand_planes(&self, color: Color, kind: PieceType) -> std::ops::Range<usize> {
        let index = HAND_KINDS.iter().position(|&known| known == kind).expect("a kind in hand");
        let side = if (color == Color::White) == self.rotated { 0 } else { 28 };
        let start = side + HAND_PLANES[..index].iter().sum::<u32>() as usize;
        start..start + HAND_PLANES[index] as usize
    }

    /// The planes of `input2` that are set.
    #[inline(always)]
    pub(crate) fn flags(&self) -> impl Iterator<Item = usize> {
        let rest = |bits: u128| Some(bits).filter(|&bits| bits != 0);
        std::iter::successors(rest(self.flags), move |bits| rest(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as usize)
    }

    /// Sets the ones of `input` in a zeroed `[plane][file][rank]` tensor. For [`Input::Flags`],
    /// the tensor's length chooses 57 or 119 planes.
    ///
    /// # Panics
    /// If the tensor is too short.
    pub fn write(&self, input: Input, tensor: &mut [f32]) {
        let planes = match input {
            Input::Board => 0..BOARD_PLANES,
            Input::Extra => BOARD_PLANES..SPATIAL_PLANES,
            Input::Flags => {
                let count = tensor.len() / SQUARES;
                for flag in self.flags().take_while(|&flag| flag < count) {
                    tensor[flag * SQUARES..][..SQUARES].fill(1.0);
                }
                return;
            }
        };
        for (index, plane) in planes.enumerate() {
            self.squares(plane).for_each(|square| tensor[index * SQUARES + square] = 1.0);
        }
    }
}
