//! KIF and KI2, which differ only in how they list the moves.

use super::builder::Builder;
use super::diagram::Diagram;
use super::japanese::{self, BLACK_MARKS, is_mark, narrow};
use super::{Games, Record, RecordError};
use crate::Color;
use crate::text::excerpt;

/// What a line is. Its text is narrowed, except where it is the user's.
enum Line<'a> {
    Ignored,
    Note,
    Header(&'a str, &'a str),
    Hand(Color, &'a str),
    Row(&'a str),
    Turn(Color),
    MovesBefore(u32),
    /// `手数----指手`, or `#KIF`: what follows is a new game.
    Opening,
    Variation(usize),
    Numbered(usize, &'a str),
    Moves(&'a str),
    Summary,
}

fn side(text: &str) -> Option<(Color, &str)> {
    let names = [
        ("先手", Color::Black),
        ("下手", Color::Black),
        ("後手", Color::White),
        ("上手", Color::White),
    ];
    names.into_iter().find_map(|(name, color)| Some((color, text.strip_prefix(name)?)))
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

fn numbered(text: &str) -> Option<Line<'_>> {
    let (number, rest) = leading_number(text)?;
    let words = rest.trim_start_matches(['.', ' ']).trim_start_matches(is_mark);
    if japanese::parse(words).is_some() || rest.starts_with(' ') && !rest.contains("手目") {
        return Some(Line::Numbered(number, words));
    }
    // With no space after the number, its last digit is the file's.
    let digits = text.len() - rest.len();
    (digits > 1 && japanese::parse(&text[digits - 1..]).is_some() && text.contains(['(', '打']))
        .then(|| Line::Numbered(number / 10, &text[digits - 1..]))
}

fn classify<'a>(raw: &'a str, text: &'a str) -> Line<'a> {
    let after = |prefix: &str| text.strip_prefix(prefix);
    let header = raw.split_once('：').or_else(|| raw.split_once(':'));
    let header = header.map(|(key, value)| (key.trim(), value.trim()));
    if raw.starts_with(['*', '&']) {
        Line::Note
    } else if text.starts_with("#KI") || text.starts_with("手数") && text.contains("指手") {
        Line::Opening
    } else if text.starts_with('#') || text.starts_with("9 8 7") {
        Line::Ignored
    } else if let Some(row) = after("|") {
        Line::Row(row)
    } else if let Some((number, _)) = after("手数=").and_then(leading_number) {
        Line::MovesBefore(number.try_into().unwrap_or(u32::MAX))
    } else if let Some((number, _)) =
        after("変化").and_then(|rest| leading_number(rest.trim_start_matches([':', ' '])))
    {
        Line::Variation(number)
    } else if text.starts_with("まで") {
        Line::Summary
    } else if let Some((color, "番")) = side(text) {
        Line::Turn(color)
    } else if let Some(line) = numbered(text) {
        line
    } else if japanese::parse(text.trim_start_matches(is_mark)).is_some() {
        Line::Moves(text)
    } else if let Some((key, value)) = header {
        match side(key) {
            Some((color, "の持駒" | "の持ち駒" | "持駒")) => Line::Hand(color, value),
            _ if key == "持駒" => Line::Hand(Color::Black, value),
            _ => Line::Header(key, value),
        }
    } else if text.starts_with(is_mark) {
        Line::Moves(text)
    } else {
        Line::Ignored
    }
}

/// Whether a line shows that its file is KIF or KI2.
pub(super) fn recognises(raw: &str) -> bool {
    match classify(raw, &narrow(raw)) {
        Line::Header(key, _) => key == "手合割",
        Line::Numbered(_, text) | Line::Moves(text) => {
            japanese::parse(text.trim_start_matches(is_mark)).is_some()
        }
        Line::Hand(..) | Line::Opening => true,
        _ => false,
    }
}

/// Whether KIF would read `key：value` as that header.
pub(super) fn is_plain_header(key: &str) -> bool {
    let raw = format!("{key}：");
    matches!(classify(&raw, &narrow(&raw)), Line::Header(read, _) if read == key)
}

/// `( 0:16/00:01:20)`, as seconds.
fn times(text: &str) -> Option<(u32, Option<u32>)> {
    let inside = text.split_once('(')?.1.split(')').next()?;
    let mut clocks = inside.split('/').map(|clock| {
        let mut parts = clock.split(':').map(|part| part.split('.').next()?.trim().parse().ok());
        parts.try_fold(0_u32, |sum, part| sum.checked_mul(60)?.checked_add(part?))
    });
    Some((clocks.next()??, clocks.next().flatten()))
}

#[derive(Default)]
struct Game {
    /// The number of the line being read.
    line: usize,
    headers: Vec<(String, String)>,
    notes: Vec<String>,
    handicap: Option<(usize, String)>,
    diagram: Option<Diagram>,
    rows: usize,
    turn: Option<Color>,
    /// The number of the first move.
    first: Option<usize>,
    moves_before: u32,
    builder: Option<Builder>,
    error: Option<RecordError>,
    /// Something in it says that it is a game, and not stray lines after one.
    real: bool,
    /// Moves have been listed, so a header belongs to the next game.
    listed: bool,
}

impl Game {
    fn builder(&mut self) -> Result<&mut Builder, String> {
        if self.builder.is_none() {
            let named = self.handicap.as_ref().map(|(_, name)| (name, Diagram::named(name)));
            let mut diagram = match (self.rows, named) {
                (9, named) => {
                    let turn = named.and_then(|(_, named)| named).map(|named| named.turn);
                    let diagram = self.diagram.take().expect("it has rows");
                    Diagram { turn: turn.unwrap_or(Color::Black), ..diagram }
                }
                (0, None) => Diagram::even(),
                (0, Some((name, named))) => named.ok_or_else(|| {
                    format!("the handicap `{}` is unknown, and there is no diagram", excerpt(name))
                })?,
                (rows, _) => return Err(format!("the diagram has {rows} rows, not 9")),
            };
            diagram.turn = self.turn.unwrap_or(diagram.turn);
            diagram.move_number = self.moves_before.saturating_add(1);
            let builder = self.builder.insert(Builder::new(diagram.position()?));
            self.notes.drain(..).for_each(|note| builder.note(&note));
        }
        Ok(self.builder.as_mut().expect("just made"))
    }

    /// Takes a move or a closing word, and returns what follows it.
    fn action<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        let (line, builder) = (self.line, self.builder()?);
        if let Some((intent, rest)) = japanese::parse(text) {
            if let Some(word) = builder.last_word().filter(|word| japanese::parse(word).is_none()) {
                return Err(format!("`{}`, before this move, is not a move", excerpt(word)));
            }
            return builder
                .play(&intent, text[..text.len() - rest.len()].trim(), line)
                .map(|()| rest);
        }
        let (word, rest) = text.split_at(text.find(['(', '+']).unwrap_or(text.len()));
        match word.trim() {
            "パス" => builder.pass()?,
            word if word.is_empty() || japanese::starts_like_a_move(word) => {
                return Err(format!("`{}` is not a move", excerpt(text.trim())));
            }
            word => builder.word(word)?,
        }
        Ok(rest)
    }

    fn numbered(&mut self, number: usize, text: &str) -> Result<(), String> {
        let is_move = japanese::parse(text).is_some();
        let first = *self.first.get_or_insert(number);
        let builder = self.builder()?;
        // Some programs give the closing word the last move's number.
        let expected = first.saturating_add(builder.length());
        if is_move && number != expected {
            return Err(format!("move {number} comes where move {expected} should"));
        }

        if let Some((spent, total)) = times(self.action(text)?) {
            self.builder()?.time(spent, total);
        }
        Ok(())
    }

    fn moves(&mut self, mut text: &str) -> Result<(), String> {
        while let Some(mark) = text.chars().next() {
            let turn = self.builder()?.position().map(|position| position.turn());
            let marked = is_mark(mark)
                .then(|| if BLACK_MARKS.contains(&mark) { Color::Black } else { Color::White });
            let rest = text.trim_start_matches(is_mark);
            let one = &rest[..rest.find(is_mark).unwrap_or(rest.len())];
            if one.starts_with("まで") {
                break;
            }
            if turn.zip(marked).is_some_and(|(turn, marked)| turn != marked) {
                return Err(format!("`{mark}{}` is out of turn", excerpt(one.trim())));
            }
            // Some programs leave the marks out.
            let mut after = self.action(one)?;
            while japanese::parse(after).is_some() {
                after = self.action(after)?;
            }
            text = rest[one.len()..].trim_start();
        }
        Ok(())
    }

    fn take(&mut self, number: usize, raw: &str, line: Line) -> Result<(), String> {
        self.line = number;
        match line {
            Line::Ignored | Line::Opening => {}
            Line::Note => match &mut self.builder {
                Some(builder) => builder.note(raw),
                None => self.notes.push(raw.into()),
            },
            Line::Header("手合割", "") => {}
            Line::Header("手合割", name) => self.handicap = Some((number, name.into())),
            Line::Header(key, value) => self.headers.push((key.into(), value.into())),
            Line::Hand(color, text) => {
                self.diagram.get_or_insert_with(Diagram::empty).read_hand(color, text)?
            }
            Line::Row(row) => {
                self.rows += 1;
                self.diagram.get_or_insert_with(Diagram::empty).read_row(self.rows, row)?
            }
            Line::Turn(color) => self.turn = Some(color),
            Line::MovesBefore(count) => self.moves_before = count,
            Line::Variation(number) => {
                let first = self.first.unwrap_or(1);
                let builder = self.builder()?;
                let length = number.checked_sub(first).filter(|&length| length <= builder.length());
                builder.rewind(length.ok_or(format!("there is no move {number} to vary"))?);
            }
            Line::Numbered(number, text) => self.numbered(number, text)?,
            Line::Moves(text) => self.moves(text)?,
            Line::Summary => _ = self.builder()?.record.summary.get_or_insert_with(|| raw.into()),
        }
        Ok(())
    }

    fn finish(mut self, last_line: usize) -> Result<Record, RecordError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let line = self.handicap.as_ref().map_or(last_line, |(line, _)| *line);
        self.builder().map_err(|cause| RecordError { line, cause })?;
        Ok(Record { headers: self.headers, ..self.builder.expect("just made").record })
    }
}

pub(super) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>, games: &mut Games) {
    let (mut game, mut last, mut in_variation) = (Game::default(), 1, false);
    for (number, raw) in lines {
        let text = narrow(raw);
        let line = classify(raw, &text);
        let is_move = |text| japanese::parse(text).is_some();
        let starts_game = match line {
            Line::Header(key, _) => {
                side(key).is_some() || ["開始日時", "手合割", "棋戦", "作品名"].contains(&key)
            }
            Line::Hand(..) | Line::Row(_) | Line::Opening => true,
            Line::Numbered(1, text) => !in_variation && is_move(text),
            _ => false,
        };
        let next_diagram = matches!(line, Line::Hand(Color::White, _)) && game.rows == 9;
        if (starts_game && game.listed || next_diagram)
            && !games.push(number, std::mem::take(&mut game).finish(last))
        {
            return;
        }
        match line {
            // A title that starts with a number.
            Line::Numbered(_, text) if !game.real && !is_move(text) => continue,
            Line::Numbered(..) | Line::Moves(_) => (game.real, game.listed) = (true, true),
            Line::Summary => game.listed = true,
            Line::Row(_) | Line::Opening | Line::Header("手合割", _) => game.real = true,
            _ => {}
        }
        if matches!(line, Line::Numbered(..) | Line::Variation(_)) {
            in_variation = matches!(line, Line::Variation(_));
        }
        if game.error.is_none() {
            game.error =
                game.take(number, raw, line).err().map(|cause| RecordError { line: number, cause });
        }
        last = number;
    }
    match games.list.last_mut() {
        Some(Ok(before)) if !game.real => before.headers.append(&mut game.headers),
        _ if game.real || game.error.is_some() => _ = games.push(last, game.finish(last)),
        _ => {}
    }
}
