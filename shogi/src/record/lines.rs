//! Formats with one game a line: SFEN and USI text, and JSON lines.

use serde::Deserialize;
use serde_json::Value;

use super::builder::Builder;
use super::intent::Intent;
use super::{Games, Record, RecordError};
use crate::Position;
use crate::parse::usi_move;
use crate::text::{MAX_LINE, excerpt};

/// Pairs are Black's, then White's.
#[derive(Deserialize)]
struct JsonGame {
    start: Option<String>,
    moves: Moves,
    result: Option<String>,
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

pub(super) fn is_json_game(line: &str) -> bool {
    line.len() <= MAX_LINE && serde_json::from_str::<JsonGame>(line).is_ok()
}

pub(super) fn is_usi(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or("");
    matches!(first, "position" | "startpos" | "sfen")
        || first.is_ascii() && first.matches('/').count() == 8
        || usi_move(first).is_some()
}

fn usi_game(line: &str, number: usize) -> Result<Record, String> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_start = |word: &&&str| **word != "moves" && usi_move(word).is_none();
    let (start, moves) = words.split_at(words.iter().take_while(is_start).count());
    let start =
        if start.is_empty() { Ok(Position::start()) } else { Position::parse(&start.join(" ")) };
    let mut builder = Builder::new(start.map_err(|error| error.to_string())?);
    for &word in moves {
        match word {
            "moves" => {}
            "pass" | "null" | "0000" => builder.pass()?,
            "resign" => builder.word("投了")?,
            "win" => builder.word("入玉勝ち")?,
            "rep_draw" => builder.word("千日手")?,
            "draw" => builder.word("持将棋")?,
            "timeout" => builder.word("切れ負け")?,
            "break" => builder.word("中断")?,
            _ => {
                let unknown = || format!("`{}` is not a move in USI notation", excerpt(word));
                builder.play(&Intent::of_usi(usi_move(word).ok_or_else(unknown)?), word, number)?
            }
        }
    }
    Ok(builder.record)
}

fn json_game(line: &str, number: usize) -> Result<Record, String> {
    let game: JsonGame =
        serde_json::from_str(line).map_err(|error| format!("not a game: {error}"))?;
    let moves = match game.moves {
        Moves::Text(text) => text,
        Moves::List(list) => list.join(" "),
    };
    let mut record =
        usi_game(&format!("{} moves {moves}", game.start.unwrap_or_default()), number)?;
    record.headers.extend(game.site.map(|site| ("場所".into(), site)));
    for (suffix, pair) in [("", game.players), ("レート", game.ratings), ("段級", game.ranks)]
    {
        for (side, value) in ["先手", "後手"].into_iter().zip(pair.into_iter().flatten()) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            record.headers.extend((!value.is_null()).then(|| (format!("{side}{suffix}"), text)));
        }
    }
    let result = match game.result.as_deref() {
        Some("b") => "先手の勝ち",
        Some("w") => "後手の勝ち",
        Some("d") => "引き分け",
        _ => return Ok(record),
    };
    record.summary = Some(format!("まで{}手で{result}", record.moves().len()));
    Ok(record)
}

pub(super) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>, games: &mut Games) {
    let lines =
        lines.filter(|(_, line)| !["#", "//", "```"].iter().any(|start| line.starts_with(start)));
    let mut lines = lines.skip_while(|(_, line)| !is_json(line) && !is_usi(line)).peekable();
    while let Some((number, line)) = lines.next() {
        let game = match lines.next_if(|(_, next)| next.starts_with("moves")) {
            _ if is_json(line) => json_game(line, number),
            Some((_, moves)) => usi_game(&format!("{line} {moves}"), number),
            None => usi_game(line, number),
        };
        if !games.push(number, game.map_err(|cause| RecordError { line: number, cause })) {
            return;
        }
    }
}
