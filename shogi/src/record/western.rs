//! Western notation: PSN, PGN, and bare lists such as `1. P-7f P-3d 2. Bx2b+`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::builder::{Builder, clocks};
use super::diagram::Diagram;
use super::file::Warnings;
use super::intent::{Intent, Resolved};
use super::japanese::{narrow, square};
use super::{FoulKind, Games, Outcome, Reason, Record, RecordError, pattern};
use crate::text::excerpt;
use crate::{Color, PieceType, Position};

/// Limits how deep variations nest.
const MAX_DEPTH: usize = 100;

/// `[Sente "Yamada"]`.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]"#));
/// The piece, the origin or a part of it, the action, the square, and the promotion.
static MOVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(\+?[PLNSGBRKTHD]|)\(?([1-9a-i]{0,2}?)\)?([-x*'@]?)([1-9][1-9a-i]|[a-i][1-9]|)(=\+?[A-Z]|[+=]?)[#!?]*$",
    )
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+(?:\.+|…|\s|$)"));

/// A move, and whether its squares are a chessboard's: files a to i from the first player's left,
/// and ranks 1 to 9 from that player's side.
fn parse_move(word: &str) -> Option<(Intent, bool)> {
    use PieceType as P;
    let (_, [piece, origin, action, target, promotion]) = MOVE.captures(word)?.extract();
    let is_chess = target.starts_with(char::is_alphabetic);
    // Each of a square's signs gives a file or a rank.
    let place = |text: &str| {
        let (mut file, mut rank) = (None, None);
        for sign in text.bytes().map(usize::from) {
            match (sign.checked_sub(0x60), is_chess) {
                (Some(letter), true) => file = Some(10 - letter),
                (Some(letter), false) => rank = Some(letter),
                (None, true) => rank = Some(10 - (sign - 0x30)),
                (None, false) if file.is_none() => file = Some(sign - 0x30),
                (None, false) => rank = Some(sign - 0x30),
            }
        }
        (file, rank)
    };
    let whole = |text: &str| place(text).0.zip(place(text).1).and_then(|(x, y)| square(x, y));
    let kinds = [P::PAWN, P::LANCE, P::KNIGHT, P::SILVER, P::GOLD, P::BISHOP, P::ROOK, P::KING];
    let kinds = kinds.into_iter().chain([P::PRO_PAWN, P::HORSE, P::DRAGON]);
    let mut letters = "PLNSGBRKTHD".chars().zip(kinds);
    let named = letters.find(|(letter, _)| piece.ends_with(*letter)).map(|(_, kind)| kind);
    let (from, drops) = (whole(origin), matches!(action, "*" | "'" | "@"));
    let kind = match named {
        Some(kind) if piece.starts_with('+') => Some(kind.promote()),
        None if from.is_none() => is_chess.then_some(Some(P::PAWN))?,
        named => named,
    };
    // `Sx` takes back.
    if target.is_empty() && action != "x" || origin.len() == 2 && from.is_none() {
        return None;
    }
    let intent = Intent {
        to: whole(target),
        from,
        kind,
        promotes: !matches!(promotion, "" | "="),
        drops,
        on_board: !drops,
        origin: place(origin),
        ..Intent::default()
    };
    Some((intent, is_chess))
}

/// Whether a line shows that its file is in Western notation.
pub(super) fn recognises(line: &str) -> bool {
    let number = NUMBER.find(line).map_or(0, |number| number.end());
    let word = line[number..].split([' ', '\t', ',']).find(|word| !word.is_empty());
    let is_sure = |word: &str| number > 0 || word.starts_with(char::is_uppercase);
    TAG.is_match(line)
        || word.is_some_and(|word| is_sure(word) && parse_move(word).is_some())
            // `B*4e` is USI too.
            && (number > 0 || !super::lines::is_usi(line))
}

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

#[derive(Default)]
struct Game {
    tags: Vec<(String, String)>,
    comments: Vec<String>,
    builder: Option<Builder>,
    is_chess: bool,
    /// For each open variation: the length of the line that it left, and that line's last node.
    left: Vec<(usize, usize)>,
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
            self.comments.drain(..).for_each(|comment| builder.comment(&comment));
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
        // In chess, + is a check.
        if is_chess
            && let Some(position) = builder.position()
            && let Ok(Resolved::Foul(FoulKind::Impossible, _)) = intent.resolve(position, false)
        {
            intent.promotes = false;
        }
        builder.play(&intent, word, line)
    }

    fn word(&mut self, word: &str, line: usize) -> Result<(), String> {
        if let Some(result) = Outcome::of_score(word) {
            self.result = Some(result);
        } else if let Some((intent, is_chess)) = parse_move(word) {
            self.is_chess |= is_chess;
            self.play(intent, word, line)?;
        } else if word == "(" {
            let floor = self.left.last().map_or(0, |(length, _)| length - 1);
            let builder = self.builder()?;
            let (length, node) = (builder.length(), builder.latest());
            let before = length.checked_sub(1).filter(|&before| before >= floor);
            builder.rewind(before.ok_or("a variation follows no move")?);
            self.left.push((length, node));
            if self.left.len() > MAX_DEPTH {
                return Err(format!("variations are more than {MAX_DEPTH} deep"));
            }
        } else if word == ")" {
            let (length, node) = self.left.pop().ok_or("`)` closes no variation")?;
            self.builder()?.return_to(length, node);
        } else if matches!(word, "--" | "pass") {
            self.builder()?.pass()?;
        } else if let Some(reason) = Reason::in_text(word) {
            self.builder()?.word(reason.japanese())?;
        } else if !word.starts_with(['$', '!', '?']) {
            return Err(format!("`{}` is not a move in Western notation", excerpt(word)));
        }
        Ok(())
    }

    fn is_real(&self) -> bool {
        self.builder.is_some() || self.error.is_some() || !self.tags.is_empty()
    }

    fn finish(mut self, line: usize) -> Result<Record, RecordError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if !self.left.is_empty() {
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

impl Outcome {
    /// `1-0` is a win for the side that moves first in an even game.
    pub(super) fn of_score(score: &str) -> Option<Self> {
        Some(match score {
            "1-0" => Self { winner: Some(Color::Black), reason: None },
            "0-1" => Self { winner: Some(Color::White), reason: None },
            "1/2-1/2" | "½-½" => Self { winner: None, reason: Some(Reason::Draw) },
            "*" => Self::default(),
            _ => return None,
        })
    }
}

enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    Time(super::Time),
    Number(&'a str),
    Word(&'a str),
}

/// A semicolon starts a comment in PGN, but in a typed list it stands between moves.
fn is_only_moves(text: &str) -> bool {
    let mut words = text.split([' ', '.', ',', ';']).filter(|word| !word.is_empty());
    let is_move = |word: &str| parse_move(word).is_some();
    let is_listed = |word: &str| {
        is_move(word) || word.parse::<u32>().is_ok() || Outcome::of_score(word).is_some()
    };
    !text.trim_start().starts_with(';') && words.clone().any(is_move) && words.all(is_listed)
}

/// The token that `text` starts with, and the rest. `in_comment`: a `{` is open.
fn token<'a>(text: &'a str, in_comment: &mut bool) -> (Token<'a>, &'a str) {
    static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\(([\d:/. ]+)\)"));
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:\+?[A-Z]\([1-9][1-9a-i]\))?[^\s,(){;]+|^."));
    if *in_comment || text.starts_with('{') {
        let text = text.strip_prefix('{').unwrap_or(text);
        let closed = text.split_once('}');
        *in_comment = closed.is_none();
        let (comment, rest) = closed.unwrap_or((text, ""));
        (Token::Comment(comment.trim()), rest)
    } else if let Some(moves) = text.strip_prefix(';').filter(|rest| is_only_moves(rest)) {
        token(moves.trim_start(), in_comment)
    } else if let Some(comment) = text.strip_prefix([';', '#', '%']) {
        (Token::Comment(comment.trim()), "")
    } else if let Some((whole, [key, value])) = TAG.captures(text).map(|it| it.extract()) {
        (Token::Tag(key, value.replace("\\\"", "\"")), &text[whole.len()..])
    } else if let Some((whole, [inside])) = TIME.captures(text).map(|it| it.extract())
        && let Some(time) = clocks(inside)
    {
        (Token::Time(time), &text[whole.len()..])
    } else if let Some(number) = NUMBER.find(text) {
        (Token::Number(number.as_str().trim()), &text[number.end()..])
    } else {
        let (word, rest) = text.split_at(WORD.find(text).map_or(text.len(), |word| word.end()));
        (Token::Word(word), rest)
    }
}

pub(super) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>, games: &mut Games) {
    let (mut game, mut last, mut in_comment) = (Game::default(), 1, false);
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
                    game.left.is_empty() && builder.length() > 0
                }
                (Token::Word(word), Some(_)) => game.result.is_some() && parse_move(word).is_some(),
                _ => false,
            };
            if starts_game && !games.push(line, std::mem::take(&mut game).finish(last)) {
                return;
            }
            match token {
                _ if game.error.is_some() => {}
                Token::Tag(key, value) => game.tags.push((key.into(), value)),
                Token::Comment(text) => game.comment(text),
                Token::Time(time) => game.builder.iter_mut().for_each(|it| it.time(time)),
                Token::Number(_) => {}
                Token::Word(word) => {
                    let taken = game.word(&narrow(word), line);
                    game.error = taken.err().map(|cause| RecordError { line, cause });
                    // So that the next game's tags are seen to start one.
                    if game.error.is_some() {
                        game.builder.get_or_insert_with(|| Builder::new(Position::start()));
                    }
                }
            }
            last = line;
        }
    }
    if in_comment {
        game.error = Some(RecordError { line: comment_line, cause: "`{` is not closed".into() });
    }
    if game.is_real() {
        games.push(last, game.finish(last));
    }
}
