//! JSON lines: a game a line, as data sets come.

use serde::Deserialize;
use serde_json::Value;

use super::outcome::Outcome;
use super::reason::Reason;
use super::sides::SideNames;
use super::tree::Record;
use super::usi;
use crate::Color;
use crate::text::{MAX_LINE_BYTES, excerpt};

/// One line of the file. Each pair has Black's value first.
#[derive(Deserialize)]
struct Game {
    start: Option<String>,
    moves: Moves,
    result: Option<Value>,
    end: Option<Value>,
    site: Option<String>,
    players: Option<[Value; 2]>,
    ratings: Option<[Value; 2]>,
    ranks: Option<[Value; 2]>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Moves {
    Text(String),
    List(Vec<String>),
}

pub(super) fn is_json(line: &str) -> bool {
    line.starts_with('{')
}

pub(super) fn is_game(line: &str) -> bool {
    line.len() <= MAX_LINE_BYTES && serde_json::from_str::<Game>(line).is_ok()
}

/// A string as it is, and any other value as JSON.
pub(super) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn outcome(result: &str) -> Option<Outcome> {
    let score = match result.trim().to_lowercase().trim_end_matches("の勝ち") {
        "b" | "black" | "sente" | "先手" | "下手" => "1-0",
        "w" | "white" | "gote" | "後手" | "上手" => "0-1",
        "d" | "draw" | "引き分け" => "1/2-1/2",
        "" => "*",
        _ => result,
    };
    Outcome::of_score(score)
}

pub(super) fn read(line: &str, number: usize) -> Result<Record, String> {
    let game: Game = serde_json::from_str(line).map_err(|error| format!("not a game: {error}"))?;
    let moves = match game.moves {
        Moves::Text(text) => text,
        Moves::List(list) => list.join(" "),
    };
    let text = format!("{} moves {moves}", game.start.unwrap_or_default());
    let mut record = usi::start_game(&text, number)?.record;
    record.headers.extend(game.site.map(|site| ("場所".into(), site)));
    for (suffix, pair) in [("", game.players), ("レート", game.ratings), ("段級", game.ranks)]
    {
        for (color, value) in Color::iter().zip(pair.iter().flatten()) {
            if !value.is_null() {
                record
                    .headers
                    .push((format!("{}{suffix}", SideNames::EVEN.of(color)), text_of(value)));
            }
        }
    }
    for color in Color::iter() {
        if let Some(rating) = record.unreadable_rating(color).map(excerpt) {
            record.warnings.add(number, format!("the rating `{rating}` is not a number"));
        }
    }
    let Some(result) = game.result.as_ref().map(text_of) else { return Ok(record) };
    match outcome(&result) {
        Some(outcome) => {
            let reason = game.end.and_then(|end| Reason::in_text(end.as_str()?));
            record.conclude(Outcome { reason: reason.or(outcome.reason), ..outcome });
        }
        None => {
            let cause = format!("the result `{}` is not b, w or d", excerpt(&result));
            record.warnings.add(number, cause);
        }
    }
    Ok(record)
}
