//! Quoting lines of play inside a sentence.

use shogi::{Move, Position};

use crate::Text;
use crate::language::{EN, JA};

/// A mate up to this long is quoted whole.
const MAX_WHOLE_MATE_PLIES: usize = 5;
/// Of a longer one, so much is quoted.
const QUOTED_PLIES: usize = 3;

/// All of `moves`.
pub(crate) fn moves(position: &Position, moves: &[Move]) -> Text {
    Text::each(|language| language.line(position, moves))
}

/// "mate in 1 (G*52)" and ▲５二金までの1手詰; or "mate in 11 (… ...)" and …以下の11手詰.
pub(crate) fn mate(position: &Position, line: &[Move]) -> Text {
    let plies = line.len();
    if plies <= MAX_WHOLE_MATE_PLIES {
        return Text::new(
            format!("mate in {plies} ({})", EN.line(position, line)),
            format!("{}までの{plies}手詰", JA.line(position, line)),
        );
    }
    let shown = moves(position, &line[..QUOTED_PLIES]);
    Text::new(
        format!("mate in {plies} ({} ...)", shown.english),
        format!("{}以下の{plies}手詰", shown.japanese),
    )
}
