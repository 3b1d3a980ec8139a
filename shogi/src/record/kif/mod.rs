//! KIF and KI2, which differ only in how they list the moves.

mod line;
mod list;
mod setup;

use super::builder::{Builder, clocks};
use super::file::Warnings;
use super::japanese::{self, is_mark, narrow};
use super::{Games, Outcome, Record, RecordError, SIDES};
use crate::Color;
use crate::text::excerpt;
use line::{Line, classify, starts_with_move};
pub(super) use line::{is_plain_header, mentions_moves, recognises};
use list::{Item, List, moves_in};
use setup::{FirstMove, Owner, Setup};

/// Headers whose moves describe the game, and are no part of it.
const DESCRIPTIONS: [&str; 6] = ["戦型", "備考", "表題", "作品名", "棋戦", "作意"];

#[derive(Default)]
struct Game {
    /// The number of the line being read.
    line: usize,
    headers: Vec<(String, String)>,
    /// The players that a title names.
    titled: [Option<String>; 2],
    notes: Vec<String>,
    setup: Setup,
    /// The number that the first move is written with.
    first: Option<usize>,
    builder: Option<Builder>,
    error: Option<RecordError>,
    warnings: Warnings,
    /// The first line with moves that may or may not have been played.
    unclear: Option<RecordError>,
    /// How many such moves there have been.
    doubted: usize,
    /// The move that a `変化` line named, until a move shows that a variation does follow.
    to_vary: Option<usize>,
    /// The number of moves in the main line, once the variations have begun.
    main_moves: Option<usize>,
    /// Its moves have numbers and origins, so a sentence among them cannot be more of the game.
    is_table: bool,
    /// Something in it says that it is a game, and not stray lines after one.
    real: bool,
    /// Moves have been listed, so a header belongs to the next game.
    listed: bool,
    /// The current line of play has been given its result.
    concluded: bool,
}

impl Game {
    fn begin(&mut self, first: Option<FirstMove>) -> Result<&mut Builder, String> {
        if self.builder.is_none() {
            let builder = self.builder.insert(self.setup.start(first, self.first)?);
            self.notes.drain(..).for_each(|note| builder.note(&note));
        }
        Ok(self.builder.as_mut().expect("just made"))
    }

    /// The builder, at the place where the next move or closing word goes.
    fn ready_for(&mut self, first: Option<FirstMove>) -> Result<&mut Builder, String> {
        let (to_vary, first_number) = (self.to_vary.take(), self.first);
        let builder = self.begin(first)?;
        if let Some(number) = to_vary {
            let counted = builder.record.first_move_number() as usize;
            let first = first_number.unwrap_or(if number < counted { 1 } else { counted });
            let length = number.checked_sub(first).filter(|&length| length <= builder.length());
            builder.rewind(length.ok_or(format!("there is no move {number} to vary"))?);
        }
        Ok(builder)
    }

    fn list(&mut self, list: &List) -> Result<(), String> {
        if list.rest_has_move() {
            return Err(format!("`{}` is not a move", excerpt(list.rest)));
        }
        let line = self.line;
        let builder = self.ready_for(list.moves().next())?;
        for item in &list.items {
            if let Item::Move(Some(color), _, text) | Item::Word(Some(color), text) = item
                && builder.position().is_some_and(|position| position.turn() != *color)
            {
                return Err(format!("`{}` is out of turn", excerpt(text)));
            }
            match item {
                Item::Move(_, intent, text) => {
                    if let Some(word) = builder.last_word() {
                        return Err(format!(
                            "`{}`, before this move, is not a move",
                            excerpt(word)
                        ));
                    }
                    builder.play(intent, text, line)?
                }
                Item::Word(_, "パス") => builder.pass()?,
                Item::Word(_, word) => builder.word(word)?,
                Item::Time(time) => builder.time(*time),
                Item::Remark(text) if text.parse::<u32>().is_ok() => {}
                Item::Remark(text) => builder.comment(text),
            }
        }
        if list.rest.starts_with("まで") {
            self.summary(list.rest)?;
        } else if !list.rest.is_empty() {
            builder.comment(list.rest);
            self.warnings.add(line, format!("`{}` is taken as a comment", excerpt(list.rest)));
        }
        Ok(())
    }

    fn numbered(&mut self, number: usize, text: &str) -> Result<(), String> {
        let list = List::read(text);
        if self.builder.is_none() {
            self.first = Some(number);
        }
        let Some((mark, intent)) = list.moves().next() else {
            // Programs have closing words of their own, and some give them the last move's number.
            let (word, rest) = text.split_at(text.find(['(', '+']).unwrap_or(text.len()));
            let word = word.trim_start_matches(is_mark).trim();
            if word.is_empty() || japanese::starts_like_a_move(word) || moves_in(text) > 0 {
                return Err(format!("`{}` is not a move", excerpt(text.trim())));
            }
            let builder = self.ready_for(None)?;
            if word == "パス" {
                builder.pass()?
            } else {
                builder.word(word)?
            }
            let time = clocks(rest.trim_matches(['(', ')', '+', ' ']));
            time.into_iter().for_each(|time| builder.time(time));
            return Ok(());
        };
        if list.moves().count() > 1 {
            return Err(unclear(text));
        }
        self.is_table |= intent.from.is_some();
        let length = self.ready_for(Some((mark, intent)))?.length();
        match self.first.map(|first| first.saturating_add(length)) {
            Some(expected) if number != expected => {
                Err(format!("move {number} comes where move {expected} should"))
            }
            _ => self.list(&list),
        }
    }

    fn summary(&mut self, text: &str) -> Result<(), String> {
        let main_moves = self.main_moves;
        let builder = self.begin(None)?;
        let says_result = |text: &str| builder.record.outcome_in(text) != Outcome::default();
        // After the variations, only its count of moves can show that it is the game's own.
        let is_main = main_moves.is_none_or(|moves| {
            narrow(text).starts_with(&format!("まで{moves}手")) && builder.moves_played() != moves
        });
        let concluded = says_result(text);
        let is_first = builder.record.summary.as_deref().is_none_or(|known| !says_result(known));
        if is_first && is_main {
            builder.record.summary = Some(text.into());
        }
        // A foul or a closing word may be counted as one more move.
        let counted = builder.record.first_move_number() as usize + builder.length();
        let stated =
            narrow(text).strip_prefix("まで").and_then(|it| it.split_once('手')?.0.parse().ok());
        if main_moves.is_none() && builder.length() > 0 && stated > Some(counted) {
            self.warnings
                .add(self.line, format!("`{}` counts more moves than are listed", excerpt(text)));
        }
        self.concluded |= concluded;
        Ok(())
    }

    /// Notes a line with `count` moves that may be only a comment.
    fn doubt(&mut self, raw: &str, count: usize) {
        // Were a title's one move the game's first, the next would be out of turn.
        self.doubted += count;
        if !self.concluded && (self.listed || self.setup.has_board() || self.doubted > 1) {
            self.unclear.get_or_insert(RecordError { line: self.line, cause: unclear(raw) });
        }
    }

    fn take(&mut self, raw: &str, text: &str, line: &Line) -> Result<(), String> {
        if matches!(line, Line::Hand(..) | Line::Turn(_) | Line::Header(..)) {
            self.setup.handicap_words |= SIDES[1].iter().any(|side| text.starts_with(side));
        }
        if !self.listed && matches!(line, Line::Header(..) | Line::Players(_) | Line::Unknown) {
            self.setup.note_other_line(self.line, raw);
        }
        match *line {
            Line::Ignored | Line::Opening | Line::Header("手合割", "") => {}
            Line::Note => {
                let mark = text.chars().take(1);
                let note: String = mark.chain(raw.chars().skip(1)).collect();
                match &mut self.builder {
                    Some(builder) if self.to_vary.is_none() => builder.note(&note),
                    Some(_) => self.ready_for(None)?.note(&note),
                    None => self.notes.push(note),
                }
            }
            Line::Header("手合割", name) => self.setup.handicap = Some((self.line, name.into())),
            Line::Header(key, _) if is_about_hand(key) => {
                return Err(format!("`{}` does not say whose hand it is", excerpt(raw)));
            }
            Line::Header(key, value) => {
                if key == "手番" && !value.is_empty() {
                    self.setup.turn_header = Some(value.into());
                }
                if !DESCRIPTIONS.iter().any(|it| key.ends_with(it)) && moves_in(text) > 1 {
                    self.doubt(raw, moves_in(text));
                }
                self.headers.push((key.into(), value.into()));
            }
            Line::Players(ref players) if !self.listed => {
                for &(color, name) in players {
                    self.titled[color.to_index()].get_or_insert_with(|| name.into());
                }
            }
            Line::Players(_) => return Err(format!("`{}` is not a move", excerpt(raw))),
            Line::Hand(owner, pieces) => self.setup.add_hand(owner, pieces)?,
            Line::Row(row) => self.setup.add_row(row)?,
            Line::Turn(_) if self.listed => self.warnings.pass_over(self.line, raw),
            Line::Turn(owner) => self.setup.turn = Some(owner.usual_side()),
            Line::MovesBefore(count, words) => self.setup.before = Some((count, words.into())),
            // ShogiHome once saved such a line among the headers.
            Line::Variation(_) if !self.listed => {}
            Line::Variation(number) => {
                let moves = self.begin(None)?.moves_played();
                self.main_moves.get_or_insert(moves);
                (self.to_vary, self.concluded) = (Some(number), false)
            }
            Line::Numbered(number, words) => self.numbered(number, words)?,
            Line::Moves(ref list) if !self.is_table || starts_with_move(text) => self.list(list)?,
            Line::Moves(_) | Line::Prose => {
                self.doubt(raw, moves_in(text));
                self.warnings.pass_over(self.line, raw);
            }
            Line::Summary => self.summary(raw)?,
            Line::Unknown if !self.listed && self.real && is_about_hand(text) => {
                return Err(format!("`{}` is not a hand", excerpt(raw)));
            }
            Line::Unknown if self.listed && text.trim_end_matches('。').ends_with("の勝ち") => {
                self.summary(&format!("まで{raw}"))?
            }
            Line::Unknown if self.real => self.warnings.pass_over(self.line, raw),
            // A title.
            Line::Unknown => {}
        }
        Ok(())
    }

    /// Whether `line` is the first of another game. `has_board_next`: a diagram's rows follow it.
    fn ends_before(&self, text: &str, line: &Line, has_board_next: impl Fn() -> bool) -> bool {
        if !self.listed {
            return self.setup.has_board()
                && match *line {
                    Line::Row(_) => true,
                    Line::Hand(owner, _) => {
                        (owner.usual_side() == Color::White || self.setup.has_hand(owner))
                            && has_board_next()
                    }
                    Line::Header(key @ "作品名", _) => self.headers.iter().any(|it| it.0 == key),
                    _ => false,
                };
        }
        match *line {
            Line::Header(key, _) => {
                SIDES.as_flattened().iter().any(|side| key.starts_with(side))
                    || ["開始日時", "手合割", "棋戦", "作品名"].contains(&key)
            }
            Line::Hand(..) | Line::Row(_) | Line::Opening => true,
            Line::Players(ref players) => players.len() == 2 && self.concluded,
            Line::Numbered(1, words) => self.to_vary.is_none() && starts_with_move(words),
            Line::Moves(ref list) => {
                let is_opening = text.starts_with("初手")
                    || self.concluded && starts_with_move(text)
                    || text.starts_with("1.");
                self.to_vary.is_none() && is_opening && list.moves().next().is_some()
            }
            _ => false,
        }
    }

    fn finish(mut self, last_line: usize) -> Result<Record, RecordError> {
        if let Some(error) = self.error.take().or(self.setup.overlooked(self.listed)) {
            return Err(error);
        }
        let is_bare_diagram = self.setup.has_board() && !self.listed;
        if !self.is_table
            && !is_bare_diagram
            && let Some(error) = self.unclear
        {
            return Err(error);
        }
        let line = self.setup.handicap.as_ref().map_or(last_line, |(line, _)| *line);
        self.begin(None).map_err(|cause| RecordError { line, cause })?;
        let mut record = Record {
            headers: self.headers,
            handicap_words: self.setup.handicap_words,
            continues_count: self.first.is_none_or(|number| number > 1),
            warnings: self.warnings,
            ..self.builder.expect("just made").record
        };
        for (color, name) in Color::iter().zip(self.titled) {
            if let Some(name) = name
                && record.player(color).is_none()
            {
                record.headers.push((SIDES[0][color.to_index()].into(), name));
            }
        }
        Ok(record)
    }
}

fn unclear(text: &str) -> String {
    format!(
        "it is unclear whether the moves in `{}` were played: \
         list them alone, or start the line with * to make it a comment",
        excerpt(text)
    )
}

/// Whether narrowed text starts as a hand's line does, with a few letters before 持駒.
fn is_about_hand(text: &str) -> bool {
    let owner = ["持駒", "持ち駒"].iter().find_map(|word| Some(text.split_once(word)?.0));
    owner.is_some_and(|owner| owner.chars().count() <= 6 && Owner::at_start(owner).is_none())
}

pub(super) fn read<'a>(
    mut lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    games: &mut Games,
) {
    let (mut game, mut last) = (Game::default(), 1);
    while let Some((number, raw)) = lines.next() {
        let text = narrow(raw);
        let line = classify(raw, &text);
        let has_board_next = || {
            let mut next = lines.clone().take(3).map(|(_, line)| line);
            next.find(|line| line.starts_with('|') || line.contains('駒'))
                .is_some_and(|line| line.starts_with('|'))
        };
        if game.ends_before(&text, &line, has_board_next)
            && !games.push(number, std::mem::take(&mut game).finish(last))
        {
            return;
        }
        match &line {
            // A title that starts with a number, or is a closing word.
            Line::Numbered(_, text) if !game.real && moves_in(text) == 0 => continue,
            Line::Moves(list) if !game.real && list.has_word() && moves_in(&text) == 0 => continue,
            Line::Numbered(..) | Line::Moves(_) => (game.real, game.listed) = (true, true),
            Line::Summary => game.listed = true,
            Line::Row(_) | Line::Opening | Line::Header("手合割", _) => game.real = true,
            _ => {}
        }
        if game.error.is_none() {
            game.line = number;
            let taken = game.take(raw, &text, &line);
            game.error = taken.err().map(|cause| RecordError { line: number, cause });
        }
        last = number;
    }
    if game.real || game.error.is_some() || game.unclear.is_some() {
        games.push(last, game.finish(last));
    } else if let Some(Ok(before)) = games.list.last_mut() {
        before.headers.append(&mut game.headers);
    }
}
