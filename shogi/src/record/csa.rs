//! The Computer Shogi Association's format, up to version 3.

use super::builder::Builder;
use super::diagram::Diagram;
use super::error::{RecordError, Warnings};
use super::games::Games;
use super::intent::Intent;
use super::japanese::square;
use super::outcome::Outcome;
use super::reason::Reason;
use super::sides::SideNames;
use super::time::Time;
use super::tree::Record;
use crate::text::{excerpt, narrow};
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

/// The side whose sign `text` starts with, and the rest.
fn signed(text: &str) -> Option<(Color, &str)> {
    let black = text.strip_prefix('+').map(|rest| (Color::Black, rest));
    black.or(text.strip_prefix('-').map(|rest| (Color::White, rest)))
}

/// What CSA writes in place of a square for a piece in hand.
const HAND: &str = "00";

/// The square with this file and rank, such as `76`.
fn parse_square(digits: &str) -> Option<Square> {
    let number: usize = digits.parse().ok()?;
    square(number / 10, number % 10)
}

/// Reads a move such as `+7776FU`, with the side that makes it.
fn parse_move(text: &str) -> Option<(Color, Intent)> {
    let (color, text) = signed(text)?;
    let origin = text.get(..2)?;
    let drops = origin == HAND;
    let from = if drops { None } else { Some(parse_square(origin)?) };
    let to = Some(parse_square(text.get(2..4)?)?);
    let kind = Some(kind(text.get(4..)?)?);
    Some((color, Intent { to, from, kind, drops, ..Intent::default() }))
}

/// Reads the nine squares of a line such as `P1-KY-KE * …`, given without its spaces.
fn read_rank(diagram: &mut Diagram, rank: usize, mut cells: &str) -> Option<()> {
    for file in (1..=9).rev() {
        let at = square(file, rank)?;
        if let Some((color, rest)) = signed(cells) {
            let (name, rest) = rest.split_at_checked(2)?;
            diagram.set(at, Some(Piece::from_parts(color, kind(name)?)));
            cells = rest;
        } else {
            cells = cells.strip_prefix('*')?;
            diagram.set(at, None);
        }
    }
    cells.is_empty().then_some(())
}

/// Reads a list such as `82HI00KA`. The pieces are given to `owner`, or with `None` are taken off
/// the board.
fn read_pieces(diagram: &mut Diagram, owner: Option<Color>, mut list: &str) -> Option<()> {
    while !list.is_empty() {
        let (place, name) = (list.get(..2)?, list.get(2..4)?);
        match owner {
            None => diagram.set(parse_square(place)?, None),
            Some(_) if place == HAND && name == "AL" => diagram.takes_the_rest = owner,
            Some(color) if place == HAND => diagram.add_to_hand(color, kind(name)?, 1).ok()?,
            Some(color) => {
                diagram.set(parse_square(place)?, Some(Piece::from_parts(color, kind(name)?)))
            }
        }
        list = &list[4..];
    }
    Some(())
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
fn outcome_of_special(record: &Record, special: &str) -> Option<Outcome> {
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
fn outcome_of_summary(record: &Record, summary: &str) -> Option<Outcome> {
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

/// The game being read.
#[derive(Default)]
struct Game {
    headers: Vec<(String, String)>,
    /// Comments that came before the start position was complete.
    comments: Vec<String>,
    diagram: Option<Diagram>,
    builder: Option<Builder>,
    /// The first closing statement, without its `%`.
    special: Option<String>,
    /// The line of `'summary:`, and the text that follows those words.
    summary: Option<(usize, String)>,
    error: Option<RecordError>,
    warnings: Warnings,
}

impl Game {
    /// The builder. The first call ends the start position.
    fn builder(&mut self) -> Result<&mut Builder, String> {
        if self.builder.is_none() {
            let start = self.diagram.take().unwrap_or_else(Diagram::even).position()?;
            let builder = self.builder.insert(Builder::new(start));
            for comment in self.comments.drain(..) {
                builder.comment(&comment);
            }
        }
        Ok(self.builder.as_mut().expect("just made"))
    }

    /// Reads a `P` line, given without the `P`. `None` if it is malformed.
    fn read_position_line(&mut self, text: &str) -> Option<()> {
        let diagram = self.diagram.get_or_insert_with(Diagram::empty);
        let pieces: String = text.chars().skip(1).filter(|c| !c.is_whitespace()).collect();
        match text.chars().next()? {
            '+' => read_pieces(diagram, Some(Color::Black), &pieces),
            '-' => read_pieces(diagram, Some(Color::White), &pieces),
            'I' => {
                *diagram = Diagram::even();
                read_pieces(diagram, None, &pieces)
            }
            rank => read_rank(diagram, rank.to_digit(10)? as usize, &pieces),
        }
    }

    /// Reads a comment, given without its `'`. shogi-server puts the result and ratings in
    /// comments.
    fn comment(&mut self, text: &str, number: usize) {
        if let Some(summary) = text.trim_start().strip_prefix("summary:") {
            self.summary = Some((number, summary.into()));
        }
        for (prefix, key) in [("black_rate:", "先手レート"), ("white_rate:", "後手レート")]
        {
            if let Some(rest) = text.strip_prefix(prefix)
                && let Some(rating) = rest.rsplit(':').next()
            {
                self.headers.push((key.into(), rating.into()));
            }
        }
        // Before the first move, only a comment that starts with `*` is meant for people.
        match (&mut self.builder, text.strip_prefix('*')) {
            (Some(builder), for_readers) if for_readers.is_some() || builder.length() > 0 => {
                builder.comment(for_readers.unwrap_or(text))
            }
            (None, Some(text)) => self.comments.push(text.into()),
            _ => {}
        }
    }

    fn read_statement(&mut self, text: &str, number: usize) -> Result<(), String> {
        let malformed = |what: &str| format!("`{}` is not {what}", excerpt(text));
        if let Some(rest) = text.strip_prefix('P') {
            if self.builder.is_some() {
                return Err(malformed("a move"));
            }
            self.read_position_line(rest).ok_or_else(|| malformed("a part of a position"))?;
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
            if let Some(builder) = &mut self.builder {
                builder.time(time);
            }
        } else if has_move(text) {
            return Err(malformed("a move"));
        } else if self.has_begun() && !matches!(text, "" | "/") && !text.starts_with(['V', '`']) {
            self.warnings.pass_over(number, text);
        }
        Ok(())
    }

    fn read_line(&mut self, line: &str, number: usize) -> Result<(), String> {
        if let Some(comment) = line.strip_prefix('\'') {
            self.comment(comment, number);
        } else if let Some((color, name)) = line.strip_prefix('N').and_then(signed) {
            self.headers.push((SideNames::EVEN.of(color).into(), name.trim().into()));
        } else if let Some((key, value)) =
            line.strip_prefix('$').and_then(|rest| rest.split_once(':'))
        {
            self.headers.push((header_name(key).into(), value.trim().into()));
        } else {
            let before_comment = line.split('\'').next().unwrap_or(line);
            for statement in narrow(before_comment).split(',') {
                self.read_statement(statement.trim(), number)?;
            }
        }
        Ok(())
    }

    /// Whether a position or a move has been read. Headers alone make no game.
    fn has_begun(&self) -> bool {
        self.diagram.is_some() || self.builder.is_some() || self.error.is_some()
    }

    fn finish(mut self, line: usize) -> Result<Record, RecordError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        self.builder().map_err(|cause| RecordError { line, cause })?;
        let mut record = Record {
            headers: self.headers,
            warnings: self.warnings,
            ..self.builder.expect("just made").record
        };
        let mut outcome = self.special.and_then(|special| outcome_of_special(&record, &special));
        if let Some((line, summary)) = self.summary {
            match outcome_of_summary(&record, &summary) {
                Some(decided) => outcome = Some(decided),
                None => record.warnings.pass_over(line, &format!("'summary:{summary}")),
            }
        }
        if let Some(outcome) = outcome {
            record.conclude(outcome);
        }
        Ok(record)
    }
}

pub(super) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>, games: &mut Games) {
    let mut game = Game::default();
    let mut last_line = 1;
    for (number, line) in lines {
        let opens = ["V2", "V3", "N+", "PI", "P1"].iter().any(|start| line.starts_with(start));
        if line == "/" && game.has_begun() || opens && game.builder.is_some() {
            games.push(number, std::mem::take(&mut game).finish(last_line));
            if games.is_over_limit() {
                return;
            }
        }
        if game.error.is_none() {
            game.error =
                game.read_line(line, number).err().map(|cause| RecordError { line: number, cause });
        }
        last_line = number;
    }
    if game.has_begun() {
        games.push(last_line, game.finish(last_line));
    }
}
