//! JSON Kifu Format.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::builder::Builder;
use super::csa;
use super::diagram::Diagram;
use super::error::RecordError;
use super::games::Games;
use super::intent::Intent;
use super::japanese::square;
use super::json_lines::text_of;
use super::time::Time;
use super::tree::Record;
use crate::text::{excerpt, is_blank};
use crate::{Color, Piece, PieceType};

/// The most JSON tokens in one game; a move has about twenty. They are counted first, because the
/// whole game is parsed into memory before its moves are.
const MAX_TOKENS: usize = 2_000_000;

#[derive(Deserialize)]
struct Jkf {
    #[serde(default)]
    header: Map<String, Value>,
    initial: Option<Initial>,
    moves: Vec<Entry>,
}

#[derive(Deserialize)]
struct Initial {
    preset: String,
    data: Option<State>,
}

#[derive(Deserialize)]
struct State {
    color: u8,
    board: [[Cell; 9]; 9],
    hands: [std::collections::BTreeMap<String, u32>; 2],
}

#[derive(Deserialize)]
struct Cell {
    color: Option<u8>,
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Entry {
    comments: Option<Vec<String>>,
    r#move: Option<JkfMove>,
    time: Option<Times>,
    special: Option<String>,
    forks: Option<Vec<Vec<Entry>>>,
}

#[derive(Deserialize)]
struct JkfMove {
    from: Option<Point>,
    to: Option<Point>,
    piece: String,
    promote: Option<bool>,
    relative: Option<String>,
}

#[derive(Deserialize, Clone, Copy)]
struct Point {
    x: usize,
    y: usize,
}

#[derive(Deserialize)]
struct Times {
    now: Clock,
    total: Option<Clock>,
}

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(default)]
struct Clock {
    h: f64,
    m: f64,
    s: f64,
}

impl Clock {
    fn seconds(self) -> u32 {
        (self.h * 3600.0 + self.m * 60.0 + self.s) as u32
    }
}

fn color(number: u8) -> Color {
    if number == 0 { Color::Black } else { Color::White }
}

fn kind(name: &str) -> Result<PieceType, String> {
    csa::kind(name).ok_or_else(|| format!("`{}` is not a piece", excerpt(name)))
}

fn diagram(initial: Option<&Initial>) -> Result<Diagram, String> {
    let Some(initial) = initial else { return Ok(Diagram::even()) };
    let Some(state) = &initial.data else {
        let unknown = || format!("the preset `{}` is unknown", excerpt(&initial.preset));
        return Diagram::named(&initial.preset).ok_or_else(unknown);
    };
    let mut diagram = Diagram::empty();
    diagram.turn = color(state.color);
    for (target, cell) in diagram.board.iter_mut().zip(state.board.as_flattened()) {
        if let Some((owner, name)) = cell.color.zip(cell.kind.as_ref()) {
            *target = Some(Piece::from_parts(color(owner), kind(name)?));
        }
    }
    for (owner, hand) in Color::iter().zip(&state.hands) {
        for (name, &count) in hand.iter().filter(|(_, count)| **count > 0) {
            diagram.add_to_hand(owner, kind(name)?, count)?;
        }
    }
    Ok(diagram)
}

fn intent(mv: &JkfMove) -> Result<Intent, String> {
    let relative = mv.relative.as_deref().unwrap_or("");
    let hints = "LCRUMD".chars().zip("左直右上寄引".chars());
    let to = mv.to.map(|to| square(to.x, to.y).ok_or("a square is off the board")).transpose()?;
    Ok(Intent {
        to,
        from: mv.from.and_then(|from| square(from.x, from.y)),
        kind: Some(kind(&mv.piece)?),
        promotes: mv.promote == Some(true),
        drops: relative.contains('H'),
        hints: hints
            .filter(|(letter, _)| relative.contains(*letter))
            .map(|(_, hint)| hint)
            .collect(),
        ..Intent::default()
    })
}

/// Adds a line and its forks. The JSON parser's own limit on nesting bounds this recursion.
fn add_line(builder: &mut Builder, line: &[Entry]) -> Result<(), String> {
    let mut forks = Vec::new();
    for entry in line {
        let length = builder.length();
        if let Some(mv) = &entry.r#move {
            let played = intent(mv).and_then(|intent| builder.play(&intent, &mv.piece, 1));
            played.map_err(|cause| format!("move {}: {cause}", length + 1))?;
        } else if let Some(special) = &entry.special {
            let turn = builder.position().map(|position| position.turn());
            builder.word(csa::closing_word(special, turn))?;
        }
        if let Some(time) = &entry.time {
            builder.time(Time { spent: time.now.seconds(), total: time.total.map(Clock::seconds) });
        }
        for comment in entry.comments.iter().flatten() {
            builder.comment(comment);
        }
        if let Some(lines) = &entry.forks {
            forks.push((length, lines));
        }
    }
    for (length, lines) in forks.into_iter().rev() {
        for line in lines {
            builder.rewind(length);
            add_line(builder, line)?;
        }
    }
    Ok(())
}

fn record(jkf: &Jkf) -> Result<Record, String> {
    let mut builder = Builder::new(diagram(jkf.initial.as_ref())?.position()?);
    add_line(&mut builder, &jkf.moves)?;
    let headers = jkf.header.iter().filter(|(key, _)| *key != "手合割");
    let headers = headers.map(|(key, value)| (key.clone(), text_of(value))).collect();
    Ok(Record { headers, ..builder.record })
}

/// Whether a game has too many objects, lists, items and escapes. Broken text counts as one game.
fn is_oversized(mut text: &str) -> bool {
    while !text.is_empty() {
        let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let end = if let Some(Ok(_)) = stream.next() { stream.byte_offset() } else { text.len() };
        if text[..end].bytes().filter(|byte| b"{[,\\".contains(byte)).count() > MAX_TOKENS {
            return true;
        }
        text = &text[end..];
    }
    false
}

pub(super) fn read(text: &str, games: &mut Games) {
    let text = text.trim_matches(is_blank);
    if is_oversized(text) {
        games.push(
            1,
            Err(RecordError {
                line: 1,
                cause: format!("a game has more than {MAX_TOKENS} JSON tokens"),
            }),
        );
        return;
    }
    for jkf in serde_json::Deserializer::from_str(text).into_iter::<Jkf>() {
        let game = match &jkf {
            Ok(jkf) => record(jkf).map_err(|cause| RecordError { line: 1, cause }),
            Err(error) => {
                Err(RecordError { line: error.line(), cause: format!("not JKF: {error}") })
            }
        };
        games.push(1, game);
        if games.is_over_limit() || jkf.is_err() {
            return;
        }
    }
}
