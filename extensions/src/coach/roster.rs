//! Sharing games out among their players.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use shogi::Color;
use shogi::record::Record;

use super::analysed::AnalysedGame;
use super::pupil::{PlayedGame, Pupil};
use crate::Language;

/// Ranks that are further apart are unlikely to be one person's.
const MAX_RANK_SPREAD: i32 = 3;

/// The players of some games. Names that differ only in rank, title, spacing or a remark in
/// brackets are one person's.
#[derive(Default)]
pub struct Roster {
    /// By [`Record::identity_of`] their names.
    pupils: BTreeMap<String, Pupil>,
}

impl Roster {
    /// Counts the side `color` of a game. A side with no name is left out.
    pub fn add(&mut self, record: &Arc<Record>, analysed: &AnalysedGame, color: Color) {
        let (Some(written), Some(name)) = (record.player(color), record.bare_name(color)) else {
            return;
        };
        let new = || Pupil { name, spellings: BTreeMap::new(), games: Vec::new() };
        let pupil = self.pupils.entry(Record::identity_of(written)).or_insert_with(new);
        *pupil.spellings.entry(written.into()).or_default() += 1;
        pupil.games.push(PlayedGame::new(Arc::clone(record), analysed, color));
    }

    /// The merges that may be wrong, and those that may be missing.
    pub fn doubts(&self, language: Language) -> Vec<String> {
        let merged = self.pupils.values().filter_map(|pupil| {
            let why = doubt_about(pupil, language)?;
            let names = Vec::from_iter(pupil.spellings.keys().map(String::as_str));
            Some(language.pick(
                format!("{}: counted as one person, although {why}.", names.join(", ")),
                format!("「{}」は同じ人として数えましたが、{why}。", names.join("」「")),
            ))
        });
        // A name sorts just before those that it begins. Numbers are not family names.
        let short = self
            .pupils
            .iter()
            .filter(|(identity, _)| identity.chars().count() > 1 && !identity.is_ascii());
        let apart = short.flat_map(|(identity, pupil)| {
            let longer = self.pupils.range(identity.clone()..).skip(1);
            longer.take_while(move |(other, _)| other.starts_with(identity)).map(
                move |(_, other)| {
                    let (a, b) = (&pupil.name, &other.name);
                    language.pick(
                        format!("{a} and {b}: counted as two people."),
                        format!("「{a}」と「{b}」は別の人として数えました。"),
                    )
                },
            )
        });
        merged.chain(apart).collect()
    }

    /// The players, those with most games first.
    pub fn into_pupils(self) -> Vec<Pupil> {
        let mut pupils = Vec::from_iter(self.pupils.into_values());
        for pupil in &mut pupils {
            pupil.games.sort_by_cached_key(PlayedGame::date);
        }
        pupils.sort_by_key(|pupil| std::cmp::Reverse(pupil.games.len()));
        pupils
    }
}

/// What stands in brackets after a name, unless it is a rank or a rating.
fn remark_in(name: &str) -> Option<&str> {
    let (_, remark) = name.split_once(['(', '（', '[', '【'])?;
    let remark = remark.trim_end_matches([')', '）', ']', '】']);
    (!remark.contains(|c: char| c.is_numeric() || c == '段' || c == '級')).then_some(remark)
}

fn doubt_about(pupil: &Pupil, language: Language) -> Option<&'static str> {
    let is_own_opponent =
        pupil.games.windows(2).any(|pair| Arc::ptr_eq(&pair[0].record, &pair[1].record));
    let remarks: BTreeSet<_> = pupil.spellings.keys().filter_map(|name| remark_in(name)).collect();
    let ranks: BTreeSet<_> =
        pupil.games.iter().filter_map(|game| game.record.rank(game.color)).collect();
    let spread = ranks.last().zip(ranks.first()).map_or(0, |(highest, lowest)| highest - lowest);
    if is_own_opponent {
        Some(language.pick("they played each other", "この二人の対局があります"))
    } else if remarks.len() > 1 {
        Some(language.pick("the remarks in brackets differ", "かっこの中が違います"))
    } else {
        (spread > MAX_RANK_SPREAD)
            .then(|| language.pick("the ranks are far apart", "段級が離れています"))
    }
}

#[test]
fn dressed_names_are_one_person_and_doubtful_merges_are_shown() {
    let mut roster = Roster::default();
    for (black, white) in [
        ("三段 山田太郎", "佐藤(東)"),
        ("山田 太郎 四段", "佐藤（西）"),
        ("山田", "鈴木 5級"),
        ("鈴木 初段", ""),
    ] {
        let text = format!("先手：{black}\n後手：{white}\n手合割：平手\n");
        let record = Arc::new(shogi::record::read(text.as_bytes()).remove(0).unwrap());
        Color::iter()
            .for_each(|color| roster.add(&record, &AnalysedGame { moves: Vec::new() }, color));
    }
    assert_eq!(
        roster.doubts(Language::Japanese),
        [
            "「佐藤(東)」「佐藤（西）」は同じ人として数えましたが、かっこの中が違います。",
            "「鈴木 5級」「鈴木 初段」は同じ人として数えましたが、段級が離れています。",
            "「山田」と「山田太郎」は別の人として数えました。",
        ]
    );
    let games: Vec<_> =
        roster.into_pupils().iter().map(|it| format!("{}{}", it.name, it.games.len())).collect();
    assert_eq!(games, ["佐藤2", "山田太郎2", "鈴木2", "山田1"]);
}
