//! A clause as a sentence.

use shogi::notation::KANJI_DIGITS;

use super::clause::{Relation, Test, Variable};
use super::vocabulary::{
    ANY_PIECE, FIRST_THIRD, KINDS_PER_SIDE, MAJOR_PIECE, MINOR_PIECE, piece_type_of,
};
use crate::Language;

/// A class's name as it is shown. The built-in classes have Japanese names too.
pub(super) fn class(name: &str, language: Language) -> &str {
    match (language, name) {
        (Language::Japanese, "amateur") => "アマチュア（ネット対局）",
        (Language::Japanese, "professional") => "プロ",
        (Language::Japanese, "engine") => "将棋ソフト",
        (Language::Japanese, "mistakes") => "悪手",
        (Language::Japanese, "others") => "ほかの人",
        (Language::Japanese, "kyu") => "級位者",
        (Language::Japanese, "dan") => "有段者",
        _ => name,
    }
}

fn kind_name(kind: Option<u8>, language: Language) -> &'static str {
    match kind.map_or(ANY_PIECE, |kind| kind % KINDS_PER_SIDE) {
        MINOR_PIECE => language.pick("minor piece", "小駒"),
        MAJOR_PIECE => language.pick("major piece or king", "大駒か玉"),
        ANY_PIECE => language.pick("piece", "駒"),
        kind => language.piece(piece_type_of(kind)),
    }
}

/// Whether the piece that `relation` leads to is the mover's, if the clause says.
fn belongs_to_mover(variable: &Variable, relation: Relation) -> Option<bool> {
    variable
        .kind()
        .map(|kind| kind < KINDS_PER_SIDE)
        .or((relation == Relation::Next).then_some(false))
}

/// A piece with what is said of it: "an enemy gold that attacks our rook".
fn noun(variable: &Variable, is_movers: Option<bool>, language: Language) -> String {
    let name = kind_name(variable.kind(), language);
    let said = predicates(variable, is_movers, language);
    let owner = match is_movers {
        Some(true) => language.pick("a friendly ", "自分の"),
        Some(false) => language.pick("an enemy ", "相手の"),
        None => language.pick("a ", ""),
    };
    match (said.is_empty(), language) {
        (true, _) => format!("{owner}{name}"),
        (_, Language::English) => {
            format!("{owner}{name} that {}", joined(&said, language).replace(", and ", " and "))
        }
        _ => format!("「{}{owner}{name}」", joined(&said, language)),
    }
}

/// The endings of a Japanese verb: the one that leads on to another predicate, and the final one.
#[derive(Clone, Copy)]
struct Endings {
    continuing: &'static str,
    closing: &'static str,
}

const fn ending_in(continuing: &'static str, closing: &'static str) -> Endings {
    Endings { continuing, closing }
}

const ARU: Endings = ending_in("あり", "ある");
const IRU: Endings = ending_in("いて", "いる");
const SURU: Endings = ending_in("し", "する");

/// Something that is said of a piece.
struct Predicate {
    /// The whole predicate in English, or its stem in Japanese.
    text: String,
    endings: Endings,
}

fn joined(predicates: &[Predicate], language: Language) -> String {
    let mut parts = Vec::new();
    for (index, Predicate { text, endings }) in predicates.iter().enumerate() {
        let is_last = index + 1 == predicates.len();
        let ending = if is_last { endings.closing } else { endings.continuing };
        parts.push(format!("{text}{}", language.pick("", ending)));
    }
    parts.join(language.pick(", and ", "、"))
}

/// Says that a piece has `relation` to the one described as `other`.
fn relation_predicate(
    relation: Relation,
    other: &str,
    same_side: Option<bool>,
    language: Language,
) -> Predicate {
    let (active, passive) = match same_side {
        Some(true) => ("guards", "guarded"),
        Some(false) => ("attacks", "attacked"),
        None => ("attacks or guards", "attacked or guarded"),
    };
    let (english, japanese, endings) = match relation {
        Relation::Effect => (format!("{active} {other}"), format!("{other}に利いて"), IRU),
        Relation::EffectedBy => {
            (format!("is {passive} by {other}"), format!("{other}の利きに"), ARU)
        }
        Relation::Adjacent => (format!("stands next to {other}"), format!("{other}の隣に"), ARU),
        Relation::Captures => {
            (format!("captures {other}"), format!("{other}を取"), ending_in("り", "る"))
        }
        Relation::Left => (
            format!("no longer {active} {other}"),
            format!("{other}への利きを外"),
            ending_in("し", "す"),
        ),
        Relation::Next => (
            format!("is answered by {other}"),
            format!("次に{other}で応じられ"),
            ending_in("", "る"),
        ),
    };
    Predicate { text: language.pick(english, japanese), endings }
}

/// Says that a piece passes `test`. Kinds and move numbers are said elsewhere in the sentence.
fn test_predicate(test: Test, is_movers: Option<bool>, language: Language) -> Option<Predicate> {
    let within = |distance: u8, english: &str, japanese: &str| match distance {
        1 => (format!("stands next to {english}"), format!("{japanese}の隣に"), ARU),
        _ => (
            format!("is within {distance} squares of {english}"),
            format!("{japanese}から{distance}マス以内に"),
            ARU,
        ),
    };
    let fixed =
        |english: &str, japanese: &str, endings| (english.to_owned(), japanese.to_owned(), endings);
    let (english, japanese, endings) = match test {
        Test::Kind(_) | Test::Until(_) | Test::After(_) => return None,
        Test::File(line @ ..FIRST_THIRD) => {
            (format!("is on file {}", line + 1), format!("{}筋に", line + 1), ARU)
        }
        Test::Rank(line @ ..FIRST_THIRD) => (
            format!("is on rank {}", line + 1),
            format!("{}段目に", KANJI_DIGITS[usize::from(line)]),
            ARU,
        ),
        Test::File(third) => match third - FIRST_THIRD {
            0 => fixed("is on the right side", "盤の右側に", ARU),
            1 => fixed("is on the centre files", "中央の筋に", ARU),
            _ => fixed("is on the left side", "盤の左側に", ARU),
        },
        Test::Rank(third) => match third - FIRST_THIRD {
            0 => fixed("is in the enemy camp", "敵陣に", ARU),
            1 => fixed("is on the middle ranks", "中段に", ARU),
            _ => fixed("is in the mover's camp", "自陣に", ARU),
        },
        Test::Dropped(true) => fixed("is dropped", "持ち駒から打たれ", ending_in("", "る")),
        Test::Dropped(false) => fixed("moves on the board", "盤上を移動", SURU),
        Test::Promotes(true) => fixed("promotes", "成", ending_in("り", "る")),
        Test::Promotes(false) => fixed("does not promote", "成ら", ending_in("ず", "ない")),
        Test::CapturesNothing => fixed("captures nothing", "駒を取ら", ending_in("ず", "ない")),
        Test::Checks => fixed("gives check", "王手をかけ", ending_in("", "る")),
        Test::Unguarded => fixed("is unguarded", "ひもが付いて", ending_in("おらず", "いない")),
        Test::OwnKing(distance) => within(distance, "the mover's king", "自玉"),
        Test::EnemyKing(distance) => within(distance, "the enemy king", "相手玉"),
        Test::ToMoved(how) => {
            return Some(relation_predicate(
                how,
                language.pick("the piece just played", "いま指した駒"),
                is_movers,
                language,
            ));
        }
    };
    Some(Predicate { text: language.pick(english, japanese), endings })
}

/// All that is said of a piece. Short predicates come first, so that a long relative clause ends the sentence.
fn predicates(variable: &Variable, is_movers: Option<bool>, language: Language) -> Vec<Predicate> {
    let mut links: Vec<_> = variable.links.iter().collect();
    links.sort_by_key(|(how, other)| (*how == Relation::Next, other.literals()));
    let last = links.len().saturating_sub(1);
    let link = |(index, (how, other)): (usize, &(Relation, Variable))| {
        let other_is_movers = belongs_to_mover(other, *how);
        let mut name = noun(other, other_is_movers, language);
        if language == Language::English
            && index < last
            && let Some((head, rest)) = name.split_once(" that ")
        {
            name = format!("{head} (which {rest})");
        }
        relation_predicate(
            *how,
            &name,
            is_movers.zip(other_is_movers).map(|(a, b)| a == b),
            language,
        )
    };
    variable
        .tests
        .iter()
        .filter_map(|&test| test_predicate(test, is_movers, language))
        .chain(links.into_iter().enumerate().map(link))
        .collect()
}

/// The clause as a sentence. Files and ranks are as Black would see them.
pub(super) fn sentence(clause: &Variable, language: Language) -> String {
    let stage = clause.tests.iter().filter_map(|test| match test {
        Test::Until(number) => {
            Some(language.pick(format!("up to move {number}, "), format!("{number}手目までに、")))
        }
        Test::After(number) => {
            Some(language.pick(format!("after move {number}, "), format!("{number}手目より後に、")))
        }
        _ => None,
    });
    let stage: String = stage.collect();
    let name = kind_name(clause.kind(), language);
    let said = predicates(clause, Some(true), language);
    if language == Language::Japanese {
        return if said.is_empty() {
            format!("{stage}{name}を指す。")
        } else {
            format!("{stage}指した{name}が{}。", joined(&said, language))
        };
    }
    let mut text = if said.is_empty() {
        format!("{stage}a {name} is played.")
    } else {
        format!("{stage}the {name} just played {}.", joined(&said, language))
    };
    text[..1].make_ascii_uppercase();
    text
}
