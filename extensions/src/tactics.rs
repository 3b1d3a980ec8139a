//! Material: exchanges, forks, pins, and what a line wins.

use shogi::{Bitboard, Color, Move, PieceType, Position, Square, attacks};

/// A lance. Less is not worth a sentence.
pub(crate) const NOTABLE: i32 = 3;
/// Gains further off than this many plies are too uncertain to name.
const HORIZON: usize = 7;

/// In pawns.
pub(crate) fn worth(kind: PieceType) -> i32 {
    [1, 3, 4, 5, 8, 10, 6, 100, 2, 4, 5, 6, 10, 12][kind.to_index() - 1]
}

/// Where `mv` comes from, unless it is a drop.
pub(crate) fn origin(mv: Move) -> Option<Square> {
    (!mv.is_drop()).then(|| mv.from_sq())
}

/// The pieces of `color` among `occupied` that attack `target`.
pub(crate) fn attackers(
    position: &Position,
    target: Square,
    color: Color,
    occupied: Bitboard,
) -> impl Iterator<Item = (Square, PieceType)> {
    let own = (position.occupied_by(color) & occupied).iter();
    own.filter_map(move |from| {
        let piece = position.piece_on(from)?;
        attacks(piece, from, occupied).test(target).then_some((from, piece.piece_type()))
    })
}

/// What `color` gains by starting an exchange on `target`, cheapest piece first; 0 if it had better not.
/// Pins are not considered.
pub(crate) fn exchange(position: &Position, target: Square, color: Color) -> i32 {
    fn gain(
        position: &Position,
        target: Square,
        color: Color,
        mut occupied: Bitboard,
        prize: i32,
    ) -> i32 {
        let cheapest =
            attackers(position, target, color, occupied).min_by_key(|(_, kind)| worth(*kind));
        let Some((from, kind)) = cheapest else { return 0 };
        occupied.clear(from);
        (prize - gain(position, target, !color, occupied, worth(kind))).max(0)
    }
    let prize = position.piece_on(target).filter(|piece| piece.color() != color);
    prize.map_or(0, |piece| {
        gain(position, target, color, position.occupied(), worth(piece.piece_type()))
    })
}

/// What the legal move `mv` captures, less what the exchange that follows costs.
pub(crate) fn immediate_gain(position: &Position, mv: Move) -> i32 {
    position.captured_by(mv).map_or(0, worth)
        - exchange(&position.after(mv), mv.to_sq(), !position.turn())
}

/// Whether `mv` captures the piece that has just captured.
pub(crate) fn is_recapture(position: &Position, mv: Move) -> bool {
    position.last_move().filter(|last| last.to_sq() == mv.to_sq()).is_some_and(|last| {
        let mut before = position.clone();
        before.undo();
        before.captured_by(last).is_some()
    })
}

/// Material that one side wins along a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Haul {
    /// The plies until it is won.
    pub(crate) plies: usize,
    /// Most valuable first, without like-for-like trades and pawns.
    pub(crate) won: Vec<PieceType>,
    pub(crate) given: Vec<PieceType>,
    pub(crate) net: i32,
}

/// What `winner` gains early in `line` and still has four plies later.
pub(crate) fn haul(position: &Position, line: &[Move], winner: Color) -> Option<Haul> {
    let mut position = position.clone();
    // After each ply: the capture, and the balance once the exchange on that square is played out.
    let (mut captures, mut settled, mut net) = (Vec::new(), Vec::new(), 0);
    for &mv in line.iter().take(HORIZON + 4) {
        let (sign, captured) =
            (if position.turn() == winner { 1 } else { -1 }, position.captured_by(mv));
        position.play(mv);
        net += sign * captured.map_or(0, worth);
        captures.push(captured.map(|kind| (sign, kind)));
        settled.push((
            net,
            net - sign * captured.map_or(0, |_| exchange(&position, mv.to_sq(), position.turn())),
        ));
    }
    let last = (0..captures.len().min(HORIZON)).find(|&ply| {
        let later = settled[(ply + 4).min(settled.len() - 1)].1;
        let is_quiet = captures[ply].is_some() && captures.get(ply + 1).is_none_or(Option::is_none);
        is_quiet && settled[ply].0.min(settled[ply].1).min(later) >= NOTABLE
    })?;
    let (mut won, mut given) = (Vec::<PieceType>::new(), Vec::<PieceType>::new());
    for &(sign, kind) in
        captures[..=last].iter().flatten().filter(|(_, kind)| kind.demote() != PieceType::PAWN)
    {
        let (own, other) = if sign > 0 { (&mut won, &mut given) } else { (&mut given, &mut won) };
        match other.iter().position(|traded| traded.demote() == kind.demote()) {
            Some(index) => _ = other.remove(index),
            None => own.push(kind),
        }
    }
    [&mut won, &mut given].into_iter().for_each(|kinds| kinds.sort_by_key(|&kind| -worth(kind)));
    (!won.is_empty()).then_some(Haul { plies: last + 1, won, given, net: settled[last].0 })
}

/// The two best targets of the piece that `mv` has just brought to bear, if it is safe itself.
pub(crate) fn fork(after: &Position, mv: Move) -> Option<[PieceType; 2]> {
    let (at, victim) = (mv.to_sq(), after.turn());
    let piece = after.piece_on(at).filter(|_| exchange(after, at, victim) == 0)?;
    let reached = attacks(piece, at, after.occupied()) & after.occupied_by(victim);
    let threatened = reached.iter().filter_map(|target| {
        let kind = after.piece_on(target)?.piece_type();
        let cheaper = worth(kind) > worth(piece.piece_type());
        (cheaper || exchange(after, target, !victim) >= NOTABLE).then_some(kind)
    });
    let mut targets: Vec<PieceType> = threatened.filter(|&kind| worth(kind) >= NOTABLE).collect();
    targets.sort_by_key(|&kind| -worth(kind));
    targets.first_chunk().copied()
}

/// The piece that `mv` has just pinned to its king, if the pinning piece is safe.
pub(crate) fn pin(after: &Position, mv: Move) -> Option<PieceType> {
    let (at, victim) = (mv.to_sq(), after.turn());
    let (piece, king) = (after.piece_on(at)?, after.king(victim)?);
    let shields = after.king_shields(victim)
        & after.occupied_by(victim)
        & attacks(piece, at, after.occupied());
    let pinned = shields.iter().find(|&shield| {
        let mut occupied = after.occupied();
        occupied.clear(shield);
        attacks(piece, at, occupied).test(king)
    })?;
    let kind = after.piece_on(pinned)?.piece_type();
    (worth(kind) >= NOTABLE && exchange(after, at, victim) == 0).then_some(kind)
}

#[cfg(test)]
mod tests {
    use super::*;
    use PieceType as P;

    fn line(text: &str) -> Vec<Move> {
        text.split(' ').map(|mv| Move::from_usi(mv).unwrap()).collect()
    }

    #[test]
    fn a_trade_is_no_haul() {
        let position = Position::parse("startpos moves 7g7f 3c3d").unwrap();
        let won =
            |moves| haul(&position, &line(moves), Color::Black).map(|haul| (haul.won, haul.plies));
        assert_eq!(won("8h2b+ 3a2b 7i8h"), None);
        assert_eq!(won("8h2b+"), None, "the recapture is seen although the line stops");
        assert_eq!(won("8h2b+ 1c1d 2b1a 1d1e"), Some((vec![P::BISHOP, P::LANCE], 3)));
    }

    #[test]
    fn forks_and_pins_need_a_safe_piece() {
        let play =
            |sfen: &str, mv| (Position::parse(sfen).unwrap().after(line(mv)[0]), line(mv)[0]);
        let (after, mv) = play("8k/1r7/9/9/9/9/9/9/K8 b B 1", "B*5e");
        assert_eq!(fork(&after, mv), Some([P::KING, P::ROOK]));
        let (after, mv) = play("8k/1r7/9/4p4/9/9/9/9/K8 b B 1", "B*5e");
        assert_eq!(fork(&after, mv), None);
        let (after, mv) = play("8k/7g1/9/9/9/9/9/9/K8 b B 1", "B*5e");
        assert_eq!(pin(&after, mv), Some(P::GOLD));
    }
}
