//! hcpe3, dlshogi's format for games with search results.

use rsshogi::board::{self, HuffmanCodedPos};
use rsshogi::types::AperyMove;

use crate::parse::Placement;
use crate::{Color, Move, Position};

/// The side to move wins with probability `sigmoid(eval / EVAL_SCALE)`.
const EVAL_SCALE: f32 = 756.0;

/// Why bytes are not hcpe3, or a position cannot be stored in it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A position in 32 bytes, without history or move number.
pub type Packed = [u8; 32];

/// One move of a game.
#[derive(Debug, Clone, PartialEq)]
pub struct Turn {
    /// The move played.
    pub played: Move,
    /// The chance that the side to move wins.
    pub winrate: f32,
    /// Moves with their visits. Empty where the position has no label.
    pub candidates: Vec<(Move, u16)>,
}

/// How a game ended. The values are flags of the result's byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// In a way that has no flag, such as mate or perpetual check.
    Other = 0,
    /// Drawn by repetition.
    Repetition = 4,
    /// Won by declaring.
    Declaration = 8,
    /// Drawn at the limit on moves.
    MoveLimit = 16,
}

/// One game.
#[derive(Debug, Clone, PartialEq)]
pub struct Game {
    /// The first position.
    pub start: Packed,
    /// The moves. Reading does not check that they are legal.
    pub turns: Vec<Turn>,
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// How it ended.
    pub ending: Ending,
}

/// Packs a position.
///
/// # Errors
/// The format needs both kings.
pub fn pack(position: &Position) -> Result<Packed, Error> {
    let packed = position.inner.try_to_huffman_coded_pos();
    packed.map(|packed| packed.data).map_err(|error| Error(error.to_string()))
}

/// Unpacks a position.
///
/// # Errors
/// The bytes encode no valid position.
pub fn unpack(packed: &Packed) -> Result<Position, Error> {
    let mut inner = board::Position::empty();
    inner
        .set_huffman_coded_pos(&HuffmanCodedPos { data: *packed }, 1)
        .map_err(|error| Error(format!("bad packed position: {error}")))?;
    Position::validated(inner, 1, Placement::Strict).map_err(|error| Error(error.to_string()))
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Error> {
    let (head, rest) =
        bytes.split_first_chunk().ok_or_else(|| Error("it ends inside a game".into()))?;
    *bytes = rest;
    Ok(*head)
}

fn take_u16(bytes: &mut &[u8]) -> Result<u16, Error> {
    take(bytes).map(u16::from_le_bytes)
}

fn take_move(bytes: &mut &[u8]) -> Result<Move, Error> {
    take_u16(bytes).map(|raw| AperyMove::from_raw(raw).to_move())
}

impl Game {
    /// Reads the game at the front of `bytes`, and advances past it.
    ///
    /// # Errors
    /// The bytes end too soon.
    pub fn read(bytes: &mut &[u8]) -> Result<Self, Error> {
        let start = take(bytes)?;
        let length = take_u16(bytes)?;
        let [result, _] = take(bytes)?;
        let turns = (0..length).map(|_| {
            let played = take_move(bytes)?;
            let eval = f32::from(i16::from_le_bytes(take(bytes)?));
            let candidates =
                (0..take_u16(bytes)?).map(|_| Ok((take_move(bytes)?, take_u16(bytes)?)));
            let winrate = 1.0 / (1.0 + (-eval / EVAL_SCALE).exp());
            Ok(Turn { played, winrate, candidates: candidates.collect::<Result<_, _>>()? })
        });
        let winner = match result & 3 {
            1 => Some(Color::Black),
            2 => Some(Color::White),
            _ => None,
        };
        let ending = [Ending::Repetition, Ending::Declaration, Ending::MoveLimit]
            .into_iter()
            .find(|&ending| result & ending as u8 != 0)
            .unwrap_or(Ending::Other);
        Ok(Self { start, turns: turns.collect::<Result<_, _>>()?, winner, ending })
    }

    /// The game's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let result =
            self.winner.map_or(0, |color| color.to_index() as u16 + 1) | self.ending as u16;
        let mut words = vec![self.turns.len() as u16, result];
        for turn in &self.turns {
            let eval = EVAL_SCALE * (turn.winrate / (1.0 - turn.winrate)).ln();
            let eval = eval.clamp(-30_000.0, 30_000.0).round() as i16;
            words.extend([turn.played.to_apery().raw(), eval as u16, turn.candidates.len() as u16]);
            words.extend(
                turn.candidates.iter().flat_map(|&(mv, visits)| [mv.to_apery().raw(), visits]),
            );
        }
        self.start.into_iter().chain(words.into_iter().flat_map(u16::to_le_bytes)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_round_trip_and_cut_ones_are_refused() {
        let handicap = "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
        for position in crate::random_positions(2).take(300).chain(Position::parse(handicap)) {
            let moves = position.legal_moves();
            let turn = Turn {
                played: moves[0],
                winrate: 0.5,
                candidates: moves.iter().copied().zip(1..).collect(),
            };
            let game = Game {
                start: pack(&position).unwrap(),
                turns: vec![turn],
                winner: Some(position.turn()),
                ending: Ending::Declaration,
            };
            let bytes = game.to_bytes();
            assert_eq!(Game::read(&mut &bytes[..]).unwrap(), game);
            assert_eq!(unpack(&game.start).unwrap().key(), position.key());
            assert!(Game::read(&mut &bytes[..bytes.len() - 1]).is_err());
        }
    }
}
