//! The material that one side wins along a line, and its words.

use shogi::{Color, Move, PieceType, Position};

use super::material::{MIN_NOTABLE, exchange_gain, worth};
use crate::language::{EN, JA};

/// A gain that is further off than this is too uncertain to name.
const MAX_PLIES: usize = 7;
/// A gain counts only if it is still there so much later.
const PLIES_KEPT: usize = 4;

/// Material that one side wins along a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct MaterialGain {
    /// The length of the line up to the last capture that counts.
    pub(crate) plies: usize,
    /// Most valuable first, without pawns and like-for-like trades. Never empty.
    pub(crate) won: Vec<PieceType>,
    /// What was paid for it, listed in the same way.
    pub(crate) given: Vec<PieceType>,
    /// In pawns.
    pub(crate) net: i32,
}

/// The material after one move of a line, for the side that is to win some.
struct Ply {
    captured: Option<PieceType>,
    is_winners_move: bool,
    balance: i32,
    /// The balance once the exchange on the move's square is played out.
    settled_balance: i32,
}

fn follow(position: &Position, line: &[Move], winner: Color) -> Vec<Ply> {
    let mut position = position.clone();
    let mut balance = 0;
    let mut plies = Vec::new();
    for &mv in line.iter().take(MAX_PLIES + PLIES_KEPT) {
        let is_winners_move = position.turn() == winner;
        let sign = if is_winners_move { 1 } else { -1 };
        let captured = position.captured_by(mv);
        position.play(mv);
        balance += sign * captured.map_or(0, worth);
        let taken_back = if captured.is_some() {
            exchange_gain(&position, mv.to_sq(), position.turn())
        } else {
            0
        };
        let settled_balance = balance - sign * taken_back;
        plies.push(Ply { captured, is_winners_move, balance, settled_balance });
    }
    plies
}

impl MaterialGain {
    /// What `winner` gains early in `line`, and keeps.
    pub(crate) fn along(position: &Position, line: &[Move], winner: Color) -> Option<Self> {
        let plies = follow(position, line, winner);
        let last = (0..plies.len().min(MAX_PLIES)).find(|&index| {
            let ply = &plies[index];
            let later = &plies[(index + PLIES_KEPT).min(plies.len() - 1)];
            let ends_the_captures = ply.captured.is_some()
                && plies.get(index + 1).is_none_or(|next| next.captured.is_none());
            let least = ply.balance.min(ply.settled_balance).min(later.settled_balance);
            ends_the_captures && least >= MIN_NOTABLE
        })?;
        let mut won: Vec<PieceType> = Vec::new();
        let mut given: Vec<PieceType> = Vec::new();
        for ply in &plies[..=last] {
            let Some(kind) = ply.captured.filter(|kind| kind.demote() != PieceType::PAWN) else {
                continue;
            };
            let (own, other) =
                if ply.is_winners_move { (&mut won, &mut given) } else { (&mut given, &mut won) };
            match other.iter().position(|traded| traded.demote() == kind.demote()) {
                Some(index) => _ = other.remove(index),
                None => own.push(kind),
            }
        }
        won.sort_by_key(|&kind| -worth(kind));
        given.sort_by_key(|&kind| -worth(kind));
        (!won.is_empty()).then_some(Self { plies: last + 1, won, given, net: plies[last].balance })
    }

    /// "a bishop for a knight".
    pub(crate) fn in_english(&self) -> String {
        let won = pieces_in_english(&self.won, "a");
        if self.given.is_empty() {
            won
        } else {
            format!("{won} for {}", pieces_in_english(&self.given, "a"))
        }
    }

    /// 銀得, or 駒得 where it takes more than a word. `outcome` is 得 or 損.
    pub(crate) fn in_japanese(&self, outcome: char) -> String {
        let name = |kind: &PieceType| JA.piece(kind.demote());
        match (&self.won[..], &self.given[..]) {
            ([won], []) => format!("{}{outcome}", name(won)),
            ([won], [given]) => format!("駒{outcome}（{}と{}の交換）", name(won), name(given)),
            _ => format!("駒{outcome}"),
        }
    }
}

/// "a rook and a gold", with `article` for "a".
pub(crate) fn pieces_in_english(kinds: &[PieceType], article: &str) -> String {
    if let [first, second] = kinds
        && first == second
    {
        return format!("two {}s", EN.piece(*first));
    }
    let names: Vec<_> = kinds.iter().map(|&kind| format!("{article} {}", EN.piece(kind))).collect();
    names.join(" and ")
}

/// 飛車と金.
pub(crate) fn pieces_in_japanese(kinds: &[PieceType]) -> String {
    kinds.iter().map(|&kind| JA.piece(kind)).collect::<Vec<_>>().join("と")
}

#[test]
fn a_trade_is_no_gain() {
    let position = Position::parse("startpos moves 7g7f 3c3d").unwrap();
    let won = |moves: &str| {
        let line: Vec<Move> = moves.split(' ').map(|mv| Move::from_usi(mv).unwrap()).collect();
        MaterialGain::along(&position, &line, Color::Black).map(|gain| (gain.won, gain.plies))
    };
    assert_eq!(won("8h2b+ 3a2b 7i8h"), None);
    assert_eq!(won("8h2b+"), None, "the recapture is seen although the line stops");
    assert_eq!(won("8h2b+ 1c1d 2b1a 1d1e"), Some((vec![PieceType::BISHOP, PieceType::LANCE], 3)));
}
