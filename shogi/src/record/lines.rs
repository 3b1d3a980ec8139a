//! Files with a game a line: SFEN and USI text, and JSON lines.

use std::iter::Peekable;

use super::builder::Builder;
use super::error::{RecordError, Warnings};
use super::games::Games;
use super::tree::Record;
use super::{json_lines, usi};
use crate::Position;
use crate::parse::{plain_usi, usi_move};

/// Whether every move in `words` is legal, one after the other, from `position`.
fn are_legal(mut position: Position, words: &str) -> bool {
    let mut moves = words.split(' ').filter(|word| usi_move(word).is_some());
    moves.all(|word| position.play_usi(word).is_ok())
}

/// What a line of moves with no start position is to the game above it.
enum Sequel {
    SameGame,
    NewGame,
    Ambiguous,
}

/// Decides whether the moves in `words` continue `game`. `is_bare` means that the game is one line
/// of moves with no start position, as in a file where every such line is a game.
fn sequel(game: &Result<Builder, RecordError>, is_bare: bool, words: &str) -> Sequel {
    let same_game_if = |continues| if continues { Sequel::SameGame } else { Sequel::NewGame };
    let Ok(builder) = game else { return same_game_if(!is_bare) };
    let could_start =
        usi_move(usi::first_word(words)).is_some() && are_legal(Position::start(), words);
    if !could_start {
        return same_game_if(builder.last_word().is_none());
    }
    let could_continue = builder.position().is_some_and(|position| {
        Position::of_diagram(&position.sfen()).is_ok_and(|copy| are_legal(copy, words))
    });
    if could_continue && is_bare { Sequel::Ambiguous } else { same_game_if(could_continue) }
}

/// Reads the game that starts with `text`, and takes from `lines` those that continue it: a mail
/// or an editor may have wrapped it.
fn read_usi_game<'a>(
    first_line: usize,
    text: &str,
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
) -> Result<Record, RecordError> {
    let mut is_bare = usi_move(usi::first_word(&plain_usi(text))).is_some();
    let mut game =
        usi::start_game(text, first_line).map_err(|cause| RecordError { line: first_line, cause });
    while let Some(&(line, next)) = lines.peek() {
        let words = plain_usi(next);
        let is_second_list = usi::first_word(&words) == "moves"
            && game.as_ref().is_ok_and(|builder| builder.length() > 0);
        if !usi::starts_with_moves(&words) || is_second_list {
            break;
        }
        match sequel(&game, is_bare, &words) {
            Sequel::SameGame => is_bare = false,
            Sequel::NewGame => break,
            Sequel::Ambiguous => {
                lines.next();
                let cause = "these moves could be a new game or more of the one above: \
                             start each game with `startpos moves`";
                return Err(RecordError { line, cause: cause.into() });
            }
        }
        lines.next();
        if let Ok(builder) = &mut game
            && let Err(cause) = usi::play_words(builder, &words, line)
        {
            game = Err(RecordError { line, cause });
        }
    }
    game.map(|builder| builder.record)
}

pub(super) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>, games: &mut Games) {
    let is_comment = |line: &str| ["#", "//", "```"].iter().any(|start| line.starts_with(start));
    let mut lines = lines.filter(|(_, line)| !is_comment(line)).peekable();
    let is_title =
        |line| !json_lines::is_json(line) && !usi::recognises(line) && !usi::mentions_moves(line);
    // The first game that can be read carries the warnings about the titles above it.
    let mut titles = Warnings::default();
    while let Some((line, title)) = lines.next_if(|(_, line)| is_title(line)) {
        titles.pass_over(line, title);
    }
    while !games.is_over_limit()
        && let Some((line, text)) = lines.next()
    {
        let mut game = if json_lines::is_json(text) {
            json_lines::read(text, line).map_err(|cause| RecordError { line, cause })
        } else {
            read_usi_game(line, text, &mut lines)
        };
        if let Ok(record) = &mut game {
            record.warnings.prepend(std::mem::take(&mut titles));
        }
        games.push(line, game);
    }
}
