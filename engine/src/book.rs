//! Choosing a move from an opening book.

use shogi::{Book, BookError, Position};

use crate::{Line, Score};

/// The book's best move and the reply that it expects. Among equal scores, a move is chosen as
/// often as its count says. A position that has occurred before is left to the search, since
/// the book would only repeat it again.
///
/// # Errors
/// The book's file can no longer be read.
pub fn book_line(book: &Book, position: &Position) -> Result<Option<Line>, BookError> {
    let mut moves = if position.is_repeated() { Vec::new() } else { book.moves(position)? };
    let best = moves.iter().map(|entry| entry.score).max();
    moves.retain(|entry| Some(entry.score) == best);
    // The least of exponential waiting times falls to each move in proportion to its rate.
    let waits = moves
        .into_iter()
        .map(|entry| (-fastrand::f64().ln() / (entry.count as f64).max(1e-9), entry));
    Ok(waits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entry)| Line {
        moves: [entry.mv].into_iter().chain(entry.reply).collect(),
        score: Score::of_centipawns(entry.score as f32),
        visits: 0,
        prior: 1.0,
    }))
}
