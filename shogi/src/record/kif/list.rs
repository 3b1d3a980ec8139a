//! A run of moves in Japanese notation, with what people put between them.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::Color;
use crate::record::intent::Intent;
use crate::record::japanese::{self, color_of_mark, is_mark};
use crate::record::sides::SideNames;
use crate::record::time::Time;
use crate::text::pattern;

/// The words that stand in a move's place.
const WORDS: [&str; 16] = [
    "パス",
    "投了",
    "中断",
    "千日手",
    "持将棋",
    "詰み",
    "不詰",
    "切れ負け",
    "時間切れ",
    "反則勝ち",
    "反則負け",
    "入玉勝ち",
    "宣言勝ち",
    "不戦勝",
    "不戦敗",
    "封じ手",
];

/// Signs that may stand between two moves. KIF's `+` says that a variation follows.
const SEPARATORS: &str = " ,、､。｡.;:/・･→⇒➡->―─…+!?「」『』\"";

/// A move's number, or a phrase that leads to the next move and offers no other line of play.
static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\d+手目は?|\d+[.):,、 ]|[①-⑳]|(?:初手|初形|初期配置|第?\d*図|上図|ここ)(?:から|より|以下)の?|初手は?|以下|以降|指し手|棋譜|手順|続いて|そして|次に)",
    )
});

/// A phrase that closes a list and adds nothing to it, such as と進んだ.
static CLOSING_PHRASE: LazyLock<Regex> = LazyLock::new(|| {
    pattern("^(?:と(?:進[^、]{0,5}|続[くいき].{0,3}|な[るっり].{0,3})|まで)[。.]?$")
});

pub(super) struct ListedMove<'a> {
    /// The side that its mark or word names, if it has one.
    pub side: Option<Color>,
    pub intent: Intent,
    pub text: &'a str,
}

pub(super) enum Item<'a> {
    Move(ListedMove<'a>),
    /// パス or a closing word.
    Word {
        side: Option<Color>,
        text: &'a str,
    },
    Time(Time),
    /// Text in brackets.
    Remark(&'a str),
}

pub(super) struct List<'a> {
    pub items: Vec<Item<'a>>,
    /// The text from the first thing that is not part of a list. Empty if the whole line is one.
    pub rest: &'a str,
    /// A space comes before the rest, so it is no grammatical ending of the last move.
    is_rest_apart: bool,
}

/// How many things in narrowed `text` look like moves.
pub(super) fn moves_in(text: &str) -> usize {
    static MOVE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            "(?:[1-9一二三四五六七八九]{2}|[同仝](?: |じく)?)[歩香桂銀金角飛玉王と馬龍竜成杏圭全]",
        )
    });
    MOVE.find_iter(text).count()
}

/// The side that `text` starts with, by its mark or its word, and the rest.
fn leading_side(text: &str) -> (Option<Color>, &str) {
    let by_mark = || Some((color_of_mark(text.chars().next()?)?, text.trim_start_matches(is_mark)));
    let by_word = || {
        let mut words = SideNames::ALL
            .into_iter()
            .flat_map(|names| Color::iter().map(move |color| (color, names.of(color))));
        words.find_map(|(color, word)| Some((color, text.strip_prefix(word)?)))
    };
    by_mark()
        .or_else(by_word)
        .map_or((None, text), |(color, rest)| (Some(color), rest.trim_start()))
}

/// The item that `text` starts with, and the rest.
fn item(text: &str) -> Option<(Item<'_>, &str)> {
    let (side, body) = leading_side(text);
    if let Some((intent, rest)) = japanese::parse(body) {
        let text = body[..body.len() - rest.len()].trim();
        return Some((Item::Move(ListedMove { side, intent, text }), rest));
    }
    let ends_word = |c: char| c == '(' || is_mark(c) || SEPARATORS.contains(c);
    for word in WORDS {
        if let Some(rest) = body.strip_prefix(word)
            && rest.chars().next().is_none_or(ends_word)
        {
            return Some((Item::Word { side, text: word }, rest));
        }
    }
    let is_clock = |c: &char| c.is_ascii_digit() || ":/".contains(*c);
    let after_clocks =
        &text[text.chars().take("00:00:00/00:00:00".len()).take_while(is_clock).count()..];
    if after_clocks.chars().next().is_none_or(ends_word)
        && let Some(time) = Time::parse(&text[..text.len() - after_clocks.len()])
    {
        return Some((Item::Time(time), after_clocks));
    }
    let brackets = [('(', ')'), ('[', ']'), ('【', '】')];
    let (inside, rest) =
        brackets.iter().find_map(|&(open, close)| text.strip_prefix(open)?.split_once(close))?;
    Some((Time::parse(inside).map_or(Item::Remark(inside), Item::Time), rest))
}

impl<'a> List<'a> {
    /// Reads narrowed `text` for as long as it is a list.
    pub(super) fn read(text: &'a str) -> Self {
        let mut items = Vec::new();
        let mut rest = text;
        loop {
            rest = rest.trim_start_matches(|c| SEPARATORS.contains(c));
            if rest.is_empty() {
                break;
            } else if let Some((found, after)) = item(rest) {
                items.push(found);
                rest = after;
            } else if let Some(lead) = LEAD_IN.find(rest) {
                rest = &rest[lead.end()..];
            } else {
                break;
            }
        }
        let is_rest_apart = text[..text.len() - rest.len()].ends_with(' ');
        let is_closed = !rest.is_empty() && CLOSING_PHRASE.is_match(rest) && moves_in(rest) == 0;
        Self { items, rest: if is_closed { "" } else { rest }, is_rest_apart }
    }

    pub(super) fn moves(&self) -> impl Iterator<Item = &ListedMove<'a>> {
        self.items.iter().filter_map(|item| match item {
            Item::Move(listed) => Some(listed),
            _ => None,
        })
    }

    pub(super) fn has_word(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Word { .. }))
    }

    /// Whether the rest is, or holds, something meant as a move.
    pub(super) fn rest_has_move(&self) -> bool {
        let rest = self.rest;
        !rest.is_empty()
            && !rest.starts_with("まで")
            && (rest.contains(is_mark) || japanese::starts_like_a_move(rest) || moves_in(rest) > 0)
    }

    /// Whether it only lists moves, unlike a sentence such as ▲２五歩も有力.
    pub(super) fn is_plain(&self) -> bool {
        let ends_well = self.rest.is_empty() || self.is_rest_apart || self.rest.starts_with("まで");
        ends_well && !self.rest_has_move()
    }
}
