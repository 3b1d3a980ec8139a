//! Splitting a line of PSN or PGN into tags, comments, times, move numbers and words.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::moves::parse_move;
use crate::record::outcome::Outcome;
use crate::record::time::Time;
use crate::record::usi;
use crate::text::pattern;

/// `[Sente "Yamada"]`.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]"#));
/// A move's number: `12.`, `12...`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+(?:\.+|…|\s|$)"));

/// Whether a line shows that its file is in Western notation.
pub(in crate::record) fn recognises(line: &str) -> bool {
    let number_end = NUMBER.find(line).map_or(0, |number| number.end());
    let is_numbered = number_end > 0;
    let word = line[number_end..].split([' ', '\t', ',']).find(|word| !word.is_empty());
    let is_sure = |word: &str| is_numbered || word.starts_with(char::is_uppercase);
    TAG.is_match(line)
        || word.is_some_and(|word| is_sure(word) && parse_move(word).is_some())
            // `B*4e` is USI too.
            && (is_numbered || !usi::recognises(line))
}

pub(super) enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    Time(Time),
    Number(&'a str),
    Word(&'a str),
}

/// Whether the text after a semicolon is moves. A semicolon starts a comment in PGN, but in a typed
/// list it stands between moves.
fn is_only_moves(text: &str) -> bool {
    let mut words = text.split([' ', '.', ',', ';']).filter(|word| !word.is_empty());
    let is_move = |word: &str| parse_move(word).is_some();
    let is_listed = |word: &str| {
        is_move(word) || word.parse::<u32>().is_ok() || Outcome::of_score(word).is_some()
    };
    !text.trim_start().starts_with(';') && words.clone().any(is_move) && words.all(is_listed)
}

/// The token that `text` starts with, and the rest. `in_comment` tracks whether a `{` is open.
pub(super) fn token<'a>(text: &'a str, in_comment: &mut bool) -> (Token<'a>, &'a str) {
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
        && let Some(time) = Time::parse(inside)
    {
        (Token::Time(time), &text[whole.len()..])
    } else if let Some(number) = NUMBER.find(text) {
        (Token::Number(number.as_str().trim()), &text[number.end()..])
    } else {
        let (word, rest) = text.split_at(WORD.find(text).map_or(text.len(), |word| word.end()));
        (Token::Word(word), rest)
    }
}
