//! A clause as a sentence.

use shogi::PieceType;
use shogi::notation::KANJI_DIGITS;

use super::clause::{Relation, Test, Variable};
use super::facts::KINDS;
use crate::Language;

/// The built-in classes' names.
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
    match kind.map_or(16, |kind| kind % KINDS) {
        14 => language.pick("minor piece", "小駒"),
        15 => language.pick("major piece or king", "大駒か玉"),
        16 => language.pick("piece", "駒"),
        own => language.piece(PieceType::new(own as i8 + 1)),
    }
}

/// Whether it is the mover's, if the clause says.
fn is_ours(variable: &Variable, relation: Relation) -> Option<bool> {
    variable.kind().map(|kind| kind < KINDS).or((relation == Relation::Next).then_some(false))
}

/// A piece with what is said of it: "an enemy gold that attacks our rook".
fn noun(variable: &Variable, owner: Option<bool>, language: Language) -> String {
    let (name, said) =
        (kind_name(variable.kind(), language), predicates(variable, owner, language));
    let bare = match owner {
        Some(true) => language.pick("a friendly ", "自分の"),
        Some(false) => language.pick("an enemy ", "相手の"),
        None => language.pick("a ", ""),
    };
    match (said.is_empty(), language) {
        (true, _) => format!("{bare}{name}"),
        (_, Language::English) => {
            format!("{bare}{name} that {}", joined(&said, language).replace(", and ", " and "))
        }
        _ => format!("「{}{bare}{name}」", joined(&said, language)),
    }
}

/// A predicate in English; or in Japanese as its stem, with the endings that continue and that close.
struct Predicate(String, [&'static str; 2]);

const IS: [&str; 2] = ["あり", "ある"];
const DOING: [&str; 2] = ["いて", "いる"];
const DOES: [&str; 2] = ["し", "する"];

fn joined(predicates: &[Predicate], language: Language) -> String {
    let form = |(index, Predicate(stem, endings)): (usize, &Predicate)| {
        language.pick(
            stem.clone(),
            format!("{stem}{}", endings[usize::from(index + 1 == predicates.len())]),
        )
    };
    predicates.iter().enumerate().map(form).collect::<Vec<_>>().join(language.pick(", and ", "、"))
}

fn relation(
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
        Relation::Effect => (format!("{active} {other}"), format!("{other}に利いて"), DOING),
        Relation::EffectedBy => {
            (format!("is {passive} by {other}"), format!("{other}の利きに"), IS)
        }
        Relation::Adjacent => (format!("stands next to {other}"), format!("{other}の隣に"), IS),
        Relation::Captures => (format!("captures {other}"), format!("{other}を取"), ["り", "る"]),
        Relation::Left => {
            (format!("no longer {active} {other}"), format!("{other}への利きを外"), ["し", "す"])
        }
        Relation::Next => {
            (format!("is answered by {other}"), format!("次に{other}で応じられ"), ["", "る"])
        }
    };
    Predicate(language.pick(english, japanese), endings)
}

fn test(test: Test, owner: Option<bool>, language: Language) -> Option<Predicate> {
    let within = |distance: u8, english: &str, japanese: &str| match distance {
        1 => (format!("stands next to {english}"), format!("{japanese}の隣に"), IS),
        _ => (
            format!("is within {distance} squares of {english}"),
            format!("{japanese}から{distance}マス以内に"),
            IS,
        ),
    };
    let fixed =
        |english: &str, japanese: &str, endings| (english.to_owned(), japanese.to_owned(), endings);
    let (english, japanese, endings) = match test {
        Test::Kind(_) | Test::Until(_) | Test::After(_) => return None,
        Test::File(line @ ..9) => {
            (format!("is on file {}", line + 1), format!("{}筋に", line + 1), IS)
        }
        Test::Rank(line @ ..9) => (
            format!("is on rank {}", line + 1),
            format!("{}段目に", KANJI_DIGITS[usize::from(line)]),
            IS,
        ),
        Test::File(third) => [
            ("is on the right side", "盤の右側に"),
            ("is on the centre files", "中央の筋に"),
            ("is on the left side", "盤の左側に"),
        ]
        .map(|(a, b)| fixed(a, b, IS))[usize::from(third - 9)]
        .clone(),
        Test::Rank(third) => [
            ("is in the enemy camp", "敵陣に"),
            ("is on the middle ranks", "中段に"),
            ("is in the mover's camp", "自陣に"),
        ]
        .map(|(a, b)| fixed(a, b, IS))[usize::from(third - 9)]
        .clone(),
        Test::Dropped(true) => fixed("is dropped", "持ち駒から打たれ", ["", "る"]),
        Test::Dropped(false) => fixed("moves on the board", "盤上を移動", DOES),
        Test::Promotes(true) => fixed("promotes", "成", ["り", "る"]),
        Test::Promotes(false) => fixed("does not promote", "成ら", ["ず", "ない"]),
        Test::CapturesNothing => fixed("captures nothing", "駒を取ら", ["ず", "ない"]),
        Test::Checks => fixed("gives check", "王手をかけ", ["", "る"]),
        Test::Unguarded => fixed("is unguarded", "ひもが付いて", ["おらず", "いない"]),
        Test::OwnKing(distance) => within(distance, "the mover's king", "自玉"),
        Test::EnemyKing(distance) => within(distance, "the enemy king", "相手玉"),
        Test::ToMoved(how) => {
            return Some(relation(
                how,
                language.pick("the piece just played", "いま指した駒"),
                owner,
                language,
            ));
        }
    };
    Some(Predicate(language.pick(english, japanese), endings))
}

/// Short ones first, so that a long relative clause ends the sentence.
fn predicates(variable: &Variable, owner: Option<bool>, language: Language) -> Vec<Predicate> {
    let mut links: Vec<_> = variable.links.iter().collect();
    links.sort_by_key(|(how, other)| (*how == Relation::Next, other.literals()));
    let last = links.len().saturating_sub(1);
    let link = |(index, (how, other)): (usize, &(Relation, Variable))| {
        let theirs = is_ours(other, *how);
        let mut name = noun(other, theirs, language);
        if language == Language::English
            && index < last
            && let Some((head, rest)) = name.split_once(" that ")
        {
            name = format!("{head} (which {rest})");
        }
        relation(*how, &name, owner.zip(theirs).map(|(a, b)| a == b), language)
    };
    variable
        .tests
        .iter()
        .filter_map(|&each| test(each, owner, language))
        .chain(links.into_iter().enumerate().map(link))
        .collect()
}

/// Files and ranks are as Black would see them.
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
    let (stage, name, said) = (
        stage.collect::<String>(),
        kind_name(clause.kind(), language),
        predicates(clause, Some(true), language),
    );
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
