//! One game in SFEN and USI text.

use super::builder::Builder;
use super::intent::Intent;
use crate::Position;
use crate::parse::{plain_usi, usi_move};
use crate::text::excerpt;

/// The words that may follow the last move, each with KIF's word for it.
const CLOSING_WORDS: [(&str, &str); 6] = [
    ("resign", "投了"),
    ("win", "入玉勝ち"),
    ("rep_draw", "千日手"),
    ("draw", "持将棋"),
    ("timeout", "切れ負け"),
    ("break", "中断"),
];

pub(super) fn first_word(plain: &str) -> &str {
    plain.split(' ').next().unwrap_or("")
}

fn is_board(word: &str) -> bool {
    word.is_ascii() && word.matches('/').count() == 8
}

/// Whether a line starts as USI text does.
pub(super) fn recognises(line: &str) -> bool {
    let plain = plain_usi(line);
    let mut words = plain.split(' ').skip_while(|&word| word == "moves");
    words.next().is_some_and(|first| {
        matches!(first, "position" | "startpos" | "sfen")
            || is_board(first)
            || usi_move(first).is_some()
    })
}

/// Whether a line has a move or a board anywhere, so that it is no title.
pub(super) fn mentions_moves(line: &str) -> bool {
    let is_usi_word = |word: &str| word == "startpos" || is_board(word) || usi_move(word).is_some();
    plain_usi(line).split([' ', '"']).any(is_usi_word)
}

/// Adds the moves, passes and closing word in `words`, which stand on `line` of the file.
pub(super) fn play_words(builder: &mut Builder, words: &str, line: usize) -> Result<(), String> {
    for word in words.split_whitespace().filter(|&word| word != "moves") {
        if matches!(word, "pass" | "null" | "0000") {
            builder.pass()?;
        } else if let Some((_, closing)) = CLOSING_WORDS.iter().find(|(usi, _)| *usi == word) {
            builder.word(closing)?;
        } else {
            let unknown = || format!("`{}` is not a move in USI notation", excerpt(word));
            if builder.last_word().is_some() {
                return Err(format!("`{}` comes after the end of the game", excerpt(word)));
            }
            builder.play(&Intent::of_usi(usi_move(word).ok_or_else(unknown)?), word, line)?;
        }
    }
    Ok(())
}

/// Reads a start position and its moves. More moves may follow on later lines.
pub(super) fn start_game(text: &str, line: usize) -> Result<Builder, String> {
    let plain = plain_usi(text);
    let words: Vec<&str> = plain.split_whitespace().collect();
    let is_start = |word: &&&str| **word != "moves" && usi_move(word).is_none();
    let (start, moves) = words.split_at(words.iter().take_while(is_start).count());
    let start = Position::parse(&(start.join(" ") + if moves.is_empty() { "" } else { " moves" }));
    let mut builder = Builder::new(start.map_err(|error| error.to_string())?);
    play_words(&mut builder, &moves.join(" "), line)?;
    Ok(builder)
}

/// Whether plain USI text starts with what can only follow a start position.
pub(super) fn starts_with_moves(plain: &str) -> bool {
    let first = first_word(plain);
    matches!(first, "moves" | "pass")
        || usi_move(first).is_some()
        || CLOSING_WORDS.iter().any(|(usi, _)| *usi == first)
}
