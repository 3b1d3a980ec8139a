//! A file of games: which format it is in, and the limits on its size.

use super::{Record, csa, jkf, json_lines, kif, lines, western};
use crate::text::{LineTooLong, MAX_LINE, excerpt};

/// The largest file accepted, in bytes.
pub const MAX_BYTES: usize = 64 << 20;
const MAX_GAMES: usize = 200_000;
const MAX_MOVES_IN_FILE: usize = 5_000_000;
/// Comments and headers take memory too, so the lines have a limit of their own.
const MAX_LINES: usize = 5_000_000;

/// Why a game, or a part of one, could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RecordError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// What was passed over in one game.
#[derive(Debug, Clone, PartialEq, Default)]
pub(super) struct Warnings(pub Vec<RecordError>);

impl Warnings {
    pub(super) fn add(&mut self, line: usize, cause: String) {
        const MOST: usize = 10;
        if self.0.len() < MOST {
            self.0.push(RecordError { line, cause });
        } else if self.0.len() == MOST {
            self.0.push(RecordError { line, cause: "more is passed over from here on".into() });
        }
    }

    pub(super) fn pass_over(&mut self, line: usize, text: &str) {
        self.add(line, format!("`{}` is not understood, and is passed over", excerpt(text)));
    }
}

#[derive(Clone, Copy)]
enum Format {
    Json,
    Western,
    Csa,
    Usi,
    Kif,
}

impl Format {
    fn of(text: &str) -> Option<Self> {
        let top =
            || lines_of(text).take(10_000).map(|(_, line)| &line[..line.floor_char_boundary(1000)]);
        top().find_map(Self::shown_by).or_else(|| top().find_map(Self::hinted_by))
    }

    /// The format that a line is sure to be in.
    fn shown_by(line: &str) -> Option<Self> {
        // A comment in braces opens some PGN files.
        if json_lines::is_json(line) && (line.contains('"') || line.len() == 1) {
            Some(Self::Json)
        } else if western::recognises(line) {
            Some(Self::Western)
        } else if csa::recognises(line) {
            Some(Self::Csa)
        } else if lines::is_usi(line) {
            Some(Self::Usi)
        } else {
            kif::recognises(line).then_some(Self::Kif)
        }
    }

    /// The format of which a line has a trace. Its reader will say what is wrong with the line.
    fn hinted_by(line: &str) -> Option<Self> {
        if json_lines::is_json(line) {
            Some(Self::Json)
        } else if lines::mentions_usi(line) {
            Some(Self::Usi)
        } else {
            kif::mentions_moves(line).then_some(Self::Kif)
        }
    }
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

fn text_of(bytes: &[u8]) -> String {
    let text = crate::text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    // Phones put a selector after the sides' marks, so that they are not drawn as emoji.
    text.replace('\u{fe0e}', "")
}

/// The lines that are not blank, with their numbers.
fn lines_of(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    // Files that were joined keep a byte-order mark at each seam.
    let lines = (1..).zip(text.lines().map(|line| line.trim_matches(is_blank)));
    lines.filter(|(_, line)| !line.is_empty())
}

/// One bad line at the top does not make JSON lines JKF.
fn is_json_lines(text: &str) -> bool {
    lines_of(text).take(10).any(|(_, line)| json_lines::is_game(line))
}

/// Whether a file is meant as a record, even if it cannot be read.
pub fn seems_a_record(bytes: &[u8]) -> bool {
    let text = text_of(bytes);
    match Format::of(&text) {
        Some(Format::Json) => {
            is_json_lines(&text) || ["\"header\"", "\"moves\""].iter().all(|key| text.contains(key))
        }
        format => format.is_some(),
    }
}

/// Every game in a file, or what is wrong with it. The format is told from the content.
/// The list is never empty.
pub fn read(bytes: &[u8]) -> Vec<Result<Record, RecordError>> {
    let refuse = |line, cause: &str| vec![Err(RecordError { line, cause: cause.into() })];
    if bytes.len() > MAX_BYTES {
        return refuse(1, "larger than the limit of 64 MiB");
    }
    let text = text_of(bytes);
    let lines = lines_of(&text);
    if let Some((number, _)) = lines.clone().nth(MAX_LINES) {
        return refuse(number, &format!("more than {MAX_LINES} lines"));
    }
    let too_long = lines.clone().find(|(_, line)| line.len() > MAX_LINE);
    let mut games = Games::default();
    match Format::of(&text) {
        Some(Format::Json) if !is_json_lines(&text) => jkf::read(&text, &mut games),
        Some(_) if let Some((number, _)) = too_long => {
            return refuse(number, &LineTooLong.to_string());
        }
        Some(Format::Json | Format::Usi) => lines::read(lines, &mut games),
        Some(Format::Western) => western::read(lines, &mut games),
        Some(Format::Csa) => csa::read(lines, &mut games),
        Some(Format::Kif) => kif::read(lines, &mut games),
        None => {}
    }
    if games.list.is_empty() {
        return refuse(1, "no game in KIF, KI2, CSA, JKF, PSN, PGN, SFEN or USI");
    }
    games.list
}

pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}' | '\0')
}
