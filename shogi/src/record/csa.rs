//! The Computer Shogi Association's format, up to version 3.

use super::builder::Builder;
use super::diagram::Diagram;
use super::file::Warnings;
use super::intent::Intent;
use super::japanese::{narrow, square};
use super::{Games, Outcome, Reason, Record, RecordError, Time};
use crate::text::excerpt;
use crate::{Color, EnteringKingRule, Piece, PieceType, Square};

/// In the order of [`PieceType`]'s numbers, from 1.
const PIECES: [&str; 14] =
    ["FU", "KY", "KE", "GI", "KA", "HI", "KI", "OU", "TO", "NY", "NK", "NG", "UM", "RY"];

pub(super) fn kind(name: &str) -> Option<PieceType> {
    PIECES.iter().position(|&known| known == name).map(|index| PieceType::new(index as i8 + 1))
}

/// KIF's closing word for CSA's, which JKF uses too.
pub(super) fn closing_word(special: &str, turn: Option<Color>) -> &str {
    match (special, turn) {
        ("TORYO", _) => "投了",
        ("CHUDAN", _) => "中断",
        ("SENNICHITE", _) => "千日手",
        ("TIME_UP", _) => "切れ負け",
        ("+ILLEGAL_ACTION", Some(Color::White)) | ("-ILLEGAL_ACTION", Some(Color::Black)) => {
            "反則勝ち"
        }
        ("ILLEGAL_MOVE" | "+ILLEGAL_ACTION" | "-ILLEGAL_ACTION", Some(_)) => "反則負け",
        ("ILLEGAL_MOVE" | "+ILLEGAL_ACTION" | "-ILLEGAL_ACTION", None) => "反則勝ち",
        ("JISHOGI" | "HIKIWAKE" | "MAX_MOVES", _) => "持将棋",
        ("KACHI", _) => "入玉勝ち",
        ("TSUMI", _) => "詰み",
        ("FUZUMI", _) => "不詰",
        _ => "中断",
    }
}

fn header_name(key: &str) -> &str {
    match key {
        "EVENT" => "棋戦",
        "SITE" => "場所",
        "START_TIME" => "開始日時",
        "END_TIME" => "終了日時",
        "TIME_LIMIT" | "TIME" => "持ち時間",
        "OPENING" => "戦型",
        "JISHOGI" => "持将棋",
        "NOTE" => "備考",
        other => other,
    }
}

fn signed(text: &str) -> Option<(Color, &str)> {
    let black = text.strip_prefix('+').map(|rest| (Color::Black, rest));
    black.or(text.strip_prefix('-').map(|rest| (Color::White, rest)))
}

/// Two digits; `00` is the hand.
fn place(text: &str) -> Option<Option<Square>> {
    let number: usize = text.parse().ok().filter(|_| text.bytes().all(|b| b.is_ascii_digit()))?;
    if number == 0 { Some(None) } else { square(number / 10, number % 10).map(Some) }
}

fn parse_move(text: &str) -> Option<(Color, Intent)> {
    let (color, text) = signed(text)?;
    let (from, to) = (place(text.get(..2)?)?, place(text.get(2..4)?)??);
    let kind = Some(kind(text.get(4..)?)?);
    Some((color, Intent { to: Some(to), from, kind, drops: from.is_none(), ..Intent::default() }))
}

/// Whether a line shows that its file is CSA.
pub(super) fn recognises(line: &str) -> bool {
    let first = line.split(',').next().unwrap_or(line);
    ["V2", "V3", "N+", "N-", "P+", "P-", "P1-", "P1+", "P1 "]
        .iter()
        .any(|start| line.starts_with(start))
        || line.strip_prefix("PI").is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        || parse_move(first).is_some()
}

/// Whether `text` has four digits and a piece, as a move does.
fn has_move(text: &str) -> bool {
    text.as_bytes().windows(6).any(|six| {
        let (squares, name) = six.split_at(4);
        squares.iter().all(u8::is_ascii_digit)
            && PIECES.iter().any(|piece| piece.as_bytes().eq_ignore_ascii_case(name))
    })
}

/// The outcome of a closing statement that KIF has no word for. `%KACHI` says only that the side
/// to move declared.
fn of_special(record: &Record, special: &str) -> Option<Outcome> {
    match special {
        "KACHI" if record.foul().is_none() => {
            let usual = if record.start().is_handicap() {
                EnteringKingRule::Points27Handicap
            } else {
                EnteringKingRule::Points27
            };
            Some(Outcome::of_declaring(&record.end(), record.declaration_rule().unwrap_or(usual)))
        }
        "MAX_MOVES" => Some(Outcome { winner: None, reason: Some(Reason::MoveLimit) }),
        _ => None,
    }
}

/// shogi-server's verdict: `time up:Alice lose:Bob win`. Black comes first, unless the names
/// show otherwise.
fn of_summary(record: &Record, summary: &str) -> Option<Outcome> {
    let (reason, results) = summary.trim().split_once(':')?;
    let reason = Reason::in_text(reason);
    let (first, last_result) = results.rsplit_once(' ')?;
    let first_result = match last_result {
        "win" => " lose:",
        "lose" => " win:",
        "draw" => return Some(Outcome { winner: None, reason: reason.or(Some(Reason::Draw)) }),
        _ => return None,
    };
    let (first, second) = first.split_once(first_result)?;
    let is_swapped = first != second
        && [Color::White, Color::Black].map(|color| record.player(color))
            == [Some(first), Some(second)];
    let winner = if (last_result == "lose") != is_swapped { Color::Black } else { Color::White };
    Some(Outcome { winner: Some(winner), reason })
}

#[derive(Default)]
struct Game {
    headers: Vec<(String, String)>,
    comments: Vec<String>,
    diagram: Option<Diagram>,
    builder: Option<Builder>,
    /// The first closing statement, without its `%`.
    special: Option<String>,
    /// What follows `'summary:`.
    summary: Option<(usize, String)>,
    error: Option<RecordError>,
    warnings: Warnings,
}

impl Game {
    fn builder(&mut self) -> Result<&mut Builder, String> {
        if self.builder.is_none() {
            let start = self.diagram.take().unwrap_or_else(Diagram::even).position()?;
            let builder = self.builder.insert(Builder::new(start));
            self.comments.drain(..).for_each(|comment| builder.comment(&comment));
        }
        Ok(self.builder.as_mut().expect("just made"))
    }

    /// A `P` line, without the `P`.
    fn place(&mut self, text: &str) -> Option<()> {
        let diagram = self.diagram.get_or_insert_with(Diagram::empty);
        let packed: String = text.chars().skip(1).filter(|c| !c.is_whitespace()).collect();
        let mut rest = packed.as_str();
        if let Some(rank) = text.chars().next()?.to_digit(10) {
            for file in (1..=9).rev() {
                let piece = match signed(rest) {
                    Some((color, name)) => Some(Piece::from_parts(color, kind(name.get(..2)?)?)),
                    None => rest.starts_with('*').then_some(None)?,
                };
                diagram.set(square(file, rank as usize)?, piece);
                rest = &rest[if piece.is_some() { 3 } else { 1 }..];
            }
            return rest.is_empty().then_some(());
        }
        let color = signed(text).map(|(color, _)| color);
        if color.is_none() {
            *diagram = text.starts_with('I').then(Diagram::even)?;
        }
        while !rest.is_empty() {
            match (color, place(rest.get(..2)?)?, rest.get(2..4)?) {
                (None, at, _) => diagram.set(at?, None),
                (_, None, "AL") => diagram.takes_the_rest = color,
                (Some(color), None, name) => diagram.give(color, kind(name)?, 1).ok()?,
                (Some(color), Some(at), name) => {
                    diagram.set(at, Some(Piece::from_parts(color, kind(name)?)))
                }
            }
            rest = &rest[4..];
        }
        Some(())
    }

    fn comment(&mut self, text: &str, number: usize) {
        if let Some(summary) = text.trim_start().strip_prefix("summary:") {
            self.summary = Some((number, summary.into()));
        }
        let rating =
            |prefix| text.strip_prefix(prefix).and_then(|rest: &str| rest.rsplit(':').next());
        let ratings =
            [("先手レート", rating("black_rate:")), ("後手レート", rating("white_rate:"))];
        self.headers
            .extend(ratings.iter().filter_map(|&(key, value)| Some((key.into(), value?.into()))));
        match (&mut self.builder, text.strip_prefix('*')) {
            (Some(builder), for_readers) if for_readers.is_some() || builder.length() > 0 => {
                builder.comment(for_readers.unwrap_or(text))
            }
            (None, Some(text)) => self.comments.push(text.into()),
            _ => {}
        }
    }

    fn statement(&mut self, text: &str, number: usize) -> Result<(), String> {
        let malformed = |what: &str| format!("`{}` is not {what}", excerpt(text));
        if let Some(rest) = text.strip_prefix('P') {
            if self.builder.is_some() {
                return Err(malformed("a move"));
            }
            self.place(rest).ok_or_else(|| malformed("a part of a position"))?;
        } else if let Some((color, "")) = signed(text) {
            self.diagram.get_or_insert_with(Diagram::even).turn = color;
        } else if signed(text).is_some() {
            let (color, intent) = parse_move(text).ok_or_else(|| malformed("a move"))?;
            let builder = self.builder()?;
            if builder.position().is_some_and(|position| position.turn() != color) {
                return Err(format!("`{text}` is out of turn"));
            }
            builder.play(&intent, text, number)?;
        } else if let Some(special) = text.strip_prefix('%') {
            self.special.get_or_insert_with(|| special.into());
            let builder = self.builder()?;
            builder
                .word(closing_word(special, builder.position().map(|position| position.turn())))?;
        } else if let Some(Ok(seconds)) = text.strip_prefix('T').map(|it| it.trim().parse::<f64>())
        {
            let time = Time { spent: seconds as u32, total: None };
            self.builder.iter_mut().for_each(|builder| builder.time(time));
        } else if has_move(text) {
            return Err(malformed("a move"));
        } else if self.is_real() && !matches!(text, "" | "/") && !text.starts_with(['V', '`']) {
            self.warnings.pass_over(number, text);
        }
        Ok(())
    }

    fn take(&mut self, line: &str, number: usize) -> Result<(), String> {
        if let Some(comment) = line.strip_prefix('\'') {
            self.comment(comment, number);
        } else if let Some((color, name)) = line.strip_prefix('N').and_then(signed) {
            self.headers.push((["先手", "後手"][color.to_index()].into(), name.trim().into()));
        } else if let Some((key, value)) =
            line.strip_prefix('$').and_then(|rest| rest.split_once(':'))
        {
            self.headers.push((header_name(key).into(), value.trim().into()));
        } else {
            narrow(line.split('\'').next().unwrap_or(line))
                .split(',')
                .map(str::trim)
                .try_for_each(|statement| self.statement(statement, number))?;
        }
        Ok(())
    }

    fn is_real(&self) -> bool {
        self.diagram.is_some() || self.builder.is_some() || self.error.is_some()
    }

    fn finish(mut self, line: usize) -> Result<Record, RecordError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        self.builder().map_err(|cause| RecordError { line, cause })?;
        let (headers, warnings) = (self.headers, self.warnings);
        let mut record = Record { headers, warnings, ..self.builder.expect("just made").record };
        let mut outcome = self.special.and_then(|special| of_special(&record, &special));
        if let Some((line, summary)) = self.summary {
            match of_summary(&record, &summary) {
                Some(decided) => outcome = Some(decided),
                None => record.warnings.pass_over(line, &format!("'summary:{summary}")),
            }
        }
        outcome.into_iter().for_each(|outcome| record.conclude(outcome));
        Ok(record)
    }
}

pub(super) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>, games: &mut Games) {
    let (mut game, mut last) = (Game::default(), 1);
    for (number, line) in lines {
        let opens = ["V2", "V3", "N+", "PI", "P1"].iter().any(|start| line.starts_with(start));
        if (line == "/" && game.is_real() || opens && game.builder.is_some())
            && !games.push(number, std::mem::take(&mut game).finish(last))
        {
            return;
        }
        if game.error.is_none() {
            game.error =
                game.take(line, number).err().map(|cause| RecordError { line: number, cause });
        }
        last = number;
    }
    if game.is_real() {
        games.push(last, game.finish(last));
    }
}
