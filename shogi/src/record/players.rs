//! Who played and how strong they are, from the many places where sites put that.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::japanese::number;
use super::sides::SideNames;
use super::tree::Record;
use crate::Color;
use crate::text::{narrow, pattern};

/// 三段, 女流2級, 3-Dan.
const RANK: &str = r"(?:女流|アマ|プロ|奨励会|指導棋士|準|準棋士)? ?(初|十?[一二三四五六七八九]|十|\d{1,2})[- ]?(段|級|(?i:dan|kyu))";
/// 竜王, 女流王位, 十七世名人, 三冠.
const TITLE: &str = "(?:前|永世|名誉|女流|アマ|学生|十[一二三四五六七八九]世)*\
    (?:竜王|龍王|名人|王位|王座|棋王|叡王|王将|棋聖|女王|清麗|白玲|倉敷藤花|[二三四五六七八2-8]冠\
    |銀河|新人王|挑戦者|(?:NHK|JT|朝日)杯(?:覇者|選手権者)?)";
const HONORIFIC: &str = "さん|くん|君|ちゃん|氏|様|先生|選手|アマ|プロ|女流| Pro";
const BRACKETS: &str =
    r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|〔[^〔〕]*〕|〈[^〈〉]*〉|《[^《》]*》|<[^<>]*>";

/// One rank, title, honorific or remark that stands before or after a name.
static AFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let before = format!(
        "^(?:(?:{RANK}|{TITLE})[ ・]|(?:女流|アマ)?[初二三四五六七八九]段|{BRACKETS}|[▲△☗☖])"
    );
    let after = format!(
        r"(?:{RANK}格?|{TITLE}|{HONORIFIC}|{BRACKETS}| \d\d?[DKdk]| R?\d{{3,4}}|\*|@[^@]+)$"
    );
    pattern(&format!("{before}|{after}"))
});

/// Longer text is left whole: no name is so long, and splitting takes quadratic time.
const MAX_NAME_BYTES: usize = 300;

/// A player's name, narrowed and taken apart.
struct SplitName {
    bare: String,
    /// The ranks, titles, honorifics and remarks that stood before or after it.
    affixes: Vec<String>,
}

fn split_name(name: &str) -> SplitName {
    let mut bare = narrow(name).trim().to_owned();
    let mut affixes = Vec::new();
    while bare.len() <= MAX_NAME_BYTES
        && let Some(found) = AFFIX.find(&bare)
    {
        let rest = [&bare[..found.start()], &bare[found.end()..]].concat();
        let rest = rest.trim_matches([' ', '・', ',']);
        if rest.is_empty() {
            break;
        }
        affixes.push(found.as_str().to_owned());
        bare = rest.to_owned();
    }
    SplitName { bare, affixes }
}

/// The rank in `text`. 初段 is 1, 1級 is 0, 2級 is -1.
fn rank_in(text: &str) -> Option<i32> {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"{RANK}|\b(\d\d?)([DKdk])\b")));
    let (_, [count, unit]) = PATTERN.captures(text)?.extract();
    let count = if count == "初" { 1 } else { number(count)? as i32 };
    let is_dan = unit.starts_with(['段', 'd', 'D']);
    (1..=30).contains(&count).then_some(if is_dan { count } else { 1 - count })
}

/// `1500`, `R1500`, `1,500` or `1500.4`. Not `1.500`, which is 1500 in some countries.
fn rating_in(text: &str) -> Option<i32> {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^R? ?(-?\d{1,2}[, ]\d{3}|-?\d{1,5})(\.\d+|) ?[点?]?$"));
    let text = narrow(text);
    let (_, [whole, fraction]) = PATTERN.captures(text.trim())?.extract();
    if whole.len() == 1 && fraction.len() == 4 {
        return None;
    }
    whole.replace([',', ' '], "").parse().ok()
}

impl Record {
    /// The header whose key is a name of the side and then `suffix`, such as 先手レート.
    fn side_header(&self, color: Color, suffix: &str) -> Option<&str> {
        SideNames::ALL.iter().find_map(|sides| self.header(&format!("{}{suffix}", sides.of(color))))
    }

    /// A player's name as the record gives it.
    pub fn player(&self, color: Color) -> Option<&str> {
        self.side_header(color, "")
    }

    /// The name without a rank, rating, title, honorific or remark in brackets.
    pub fn bare_name(&self, color: Color) -> Option<String> {
        self.player(color).map(|name| split_name(name).bare).filter(|name| !name.is_empty())
    }

    /// The bare name without spaces or capitals, so that it is the same in every game.
    pub fn player_identity(&self, color: Color) -> Option<String> {
        self.player(color).map(Self::identity_of)
    }

    /// What [`Record::player_identity`] makes of `name`.
    pub fn identity_of(name: &str) -> String {
        split_name(name).bare.replace(' ', "").to_lowercase()
    }

    /// The side of the player called `name`, however it is dressed. Between namesakes, the exact name decides.
    pub fn side_of(&self, name: &str) -> Option<Color> {
        let identity = Some(Self::identity_of(name));
        let exact = Color::iter().find(|&color| self.player(color) == Some(name));
        exact.or_else(|| Color::iter().find(|&color| self.player_identity(color) == identity))
    }

    fn stated_rating(&self, color: Color) -> Option<&str> {
        ["レート", "レーティング"].iter().find_map(|key| self.side_header(color, key))
    }

    /// A player's rating, from its own header or from `name(1500)`, as Shogi Club 24 writes it.
    pub fn rating(&self, color: Color) -> Option<i32> {
        self.stated_rating(color).and_then(rating_in).or_else(|| {
            let affixes = split_name(self.player(color)?).affixes;
            affixes.iter().find_map(|text| rating_in(text.trim_matches(['(', ')', '[', ']'])))
        })
    }

    /// What the record gives as a player's rating, if that is no number.
    pub fn unreadable_rating(&self, color: Color) -> Option<&str> {
        self.stated_rating(color).filter(|text| rating_in(text).is_none())
    }

    /// A player's rank: 1 is 初段, 0 is 1級, -1 is 2級.
    pub fn rank(&self, color: Color) -> Option<i32> {
        let stated = self.side_header(color, "段級").and_then(|text| rank_in(&narrow(text)));
        stated.or_else(|| {
            split_name(self.player(color)?).affixes.iter().find_map(|text| rank_in(text))
        })
    }
}
