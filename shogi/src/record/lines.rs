//! Files with a game a line: SFEN and USI text, and JSON lines.

use super::builder::Builder;
use super::file::Warnings;
use super::intent::Intent;
use super::{Games, Record, RecordError, json_lines};
use crate::Position;
use crate::parse::{plain_usi, usi_move};
use crate::text::excerpt;

/// The words that may follow the last move, and KIF's for them.
const CLOSING_WORDS: [(&str, &str); 6] = [
    ("resign", "投了"),
    ("win", "入玉勝ち"),
    ("rep_draw", "千日手"),
    ("draw", "持将棋"),
    ("timeout", "切れ負け"),
    ("break", "中断"),
];

fn first_word(plain: &str) -> &str {
    plain.split(' ').next().unwrap_or("")
}

fn is_board(word: &str) -> bool {
    word.is_ascii() && word.matches('/').count() == 8
}

/// Whether a line starts as USI text does.
pub(super) fn is_usi(line: &str) -> bool {
    let plain = plain_usi(line);
    let mut words = plain.split(' ').skip_while(|&word| word == "moves");
    words.next().is_some_and(|first| {
        matches!(first, "position" | "startpos" | "sfen")
            || is_board(first)
            || usi_move(first).is_some()
    })
}

/// Whether a line has a move or a board anywhere, so that it is no title.
pub(super) fn mentions_usi(line: &str) -> bool {
    let is_telling = |word: &str| word == "startpos" || is_board(word) || usi_move(word).is_some();
    plain_usi(line).split([' ', '"']).any(is_telling)
}

fn play_words(builder: &mut Builder, words: &str, line: usize) -> Result<(), String> {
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

pub(super) fn usi_game(text: &str, line: usize) -> Result<Builder, String> {
    let plain = plain_usi(text);
    let words: Vec<&str> = plain.split_whitespace().collect();
    let is_start = |word: &&&str| **word != "moves" && usi_move(word).is_none();
    let (start, moves) = words.split_at(words.iter().take_while(is_start).count());
    let start = Position::parse(&(start.join(" ") + if moves.is_empty() { "" } else { " moves" }));
    let mut builder = Builder::new(start.map_err(|error| error.to_string())?);
    play_words(&mut builder, &moves.join(" "), line)?;
    Ok(builder)
}

/// Whether every move in `words` is legal, one after the other, from `position`.
fn are_legal(mut position: Position, words: &str) -> bool {
    let mut moves = words.split(' ').filter(|word| usi_move(word).is_some());
    moves.all(|word| position.play_usi(word).is_ok())
}

/// A game in USI text, which a mail or an editor may have wrapped.
struct Game {
    read: Result<Builder, RecordError>,
    /// It is one line of moves, as in a file where every line is a game from the start position.
    is_bare: bool,
}

impl Game {
    /// Whether a line of moves with no start position is more of this game, and not a new one.
    fn goes_on_with(&self, words: &str) -> Result<bool, String> {
        let Ok(builder) = &self.read else { return Ok(!self.is_bare) };
        let could_start =
            usi_move(first_word(words)).is_some() && are_legal(Position::start(), words);
        if !could_start {
            return Ok(builder.last_word().is_none());
        }
        let could_go_on = builder.position().is_some_and(|position| {
            Position::of_diagram(&position.sfen()).is_ok_and(|it| are_legal(it, words))
        });
        if could_go_on && self.is_bare {
            return Err("these moves could be a new game or more of the one above: \
                        start each game with `startpos moves`"
                .into());
        }
        Ok(could_go_on)
    }
}

/// Whether plain USI text starts with what can only follow a start position.
fn starts_with_moves(plain: &str) -> bool {
    let first = first_word(plain);
    matches!(first, "moves" | "pass")
        || usi_move(first).is_some()
        || CLOSING_WORDS.iter().any(|(usi, _)| *usi == first)
}

pub(super) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>, games: &mut Games) {
    let is_comment = |line: &str| ["#", "//", "```"].iter().any(|start| line.starts_with(start));
    let mut lines = lines.filter(|(_, line)| !is_comment(line)).peekable();
    let is_title = |line| !json_lines::is_json(line) && !is_usi(line) && !mentions_usi(line);
    let mut titles = Warnings::default();
    while let Some((line, title)) = lines.next_if(|(_, line)| is_title(line)) {
        titles.pass_over(line, title);
    }
    while let Some((first, text)) = lines.next() {
        let at = |line| move |cause| RecordError { line, cause };
        let mut unclear = None;
        let read = if json_lines::is_json(text) {
            json_lines::read(text, first).map_err(at(first))
        } else {
            let is_bare = usi_move(first_word(&plain_usi(text))).is_some();
            let mut game = Game { read: usi_game(text, first).map_err(at(first)), is_bare };
            while let Some(&(line, next)) = lines.peek() {
                let words = plain_usi(next);
                let is_second_list = first_word(&words) == "moves"
                    && game.read.as_ref().is_ok_and(|builder| builder.length() > 0);
                if !starts_with_moves(&words) || is_second_list {
                    break;
                }
                match game.goes_on_with(&words) {
                    Ok(true) => game.is_bare = false,
                    Ok(false) => break,
                    Err(cause) => unclear = Some(at(line)(cause)),
                }
                lines.next();
                if unclear.is_some() {
                    break;
                }
                game.read = game.read.and_then(|mut builder| {
                    play_words(&mut builder, &words, line).map_err(at(line)).map(|()| builder)
                });
            }
            game.read.map(|builder| builder.record)
        };
        let with_titles = |mut record: Record| {
            record.warnings.0.splice(..0, std::mem::take(&mut titles).0);
            record
        };
        if !games.push(first, unclear.map_or(read, Err).map(with_titles)) {
            return;
        }
    }
}
