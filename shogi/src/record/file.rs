//! A file of games: which format it is in, and the limits on its size.

use super::{Record, csa, jkf, kif, lines};
use crate::text::{LineTooLong, MAX_LINE};

/// The largest file accepted, in bytes.
pub const MAX_BYTES: usize = 64 << 20;
const MAX_GAMES: usize = 200_000;
const MAX_MOVES_IN_FILE: usize = 5_000_000;
/// Comments and headers take memory too, so the lines have a limit of their own.
const MAX_LINES: usize = 5_000_000;

/// Why a game could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RecordError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// The games read so far from one file.
#[derive(Default)]
pub(super) struct Games {
    pub list: Vec<Result<Record, RecordError>>,
    moves: usize,
}

impl Games {
    /// Returns false once the file is past its limits.
    pub(super) fn push(&mut self, line: usize, game: Result<Record, RecordError>) -> bool {
        let size = |game: &Record| game.nodes.iter().map(|node| 1 + node.notes.len()).sum();
        self.moves += game.as_ref().map_or(0, size);
        self.list.push(game);
        let within = self.list.len() <= MAX_GAMES && self.moves <= MAX_MOVES_IN_FILE;
        if !within {
            let cause =
                format!("more than {MAX_GAMES} games or {MAX_MOVES_IN_FILE} moves and comments");
            self.list = vec![Err(RecordError { line, cause })];
        }
        within
    }
}

/// Every game in a file, or what is wrong with it. The format is told from the content.
/// The list is never empty.
pub fn read(bytes: &[u8]) -> Vec<Result<Record, RecordError>> {
    let refuse = |line, cause: &str| vec![Err(RecordError { line, cause: cause.into() })];
    if bytes.len() > MAX_BYTES {
        return refuse(1, "larger than the limit of 64 MiB");
    }
    let text = crate::text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    // Files that were joined keep a byte-order mark at each seam.
    let lines = (1..).zip(text.lines().map(|line| line.trim_matches(is_blank)));
    let lines = lines.filter(|(_, line)| !line.is_empty());
    if let Some((number, _)) = lines.clone().nth(MAX_LINES) {
        return refuse(number, &format!("more than {MAX_LINES} lines"));
    }
    let too_long = lines.clone().find(|(_, line)| line.len() > MAX_LINE);
    let mut games = Games::default();
    let telling = lines.clone().take(10_000).find_map(|(_, line)| {
        let tests = [lines::is_json, csa::recognises, lines::is_usi, kif::recognises];
        tests.iter().position(|test| test(line))
    });
    match telling {
        // One bad line at the top does not make JSON lines JKF.
        Some(0) if !lines.clone().take(10).any(|(_, line)| lines::is_json_game(line)) => {
            jkf::read(&text, &mut games)
        }
        Some(_) if let Some((number, _)) = too_long => {
            return refuse(number, &LineTooLong.to_string());
        }
        Some(0 | 2) => lines::read(lines, &mut games),
        Some(1) => csa::read(lines, &mut games),
        Some(_) => kif::read(lines, &mut games),
        None => {}
    }
    if games.list.is_empty() {
        return refuse(1, "no game in KIF, KI2, CSA, JKF, SFEN or USI");
    }
    games.list
}

pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}' | '\0')
}
