//! Who played, how strong they are, and who won, from the many places where sites put that.

use super::Record;
use super::japanese::{digit, narrow};
use crate::Color;

const SIDES: [[&str; 2]; 2] = [["先手", "下手"], ["後手", "上手"]];

/// The rank that `text` ends with, and what comes before it. 初段 is 1, 1級 is 0, 2級 is -1.
fn trailing_rank(text: &str) -> Option<(&str, i32)> {
    let text = text.trim_end_matches([')', ' ']);
    let units = [("段", true), ("dan", true), ("級", false), ("kyu", false)];
    let (rest, dan) =
        units.iter().find_map(|(unit, dan)| Some((text.strip_suffix(unit)?, *dan)))?;
    let rest = rest.trim_end_matches(['-', ' ']);
    let (name, number) = match rest.char_indices().next_back()? {
        (at, '初') => (&rest[..at], 1),
        (at, '十') => (&rest[..at], 10),
        (at, last) if !last.is_ascii() => (&rest[..at], digit(last)? as i32),
        _ => {
            let name = rest.trim_end_matches(|c: char| c.is_ascii_digit());
            (name, rest[name.len()..].parse().ok()?)
        }
    };
    (1..=30)
        .contains(&number)
        .then(|| (name.trim_end_matches(['(', ' ']), if dan { number } else { 1 - number }))
}

/// `name(1500)`, as Shogi Club 24 writes it.
fn trailing_rating(text: &str) -> Option<(&str, i32)> {
    let (name, number) = text.strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim_end(), number.trim_start_matches('R').parse().ok()?))
}

impl Record {
    fn of_side(&self, color: Color, suffix: &str) -> Option<&str> {
        SIDES[color.to_index()].iter().find_map(|side| self.header(&format!("{side}{suffix}")))
    }

    /// A player's name as the record gives it.
    pub fn player(&self, color: Color) -> Option<&str> {
        self.of_side(color, "")
    }

    /// The name without a rank or rating, and in one width, so that it is the same in every game.
    pub fn player_identity(&self, color: Color) -> Option<String> {
        self.player(color).map(Self::identity_of)
    }

    /// What [`Record::player_identity`] makes of `name`.
    pub fn identity_of(name: &str) -> String {
        let name = narrow(name);
        let bare = trailing_rank(&name).or_else(|| trailing_rating(&name)).map(|(bare, _)| bare);
        bare.filter(|bare| !bare.is_empty()).unwrap_or(&name).replace(' ', "").to_lowercase()
    }

    /// A player's rating.
    pub fn rating(&self, color: Color) -> Option<i32> {
        let stated = ["レート", "レーティング"].iter().find_map(|key| self.of_side(color, key));
        let stated =
            stated.and_then(|text| narrow(text).parse::<f64>().ok()).map(|rate| rate as i32);
        stated.or_else(|| Some(trailing_rating(&narrow(self.player(color)?))?.1))
    }

    /// A player's rank: 1 is 初段, 0 is 1級, -1 is 2級.
    pub fn rank(&self, color: Color) -> Option<i32> {
        let places = [self.of_side(color, "段級"), self.player(color)];
        places.into_iter().flatten().find_map(|text| Some(trailing_rank(&narrow(text))?.1))
    }

    /// KIF's name for the start position: 平手, 二枚落ち. `None` for a diagram.
    pub fn handicap(&self) -> Option<&'static str> {
        super::diagram::handicap_name(&self.start)
    }

    /// Who won, if the record says.
    pub fn winner(&self) -> Option<Color> {
        let end = self.end();
        let summary = self.summary.as_deref().unwrap_or("");
        let named = Color::iter()
            .find(|color| SIDES[color.to_index()].iter().any(|side| summary.contains(side)));
        match (self.ending(), named) {
            _ if self.has_pass() => None,
            _ if self.foul().is_some() || end.legal_moves().is_empty() => Some(!end.turn()),
            (_, Some(color)) if summary.ends_with("勝ち") => Some(color),
            (_, Some(color)) if summary.ends_with("負け") => Some(!color),
            (Some("投了" | "切れ負け" | "時間切れ" | "反則負け" | "詰み" | "Time-up"), _) => {
                Some(!end.turn())
            }
            (Some("反則勝ち" | "入玉勝ち" | "宣言勝ち"), _) => Some(end.turn()),
            _ => None,
        }
    }
}
