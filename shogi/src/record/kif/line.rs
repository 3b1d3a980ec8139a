//! What one line of KIF or KI2 is.

use super::list::{List, moves_in};
use super::setup::Owner;
use crate::Color;
use crate::record::japanese::{self, color_of_mark, is_mark};
use crate::text::narrow;

/// The meaning of one line. A header and the words after `手数＝` keep the user's own spelling; all
/// other text is narrowed.
pub(super) enum Line<'a> {
    /// A `#` comment, or the frame of a diagram.
    Ignored,
    Unknown,
    /// A `*` comment or a `&` bookmark.
    Note,
    /// A key and its value.
    Header(&'a str, &'a str),
    /// `▲山田 △佐藤`.
    Players(Vec<(Color, &'a str)>),
    Hand(Owner, &'a str),
    /// A row of the diagram, after its first `|`.
    Row(&'a str),
    Turn(Owner),
    /// `手数＝3 ▲２二角成 まで`, with what follows the number.
    MovesBefore(u32, &'a str),
    /// `手数----指手`, or `#KIF`: what follows is a new game.
    GameStart,
    /// `変化：12手`.
    Variation(usize),
    /// One move or closing word, after its number.
    Numbered(usize, &'a str),
    Moves(List<'a>),
    /// Words with moves among them, which may or may not have been played.
    Prose,
    /// `まで64手で後手の勝ち`.
    Summary,
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

pub(super) fn starts_with_move(text: &str) -> bool {
    japanese::parse(text.trim_start_matches(is_mark)).is_some()
}

fn numbered(text: &str) -> Option<Line<'_>> {
    let (number, rest) = leading_number(text)?;
    let words = rest.trim_start_matches(['.', ' ']);
    if starts_with_move(words) || rest.starts_with(' ') && !rest.contains("手目") {
        let list = List::read(words);
        let is_several = list.moves().count() > 1 && list.is_plain();
        return Some(if is_several { Line::Moves(list) } else { Line::Numbered(number, words) });
    }
    // With no space after the number, its last digit is the file's.
    let digits = text.len() - rest.len();
    let words = &text[digits - 1..];
    (digits > 1 && starts_with_move(words) && text.contains(['(', '打']) && !starts_with_move(text))
        .then_some(Line::Numbered(number / 10, words))
}

/// `先手の持駒：金`, `持ち駒 金`, `攻方持駒は金`.
fn hand(text: &str) -> Option<Line<'_>> {
    let (owner, rest) = Owner::at_start(text).unwrap_or((Owner::Unnamed, text));
    let words = ["持駒", "持ち駒", "持ちごま", "持ちゴマ", "手駒"];
    let rest = words.iter().find_map(|word| rest.strip_prefix(word))?;
    let pieces = rest.trim_start_matches([':', '=', ' ', 'は']);
    let is_hand = pieces.len() < rest.len()
        || japanese::piece(pieces).is_some()
        || matches!(pieces, "" | "なし");
    is_hand.then_some(Line::Hand(owner, pieces))
}

/// `後手番`, `後手の手番`, `手番 後手`. With a colon, that is a header.
fn turn(text: &str) -> Option<Owner> {
    let text = text.trim_matches(['(', ')', '。']);
    let (owner, rest) = Owner::at_start(text.strip_prefix("手番").unwrap_or(text))?;
    (matches!(rest, "番" | "手番") || rest.is_empty() && text.starts_with("手番")).then_some(owner)
}

fn players(text: &str) -> Option<Line<'_>> {
    let marks = text.chars().filter_map(color_of_mark);
    let names = text.split(is_mark).skip(1).map(|name| {
        let connectives = [" vs", " vs.", " VS", "対", " -"];
        let name = name.trim();
        connectives.iter().find_map(|word| name.strip_suffix(word)).unwrap_or(name).trim()
    });
    let players: Vec<_> = marks.zip(names).collect();
    let are_names = players.iter().all(|(_, name)| !japanese::starts_like_a_move(name));
    (players.len() <= 2 && are_names).then_some(Line::Players(players))
}

/// Tells what the line `raw` is. `text` must be the same line, narrowed.
pub(super) fn classify<'a>(raw: &'a str, text: &'a str) -> Line<'a> {
    let after =
        |prefix: &str| text.strip_prefix(prefix).map(|it| it.trim_start_matches([':', ' ']));
    let is_frame = |c: char| "+-= ─━┌┐└┘`".contains(c);
    if text.starts_with(['*', '&']) {
        return Line::Note;
    } else if text.starts_with("#KI") || text.starts_with("手数") && text.contains("指手") {
        return Line::GameStart;
    } else if text.starts_with('#')
        || text.chars().all(is_frame)
        || text.split_whitespace().flat_map(str::chars).eq("987654321".chars())
        || matches!(text, "盤面反転" | "盤面回転")
    {
        return Line::Ignored;
    } else if let Some(row) = after("|") {
        return Line::Row(row);
    } else if let Some((number, rest)) =
        after("手数").and_then(|rest| leading_number(rest.strip_prefix('=')?))
    {
        let at = raw.char_indices().nth(text.chars().count() - rest.chars().count());
        let words = at.map_or("", |(at, _)| raw[at..].trim());
        return Line::MovesBefore(number.try_into().unwrap_or(u32::MAX), words);
    } else if let Some((number, _)) = after("変化").and_then(leading_number)
        && moves_in(text) == 0
    {
        return Line::Variation(number);
    } else if let Some(name) = ["手合割", "手合い", "手合"].iter().find_map(|key| {
        Some(text.strip_prefix(key)?.strip_prefix([':', ' '])?.trim_start_matches([':', ' ']))
    }) {
        return Line::Header("手合割", name);
    } else if text.starts_with("まで") {
        return Line::Summary;
    } else if let Some(line) = numbered(text).or_else(|| hand(text)).or(turn(text).map(Line::Turn))
    {
        return line;
    }
    let list = List::read(text);
    let has_moves = list.moves().next().is_some();
    let is_garbled = list.rest.starts_with(is_mark);
    let header = raw.split_once(['：', ':']);
    if (has_moves || list.has_word() && header.is_none()) && list.is_plain()
        || has_moves && is_garbled
    {
        Line::Moves(list)
    } else if has_moves {
        Line::Prose
    } else if let Some((key, value)) = header {
        Line::Header(key.trim_start_matches(is_mark).trim(), value.trim())
    } else if moves_in(text) > 0 {
        Line::Prose
    } else if text.starts_with(is_mark) {
        players(text).unwrap_or(Line::Moves(list))
    } else {
        Line::Unknown
    }
}

/// Whether narrowed text starts as a hand's line does, with a few letters before 持駒.
pub(super) fn is_about_hand(text: &str) -> bool {
    let owner = ["持駒", "持ち駒"].iter().find_map(|word| Some(text.split_once(word)?.0));
    owner.is_some_and(|owner| owner.chars().count() <= 6 && Owner::at_start(owner).is_none())
}

/// Whether a line shows that its file is KIF or KI2.
pub(in crate::record) fn recognises(raw: &str) -> bool {
    match classify(raw, &narrow(raw)) {
        Line::Header(key, _) => key == "手合割",
        Line::Numbered(_, text) => starts_with_move(text),
        Line::Moves(list) => list.moves().next().is_some(),
        Line::Row(row) => row.contains('・'),
        Line::Hand(..) | Line::GameStart => true,
        _ => false,
    }
}

/// Whether a line has moves in Japanese notation, if only within a sentence.
pub(in crate::record) fn mentions_moves(raw: &str) -> bool {
    moves_in(&narrow(raw)) > 0
}

/// Whether KIF would read `key：value` as that header.
pub(in crate::record) fn is_plain_header(key: &str, value: &str) -> bool {
    let raw = format!("{key}：{value}");
    matches!(classify(&raw, &narrow(&raw)), Line::Header(read, _) if read == key && !is_about_hand(key))
}
