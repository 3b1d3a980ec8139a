//! Reading the games of a PSN or PGN file.

use super::moves::{WesternMove, parse_move};
use super::token::{Token, token};
use crate::Position;
use crate::record::builder::{Builder, LineEnd};
use crate::record::diagram::Diagram;
use crate::record::error::{RecordError, Warnings};
use crate::record::foul::FoulKind;
use crate::record::games::Games;
use crate::record::intent::{Intent, Resolved};
use crate::record::outcome::Outcome;
use crate::record::reason::Reason;
use crate::record::tree::Record;
use crate::text::{excerpt, narrow};

/// Limits how deep variations nest.
const MAX_DEPTH: usize = 100;

/// PGN's FEN as SFEN. It has the hands in brackets, and `w` for the side that moves first.
fn sfen_of_fen(fen: &str) -> Option<String> {
    let mut fields = fen.split_whitespace();
    let board = fields.next()?;
    let (board, hands) = board.trim_end_matches(']').split_once('[').unwrap_or((board, ""));
    let turn = if fields.next()? == "w" { 'b' } else { 'w' };
    let hands = if hands.is_empty() { fields.next().unwrap_or("-") } else { hands };
    Some(format!(
        "{board} {turn} {}",
        if hands.starts_with(char::is_numeric) { "-" } else { hands }
    ))
}

/// The game being read.
#[derive(Default)]
struct Game {
    tags: Vec<(String, String)>,
    /// Comments that came before the first move.
    comments: Vec<String>,
    builder: Option<Builder>,
    /// Its squares are named as on a chessboard, so "White" is the side that moves first.
    is_chess: bool,
    /// For each open variation, the end of the line that it interrupts.
    interrupted: Vec<LineEnd>,
    result: Option<Outcome>,
    error: Option<RecordError>,
    warnings: Warnings,
}

impl Game {
    fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str()).filter(|value| !matches!(*value, "" | "?" | "-"))
    }

    fn start(&self) -> Result<Position, String> {
        if let Some(variant) = self.tag("Variant")
            && !["shogi", "standard"].contains(&variant.to_lowercase().as_str())
        {
            return Err(format!("the variant `{}` is not shogi", excerpt(variant)));
        }
        let sfen = match (self.tag("SFEN"), self.tag("FEN"), self.tag("Handicap")) {
            (None, Some(fen), _) if self.is_chess || fen.contains('[') => {
                sfen_of_fen(fen).unwrap_or_default()
            }
            (Some(sfen), ..) | (_, Some(sfen), _) => sfen.into(),
            (.., Some(name)) => {
                let unknown = || format!("the handicap `{}` is unknown", excerpt(name));
                return Diagram::named(name).ok_or_else(unknown)?.position();
            }
            _ => return Ok(Position::start()),
        };
        Position::parse(&sfen).map_err(|error| error.to_string())
    }

    fn builder(&mut self) -> Result<&mut Builder, String> {
        if self.builder.is_none() {
            let builder = self.builder.insert(Builder::new(self.start()?));
            for comment in self.comments.drain(..) {
                builder.comment(&comment);
            }
        }
        Ok(self.builder.as_mut().expect("just made"))
    }

    fn comment(&mut self, text: &str) {
        match &mut self.builder {
            _ if text.is_empty() => {}
            Some(builder) => builder.comment(text),
            None => self.comments.push(text.into()),
        }
    }

    fn play(&mut self, mut intent: Intent, word: &str, line: usize) -> Result<(), String> {
        let is_chess = self.is_chess;
        let builder = self.builder()?;
        // Chess notation marks a check with +, so that is its meaning where no promotion is
        // possible.
        if is_chess
            && let Some(position) = builder.position()
            && let Ok(Resolved::Foul { kind: FoulKind::Impossible, .. }) =
                intent.resolve(position, false)
        {
            intent.promotes = false;
        }
        builder.play(&intent, word, line)
    }

    /// Starts a variation, which replaces the last move of the current line.
    fn open_variation(&mut self) -> Result<(), String> {
        let line_start = self.interrupted.last().map_or(0, |outer| outer.length - 1);
        let builder = self.builder()?;
        let end = builder.line_end();
        if end.length <= line_start {
            return Err("a variation follows no move".into());
        }
        builder.rewind(end.length - 1);
        self.interrupted.push(end);
        if self.interrupted.len() > MAX_DEPTH {
            return Err(format!("variations are more than {MAX_DEPTH} deep"));
        }
        Ok(())
    }

    fn read_word(&mut self, word: &str, line: usize) -> Result<(), String> {
        if let Some(result) = Outcome::of_score(word) {
            self.result = Some(result);
        } else if let Some(WesternMove { intent, is_chess }) = parse_move(word) {
            self.is_chess |= is_chess;
            self.play(intent, word, line)?;
        } else if word == "(" {
            self.open_variation()?;
        } else if word == ")" {
            let end = self.interrupted.pop().ok_or("`)` closes no variation")?;
            self.builder()?.return_to(end);
        } else if matches!(word, "--" | "pass") {
            self.builder()?.pass()?;
        } else if let Some(reason) = Reason::in_text(word) {
            self.builder()?.word(reason.japanese())?;
        } else if !word.starts_with(['$', '!', '?']) {
            return Err(format!("`{}` is not a move in Western notation", excerpt(word)));
        }
        Ok(())
    }

    fn has_begun(&self) -> bool {
        self.builder.is_some() || self.error.is_some() || !self.tags.is_empty()
    }

    fn finish(mut self, line: usize) -> Result<Record, RecordError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if !self.interrupted.is_empty() {
            return Err(RecordError { line, cause: "a variation is not closed".into() });
        }
        self.builder().map_err(|cause| RecordError { line, cause })?;
        let [first, second] = if self.is_chess { ["White", "Black"] } else { ["Black", "White"] };
        let (first_elo, second_elo) = (format!("{first}Elo"), format!("{second}Elo"));
        let names = [
            ("先手", ["Sente", first]),
            ("後手", ["Gote", second]),
            ("先手レート", ["SenteElo", &first_elo]),
            ("後手レート", ["GoteElo", &second_elo]),
            ("棋戦", ["Event"; 2]),
            ("場所", ["Site"; 2]),
            ("開始日時", ["Date"; 2]),
            ("戦型", ["Opening"; 2]),
        ];
        let headers = names.iter().filter_map(|(key, tags)| {
            Some((key.to_string(), tags.iter().find_map(|tag| self.tag(tag))?.to_owned()))
        });
        let headers = headers.collect();
        let result = self.tag("Result").and_then(Outcome::of_score);
        let result = result.filter(|it| *it != Outcome::default()).or(self.result);
        let reason = self.tag("Termination").and_then(Reason::in_text);
        let mut record =
            Record { headers, warnings: self.warnings, ..self.builder.expect("just made").record };
        if let Some(result) = result {
            let reason = reason.or(record.ending().and_then(Reason::in_text)).or(result.reason);
            record.conclude(Outcome { reason, ..result });
        }
        Ok(record)
    }
}

pub(in crate::record) fn read<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    games: &mut Games,
) {
    let mut game = Game::default();
    let mut last_line = 1;
    let mut in_comment = false;
    let mut comment_line = 1;
    for (line, raw) in lines {
        let has_move = || raw.split([' ', '.', ',']).any(|word| parse_move(word).is_some());
        let is_title = game.builder.is_none() && !in_comment && !raw.contains(['[', '{']);
        if is_title && !has_move() || raw.starts_with("```") {
            game.warnings.pass_over(line, raw);
            continue;
        }
        let mut rest = raw;
        while !rest.is_empty() {
            if !in_comment {
                comment_line = line;
            }
            let (token, after) = token(rest, &mut in_comment);
            rest = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            let starts_game = match (&token, &game.builder) {
                (Token::Tag(..), Some(_)) => true,
                (Token::Number("1."), Some(builder)) => {
                    game.interrupted.is_empty() && builder.length() > 0
                }
                (Token::Word(word), Some(_)) => game.result.is_some() && parse_move(word).is_some(),
                _ => false,
            };
            if starts_game {
                games.push(line, std::mem::take(&mut game).finish(last_line));
                if games.is_over_limit() {
                    return;
                }
            }
            match token {
                _ if game.error.is_some() => {}
                Token::Tag(key, value) => game.tags.push((key.into(), value)),
                Token::Comment(text) => game.comment(text),
                Token::Time(time) => {
                    if let Some(builder) = &mut game.builder {
                        builder.time(time);
                    }
                }
                Token::Number(_) => {}
                Token::Word(word) => {
                    let result = game.read_word(&narrow(word), line);
                    game.error = result.err().map(|cause| RecordError { line, cause });
                    // A tag starts a new game only once there is a builder, so a failed game needs
                    // one too.
                    if game.error.is_some() {
                        game.builder.get_or_insert_with(|| Builder::new(Position::start()));
                    }
                }
            }
            last_line = line;
        }
    }
    if in_comment {
        game.error = Some(RecordError { line: comment_line, cause: "`{` is not closed".into() });
    }
    if game.has_begun() {
        games.push(last_line, game.finish(last_line));
    }
}
