//! Choosing a move from an opening book.

use rand::seq::IndexedRandom;
use shogi::{Book, BookError, Position};

use crate::{Line, Score};

/// The book's best move and the reply that it expects. Among equal scores, a move is chosen as
/// often as its count says. A position that has occurred before is left to the search, since
/// the book would only repeat it again.
///
/// # Errors
/// The book's file can no longer be read.
pub fn book_line(book: &Book, position: &Position) -> Result<Option<Line>, BookError> {
    if position.is_repeated() {
        return Ok(None);
    }
    let mut moves = book.moves(position)?;
    let best_score = moves.iter().map(|entry| entry.score).max();
    moves.retain(|entry| Some(entry.score) == best_score);
    // Moves without a count are equally likely, and are chosen only if no move has one.
    let chosen = moves.choose_weighted(&mut rand::rng(), |entry| (entry.count as f64).max(1e-9));
    Ok(chosen.ok().map(|entry| Line {
        moves: [entry.mv].into_iter().chain(entry.reply).collect(),
        score: Score::of_centipawns(entry.score as f32),
        visits: 0,
        prior: 1.0,
    }))
}
