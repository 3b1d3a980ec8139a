//! Reading the games of a KIF or KI2 file, a line at a time.

use super::line::{Line, classify, is_about_hand, starts_with_move};
use super::list::{Item, List, ListedMove, moves_in};
use super::setup::{HandicapHeader, MovesBefore, Setup};
use crate::Color;
use crate::record::builder::Builder;
use crate::record::error::{RecordError, Warnings};
use crate::record::games::Games;
use crate::record::japanese::{self, is_mark};
use crate::record::outcome::Outcome;
use crate::record::sides::SideNames;
use crate::record::time::Time;
use crate::record::tree::Record;
use crate::text::{excerpt, narrow};

/// Headers whose moves describe the game, and are no part of it.
const DESCRIPTIVE_HEADERS: [&str; 6] = ["戦型", "備考", "表題", "作品名", "棋戦", "作意"];

/// The game being read.
#[derive(Default)]
struct Game {
    /// The number of the line being read.
    line: usize,
    headers: Vec<(String, String)>,
    /// The players that a title such as `▲山田 △佐藤` names, indexed by colour.
    title_players: [Option<String>; 2],
    /// Comments and bookmarks that came before the first move.
    notes: Vec<String>,
    setup: Setup,
    /// The number that the first move is written with.
    first_number: Option<usize>,
    builder: Option<Builder>,
    error: Option<RecordError>,
    warnings: Warnings,
    /// The first line with moves that may or may not have been played.
    first_unclear: Option<RecordError>,
    /// How many such moves there have been.
    unclear_moves: usize,
    /// The move number of the last `変化` line. The builder goes back there only when a move
    /// follows.
    pending_variation: Option<usize>,
    /// The number of moves in the main line, once the variations have begun.
    main_moves: Option<usize>,
    /// Its moves have numbers and origins, so a sentence among them cannot be more of the game.
    is_table: bool,
    /// It has moves, a diagram or a handicap. Headers alone may belong to the game before.
    has_begun: bool,
    /// Moves or a summary have been read, so a header may start the next game.
    has_moves: bool,
    /// The current line of play has been given its result.
    has_result: bool,
}

impl Game {
    /// The builder. The first call ends the start position, whose turn the `first` move may decide.
    fn builder(&mut self, first: Option<&ListedMove>) -> Result<&mut Builder, String> {
        if self.builder.is_none() {
            let builder = self.builder.insert(self.setup.start(first, self.first_number)?);
            for note in self.notes.drain(..) {
                builder.note(&note);
            }
        }
        Ok(self.builder.as_mut().expect("just made"))
    }

    /// The builder, at the place where the next move or closing word goes.
    fn builder_for_next(&mut self, first: Option<&ListedMove>) -> Result<&mut Builder, String> {
        let pending_variation = self.pending_variation.take();
        let first_number = self.first_number;
        let builder = self.builder(first)?;
        if let Some(number) = pending_variation {
            // KI2 has no move numbers to show whether `number` counts from 1 or from the diagram's
            // count, so the latter is assumed wherever it is possible.
            let counted = builder.record.first_move_number() as usize;
            let first = first_number.unwrap_or(if number < counted { 1 } else { counted });
            let length = number.checked_sub(first).filter(|&length| length <= builder.length());
            builder.rewind(length.ok_or(format!("there is no move {number} to vary"))?);
        }
        Ok(builder)
    }

    fn read_list(&mut self, list: &List) -> Result<(), String> {
        if list.rest_has_move() {
            return Err(format!("`{}` is not a move", excerpt(list.rest)));
        }
        let line = self.line;
        let builder = self.builder_for_next(list.moves().next())?;
        for item in &list.items {
            if let Item::Move(ListedMove { side: Some(side), text, .. })
            | Item::Word { side: Some(side), text } = item
                && builder.position().is_some_and(|position| position.turn() != *side)
            {
                return Err(format!("`{}` is out of turn", excerpt(text)));
            }
            match item {
                Item::Move(ListedMove { intent, text, .. }) => {
                    if let Some(word) = builder.last_word() {
                        return Err(format!(
                            "`{}`, before this move, is not a move",
                            excerpt(word)
                        ));
                    }
                    builder.play(intent, text, line)?
                }
                Item::Word { text: "パス", .. } => builder.pass()?,
                Item::Word { text, .. } => builder.word(text)?,
                Item::Time(time) => builder.time(*time),
                // A number in brackets is the number of a move.
                Item::Remark(text) if text.parse::<u32>().is_ok() => {}
                Item::Remark(text) => builder.comment(text),
            }
        }
        if list.rest.starts_with("まで") {
            self.read_summary(list.rest)?;
        } else if !list.rest.is_empty() {
            builder.comment(list.rest);
            self.warnings.add(line, format!("`{}` is taken as a comment", excerpt(list.rest)));
        }
        Ok(())
    }

    /// Reads the one move or closing word that follows a move number.
    fn read_numbered(&mut self, number: usize, text: &str) -> Result<(), String> {
        let list = List::read(text);
        if self.builder.is_none() {
            self.first_number = Some(number);
        }
        let Some(listed) = list.moves().next() else {
            // Programs have closing words of their own, and some give them the last move's number.
            let (word, rest) = text.split_at(text.find(['(', '+']).unwrap_or(text.len()));
            let word = word.trim_start_matches(is_mark).trim();
            if word.is_empty() || japanese::starts_like_a_move(word) || moves_in(text) > 0 {
                return Err(format!("`{}` is not a move", excerpt(text.trim())));
            }
            let builder = self.builder_for_next(None)?;
            if word == "パス" {
                builder.pass()?
            } else {
                builder.word(word)?
            }
            if let Some(time) = Time::parse(rest.trim_matches(['(', ')', '+', ' '])) {
                builder.time(time);
            }
            return Ok(());
        };
        if list.moves().count() > 1 {
            return Err(unclear_message(text));
        }
        self.is_table |= listed.intent.from.is_some();
        let length = self.builder_for_next(Some(listed))?.length();
        match self.first_number.map(|first| first.saturating_add(length)) {
            Some(expected) if number != expected => {
                Err(format!("move {number} comes where move {expected} should"))
            }
            _ => self.read_list(&list),
        }
    }

    /// Reads a line such as `まで64手で後手の勝ち`.
    fn read_summary(&mut self, text: &str) -> Result<(), String> {
        let main_moves = self.main_moves;
        let builder = self.builder(None)?;
        let says_result = |text: &str| builder.record.outcome_in(text) != Outcome::default();
        // After the variations have begun, a summary belongs to the main line only if it gives that
        // line's length and not the variation's.
        let is_main = main_moves.is_none_or(|moves| {
            narrow(text).starts_with(&format!("まで{moves}手")) && builder.moves_played() != moves
        });
        let gives_result = says_result(text);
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
        self.has_result |= gives_result;
        Ok(())
    }

    /// Notes a line with `count` moves that may be only a comment.
    fn note_unclear_moves(&mut self, raw: &str, count: usize) {
        // A single move in a title is safe to pass over: had it been the game's first move, the
        // next would be refused as out of turn.
        self.unclear_moves += count;
        if !self.has_result && (self.has_moves || self.setup.has_board() || self.unclear_moves > 1)
        {
            self.first_unclear
                .get_or_insert(RecordError { line: self.line, cause: unclear_message(raw) });
        }
    }

    /// Adds one line to the game. `text` is `raw`, narrowed, and `line` is its meaning.
    fn read_line(&mut self, raw: &str, text: &str, line: &Line) -> Result<(), String> {
        if matches!(line, Line::Hand(..) | Line::Turn(_) | Line::Header(..)) {
            self.setup.handicap_words |= SideNames::HANDICAP.is_prefix_of(text);
        }
        if !self.has_moves && matches!(line, Line::Header(..) | Line::Players(_) | Line::Unknown) {
            self.setup.note_other_line(self.line, raw);
        }
        match *line {
            Line::Ignored | Line::GameStart | Line::Header("手合割", "") => {}
            Line::Note => {
                // The mark is narrowed, and the text after it is kept as it was written.
                let mark = text.chars().take(1);
                let note: String = mark.chain(raw.chars().skip(1)).collect();
                match &mut self.builder {
                    Some(builder) if self.pending_variation.is_none() => builder.note(&note),
                    Some(_) => self.builder_for_next(None)?.note(&note),
                    None => self.notes.push(note),
                }
            }
            Line::Header("手合割", name) => {
                self.setup.handicap = Some(HandicapHeader { line: self.line, name: name.into() })
            }
            Line::Header(key, _) if is_about_hand(key) => {
                return Err(format!("`{}` does not say whose hand it is", excerpt(raw)));
            }
            Line::Header(key, value) => {
                if key == "手番" && !value.is_empty() {
                    self.setup.turn_header = Some(value.into());
                }
                if !DESCRIPTIVE_HEADERS.iter().any(|it| key.ends_with(it)) && moves_in(text) > 1 {
                    self.note_unclear_moves(raw, moves_in(text));
                }
                self.headers.push((key.into(), value.into()));
            }
            Line::Players(ref players) if !self.has_moves => {
                for &(color, name) in players {
                    self.title_players[color.to_index()].get_or_insert_with(|| name.into());
                }
            }
            Line::Players(_) => return Err(format!("`{}` is not a move", excerpt(raw))),
            Line::Hand(owner, pieces) => self.setup.add_hand(owner, pieces)?,
            Line::Row(row) => self.setup.add_row(row)?,
            Line::Turn(_) if self.has_moves => self.warnings.pass_over(self.line, raw),
            Line::Turn(owner) => self.setup.turn = Some(owner.usual_side()),
            Line::MovesBefore(count, words) => {
                self.setup.before = Some(MovesBefore { count, words: words.into() })
            }
            // ShogiHome once saved such a line among the headers.
            Line::Variation(_) if !self.has_moves => {}
            Line::Variation(number) => {
                let moves = self.builder(None)?.moves_played();
                self.main_moves.get_or_insert(moves);
                self.pending_variation = Some(number);
                self.has_result = false;
            }
            Line::Numbered(number, words) => self.read_numbered(number, words)?,
            Line::Moves(ref list) if !self.is_table || starts_with_move(text) => {
                self.read_list(list)?
            }
            Line::Moves(_) | Line::Prose => {
                self.note_unclear_moves(raw, moves_in(text));
                self.warnings.pass_over(self.line, raw);
            }
            Line::Summary => self.read_summary(raw)?,
            Line::Unknown if !self.has_moves && self.has_begun && is_about_hand(text) => {
                return Err(format!("`{}` is not a hand", excerpt(raw)));
            }
            Line::Unknown if self.has_moves && text.trim_end_matches('。').ends_with("の勝ち") => {
                self.read_summary(&format!("まで{raw}"))?
            }
            Line::Unknown if self.has_begun => self.warnings.pass_over(self.line, raw),
            // Before the game has begun, it is a title.
            Line::Unknown => {}
        }
        Ok(())
    }

    /// Whether `line` is the first of another game. `has_board_next` tells whether a diagram's rows
    /// follow it.
    fn ends_before(&self, text: &str, line: &Line, has_board_next: impl Fn() -> bool) -> bool {
        if !self.has_moves {
            return self.setup.has_board()
                && match *line {
                    Line::Row(_) => true,
                    Line::Hand(owner, _) => {
                        (owner.usual_side() == Color::White || self.setup.has_hand(owner))
                            && has_board_next()
                    }
                    Line::Header(key @ "作品名", _) => {
                        self.headers.iter().any(|(known, _)| known == key)
                    }
                    _ => false,
                };
        }
        match *line {
            Line::Header(key, _) => {
                SideNames::ALL.iter().any(|names| names.is_prefix_of(key))
                    || ["開始日時", "手合割", "棋戦", "作品名"].contains(&key)
            }
            Line::Hand(..) | Line::Row(_) | Line::GameStart => true,
            Line::Players(ref players) => players.len() == 2 && self.has_result,
            Line::Numbered(1, words) => self.pending_variation.is_none() && starts_with_move(words),
            Line::Moves(ref list) => {
                let starts_game = text.starts_with("初手")
                    || self.has_result && starts_with_move(text)
                    || text.starts_with("1.");
                self.pending_variation.is_none() && starts_game && list.moves().next().is_some()
            }
            _ => false,
        }
    }

    fn finish(mut self, last_line: usize) -> Result<Record, RecordError> {
        if let Some(error) = self.error.take().or(self.setup.misread_line(self.has_moves)) {
            return Err(error);
        }
        let is_bare_diagram = self.setup.has_board() && !self.has_moves;
        if !self.is_table
            && !is_bare_diagram
            && let Some(error) = self.first_unclear
        {
            return Err(error);
        }
        let line = self.setup.handicap.as_ref().map_or(last_line, |header| header.line);
        self.builder(None).map_err(|cause| RecordError { line, cause })?;
        let mut record = Record {
            headers: self.headers,
            handicap_words: self.setup.handicap_words,
            continues_count: self.first_number.is_none_or(|number| number > 1),
            warnings: self.warnings,
            ..self.builder.expect("just made").record
        };
        for (color, name) in Color::iter().zip(self.title_players) {
            if let Some(name) = name
                && record.player(color).is_none()
            {
                record.headers.push((SideNames::EVEN.of(color).into(), name));
            }
        }
        Ok(record)
    }
}

fn unclear_message(text: &str) -> String {
    format!(
        "it is unclear whether the moves in `{}` were played: \
         list them alone, or start the line with * to make it a comment",
        excerpt(text)
    )
}

pub(in crate::record) fn read<'a>(
    mut lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    games: &mut Games,
) {
    let mut game = Game::default();
    let mut last_line = 1;
    while let Some((number, raw)) = lines.next() {
        let text = narrow(raw);
        let line = classify(raw, &text);
        let has_board_next = || {
            let mut next = lines.clone().take(3).map(|(_, line)| line);
            next.find(|line| line.starts_with('|') || line.contains('駒'))
                .is_some_and(|line| line.starts_with('|'))
        };
        if game.ends_before(&text, &line, has_board_next) {
            games.push(number, std::mem::take(&mut game).finish(last_line));
            if games.is_over_limit() {
                return;
            }
        }
        match &line {
            // Before the game has begun, a title may start with a number or be a closing word.
            Line::Numbered(_, text) if !game.has_begun && moves_in(text) == 0 => continue,
            Line::Moves(list) if !game.has_begun && list.has_word() && moves_in(&text) == 0 => {
                continue;
            }
            Line::Numbered(..) | Line::Moves(_) => {
                game.has_begun = true;
                game.has_moves = true;
            }
            Line::Summary => game.has_moves = true,
            Line::Row(_) | Line::GameStart | Line::Header("手合割", _) => game.has_begun = true,
            _ => {}
        }
        if game.error.is_none() {
            game.line = number;
            let result = game.read_line(raw, &text, &line);
            game.error = result.err().map(|cause| RecordError { line: number, cause });
        }
        last_line = number;
    }
    if game.has_begun || game.error.is_some() || game.first_unclear.is_some() {
        games.push(last_line, game.finish(last_line));
    } else if let Some(Ok(before)) = games.list.last_mut() {
        // Some programs write headers after the moves.
        before.headers.append(&mut game.headers);
    }
}
