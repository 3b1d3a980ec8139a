//! Choosing a move from an opening book.

use rand::seq::IndexedRandom;
use shogi::{Book, BookError, Position};

use crate::{Line, Score};

/// Which of a book's moves may be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BookSettings {
    /// The book is left after this move.
    pub last_move: u32,
    /// A move may score so many centipawns less than the best.
    pub max_loss: u32,
    /// Whether a position that the book lacks is looked up with the sides exchanged.
    pub flips: bool,
}

/// A move of the book and the reply that it expects. Among those that `settings` allow, a move is
/// chosen as often as its count says. A position that has occurred before is left to the search,
/// since the book would only repeat it again.
///
/// # Errors
/// The book's file can no longer be read.
pub fn book_line(
    book: &Book,
    position: &Position,
    settings: BookSettings,
) -> Result<Option<Line>, BookError> {
    if position.is_repeated() || position.move_number() > settings.last_move {
        return Ok(None);
    }
    let mut moves = book.moves(position)?;
    if moves.is_empty() && settings.flips {
        moves = book.flipped_moves(position)?;
    }
    let best_score = moves.iter().map(|entry| entry.score).max().unwrap_or(0);
    moves.retain(|entry| best_score.abs_diff(entry.score) <= settings.max_loss);
    // Moves without a count are equally likely, and are chosen only if no move has one.
    let chosen = moves.choose_weighted(&mut rand::rng(), |entry| (entry.count as f64).max(1e-9));
    Ok(chosen.ok().map(|entry| Line {
        moves: [entry.mv].into_iter().chain(entry.reply).collect(),
        score: Score::of_centipawns(entry.score as f32),
        visits: 0,
        prior: 1.0,
    }))
}
