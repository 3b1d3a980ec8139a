//! A file of games: which format it is in, and the limits on its size.

use super::error::RecordError;
use super::games::Games;
use super::tree::Record;
use super::{csa, jkf, json_lines, kif, lines, usi, western};
use crate::text::{LineTooLong, MAX_LINE_BYTES, is_blank};

/// The largest file accepted, in bytes.
pub const MAX_BYTES: usize = 64 << 20;
/// Comments and headers take memory too, so the lines have a limit of their own.
const MAX_LINES: usize = 5_000_000;
/// The format is told from this many lines at the top, and this many bytes of each.
const SAMPLE_LINES: usize = 10_000;
const SAMPLE_LINE_BYTES: usize = 1000;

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
        let top = || {
            lines_of(text)
                .take(SAMPLE_LINES)
                .map(|(_, line)| &line[..line.floor_char_boundary(SAMPLE_LINE_BYTES)])
        };
        top().find_map(Self::certain_from).or_else(|| top().find_map(Self::likely_from))
    }

    /// The format that a line is sure to be in.
    fn certain_from(line: &str) -> Option<Self> {
        // A brace alone does not prove JSON: some PGN files open with a comment in braces.
        if json_lines::is_json(line) && (line.contains('"') || line.len() == 1) {
            Some(Self::Json)
        } else if western::recognises(line) {
            Some(Self::Western)
        } else if csa::recognises(line) {
            Some(Self::Csa)
        } else if usi::recognises(line) {
            Some(Self::Usi)
        } else {
            kif::recognises(line).then_some(Self::Kif)
        }
    }

    /// The format that a faulty line seems meant to be in. That reader will say what is wrong.
    fn likely_from(line: &str) -> Option<Self> {
        if json_lines::is_json(line) {
            Some(Self::Json)
        } else if usi::mentions_moves(line) {
            Some(Self::Usi)
        } else {
            kif::mentions_moves(line).then_some(Self::Kif)
        }
    }
}

fn decoded_text(bytes: &[u8]) -> String {
    let text = crate::text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    // Phones put a selector after the sides' marks, so that they are not drawn as emoji.
    text.replace('\u{fe0e}', "")
}

/// The lines that are not blank, with their numbers.
fn lines_of(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    // Each line is trimmed, because joined files have byte-order marks in the middle too.
    let lines = (1..).zip(text.lines().map(|line| line.trim_matches(is_blank)));
    lines.filter(|(_, line)| !line.is_empty())
}

/// Tells JSON lines from JKF. Several lines are tried, since the first game may be broken.
fn is_json_lines(text: &str) -> bool {
    lines_of(text).take(10).any(|(_, line)| json_lines::is_game(line))
}

/// Whether a file is meant as a record, even if it cannot be read.
pub fn seems_a_record(bytes: &[u8]) -> bool {
    let text = decoded_text(bytes);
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
    let text = decoded_text(bytes);
    let lines = lines_of(&text);
    if let Some((number, _)) = lines.clone().nth(MAX_LINES) {
        return refuse(number, &format!("more than {MAX_LINES} lines"));
    }
    let too_long = lines.clone().find(|(_, line)| line.len() > MAX_LINE_BYTES);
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
