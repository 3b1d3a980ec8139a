//! The classes to tell apart: which sides of which games, and which of their moves.

use std::collections::BTreeMap;

use shogi::Color;
use shogi::record::Record;

use crate::{Desk, Error, Language, review};

/// A class with fewer games is left out: too few could be set aside to confirm anything.
pub(super) const LEAST_GAMES: usize = 12;
/// Below this, only a very strong rule can be confirmed.
const ENOUGH_GAMES: usize = 100;
/// A player with more than this share of a class's sides dominates it.
const DOMINANT: f32 = 0.3;
/// A bad move loses at least the first, and a good one less than the second.
const BAD_AND_GOOD: (f32, f32) = (0.1, 0.03);
/// In a game more lopsided than this, a move that loses nothing shows nothing.
const DECIDED: f32 = 0.05;

/// One side of one game.
pub(super) struct Member<'a> {
    pub record: &'a Record,
    pub color: Color,
    /// Which of the game's moves count; all of the side's if empty.
    pub chosen: Vec<bool>,
}

impl Member<'_> {
    /// Names and numbers are only unique within a site.
    pub(super) fn player(&self) -> Option<String> {
        let name = self.record.player_identity(self.color)?;
        let site = self.record.header("場所").filter(|_| name.parse::<u64>().is_ok());
        Some(format!("{}{name}", site.unwrap_or("")))
    }
}

pub(super) struct Class<'a> {
    pub name: String,
    pub members: Vec<Member<'a>>,
}

/// Something that the user should know about the data.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Notice(String, String);

impl Notice {
    /// The sentence.
    pub(crate) fn text(&self, language: Language) -> &str {
        language.pick(&self.0, &self.1)
    }
}

/// Classes of moves.
pub struct Cohorts<'a> {
    pub(super) classes: Vec<Class<'a>>,
    /// The classes are bad and good moves of the same sides, so no side belongs to one.
    pub(super) by_mistakes: bool,
    /// The first class is one player, by design.
    is_personal: bool,
    /// About the sides that fit no class.
    left_out: Vec<Notice>,
}

fn sides<'a>(records: impl IntoIterator<Item = &'a Record>) -> impl Iterator<Item = Member<'a>> {
    records.into_iter().flat_map(|record| {
        Color::iter().map(move |color| Member { record, color, chosen: Vec::new() })
    })
}

/// The player with most of these sides, and how many.
fn commonest<'a>(members: impl Iterator<Item = &'a Member<'a>>) -> Option<(String, usize)> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    members.filter_map(Member::player).for_each(|player| *counts.entry(player).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count)
}

/// The sides of the player named, or else of one who is in most of the games; then all other sides.
fn of_player<'a>(
    records: &'a [Record],
    name: Option<&str>,
) -> Result<Option<(Class<'a>, Vec<Member<'a>>)>, Error> {
    let all: Vec<Member> = sides(records).collect();
    let usual = commonest(all.iter())
        .filter(|(_, count)| 2 * count > records.len())
        .map(|(player, _)| player);
    let Some(wanted) = name.map(Record::identity_of).or(usual) else { return Ok(None) };
    let is_theirs = |member: &Member| {
        [member.player(), member.record.player_identity(member.color)]
            .contains(&Some(wanted.clone()))
    };
    let (own, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(is_theirs);
    let shown = own.first().and_then(|member| member.record.player(member.color));
    let shown = shown
        .ok_or_else(|| Error::Input(format!("no game is {}'s", shogi::text::excerpt(&wanted))))?;
    Ok(Some((Class { name: name.unwrap_or(shown).to_owned(), members: own }, rest)))
}

/// Counts the sides whose rating is unreadable, and those that have none.
fn unrated(records: &[Record]) -> Vec<Notice> {
    let unrated = sides(records).filter(|side| side.record.rating(side.color).is_none());
    let written: Vec<_> = unrated.map(|side| side.record.unreadable_rating(side.color)).collect();
    let unreadable = written.iter().flatten().count();
    let (missing, mut notices) = (written.len() - unreadable, Vec::new());
    if let Some(example) = written.iter().flatten().next().map(|text| shogi::text::excerpt(text)) {
        notices.push(Notice(
            format!("Sides left out for an unreadable rating, such as `{example}`: {unreadable}."),
            format!(
                "レートを読み取れない対局者（「{example}」など）のべ{unreadable}人を除外しました。"
            ),
        ));
    }
    if missing > 0 {
        notices.push(Notice(
            format!("Sides left out for having no rating: {missing}."),
            format!("レートの記載がない対局者のべ{missing}人を除外しました。"),
        ));
    }
    notices
}

impl<'a> Cohorts<'a> {
    fn new(classes: impl IntoIterator<Item = (String, Vec<Member<'a>>)>) -> Self {
        let classes = classes.into_iter().map(|(name, members)| Class { name, members }).collect();
        Self { classes, by_mistakes: false, is_personal: false, left_out: Vec::new() }
    }

    /// Both sides of each class's games.
    pub fn given(classes: &'a [(String, Vec<Record>)]) -> Self {
        Self::new(classes.iter().map(|(name, records)| (name.clone(), sides(records).collect())))
    }

    /// Bands of rating, each of `bounds` being the first of one.
    pub fn by_rating(records: &'a [Record], bounds: &[i32]) -> Self {
        let band = |member: &Member| {
            let rating = member.record.rating(member.color)?;
            Some(bounds.partition_point(|&bound| bound <= rating))
        };
        let name = |index: usize| {
            let [low, high] = [
                index.checked_sub(1).map(|index| bounds[index]),
                bounds.get(index).map(|bound| bound.saturating_sub(1)),
            ];
            format!("R{}-{}", low.unwrap_or(0), high.map_or(String::new(), |high| high.to_string()))
        };
        let classes = (0..=bounds.len()).map(|index| {
            (name(index), sides(records).filter(|member| band(member) == Some(index)).collect())
        });
        Self { left_out: unrated(records), ..Self::new(classes) }
    }

    /// Kyu players against dan players.
    pub fn by_rank(records: &'a [Record]) -> Self {
        let members = |is_dan| {
            sides(records)
                .filter(|it| it.record.rank(it.color).is_some_and(|rank| (rank > 0) == is_dan))
                .collect()
        };
        Self::new([("kyu".into(), members(false)), ("dan".into(), members(true))])
    }

    /// One player against everyone else. Without a name, it is the one who is in most of the games.
    ///
    /// # Errors
    /// There is no such player.
    pub fn by_player(records: &'a [Record], name: Option<&str>) -> Result<Self, Error> {
        let unnamed =
            || Error::Input("no player is in most of the games: name one with --player".into());
        let (Class { name, members: own }, rest) = of_player(records, name)?.ok_or_else(unnamed)?;
        let others = if name == "others" { "the rest" } else { "others" };
        Ok(Self { is_personal: true, ..Self::new([(name, own), (others.into(), rest)]) })
    }

    /// One player's bad moves against their good ones, as a review with `nodes` judges them.
    /// Without a name, it is the one who is in most of the games, or else everyone.
    ///
    /// # Errors
    /// There is no such player, there are too few games, or the judge failed.
    pub fn by_mistakes(
        records: &'a [Record],
        name: Option<&str>,
        desks: &mut [Desk],
        nodes: u64,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Error> {
        let members = of_player(records, name)?
            .map_or_else(|| sides(records).collect(), |(own, _)| own.members);
        let games: Vec<&[Member]> =
            members.chunk_by(|a, b| std::ptr::eq(a.record, b.record)).collect();
        if games.len() < LEAST_GAMES {
            return Err(Error::Input(format!(
                "too few games: {}, where {LEAST_GAMES} are needed",
                games.len()
            )));
        }
        let (mut bad, mut good) = (Vec::new(), Vec::new());
        for (index, game) in games.iter().enumerate() {
            let judged = review::losses(desks, game[0].record, nodes)?;
            let is_open = |rate: f32| (DECIDED..1.0 - DECIDED).contains(&rate);
            let with = |chosen: Vec<bool>| {
                game.iter().map(move |member| Member { chosen: chosen.clone(), ..*member })
            };
            bad.extend(with(judged.iter().map(|&(_, loss)| loss >= BAD_AND_GOOD.0).collect()));
            good.extend(with(
                judged.iter().map(|&(rate, loss)| loss < BAD_AND_GOOD.1 && is_open(rate)).collect(),
            ));
            progress((index + 1) as f32 / games.len() as f32);
        }
        Ok(Self {
            by_mistakes: true,
            is_personal: true,
            ..Self::new([("mistakes".into(), bad), ("good moves".into(), good)])
        })
    }

    /// Drops the classes that are too small, and says what limits the others.
    pub(super) fn vet(&mut self) -> Result<Vec<Notice>, Error> {
        let games =
            |class: &Class| class.members.chunk_by(|a, b| std::ptr::eq(a.record, b.record)).count();
        let (mut notices, mut sizes) = (self.left_out.clone(), Vec::new());
        // Bad and good moves come from the same games.
        let distinct = if self.by_mistakes { 1 } else { self.classes.len() };
        for (index, class) in self.classes.iter().enumerate().take(distinct) {
            let (name, count) = (&class.name, games(class));
            sizes.push(format!("{name} has {count}"));
            if count < LEAST_GAMES {
                notices.push(Notice(
                    format!("{name} has too few games ({count}), and is left out."),
                    format!("{name}は対局が少なすぎるため（{count}局）、除外しました。"),
                ));
                continue;
            } else if count < ENOUGH_GAMES {
                notices.push(Notice(
                    format!("{name} has only {count} games: too few to confirm any but the strongest rules."),
                    format!("{}は{count}局分しかなく、よほど強い規則でなければ確かめられません。", super::words::class(name, Language::Japanese)),
                ));
            }
            let is_one_by_design = self.by_mistakes || self.is_personal && index == 0;
            let top = commonest(class.members.iter()).filter(|(_, most)| {
                !is_one_by_design && *most as f32 > DOMINANT * class.members.len() as f32
            });
            notices.extend(top.map(|(player, most)| {
                Notice(
                    format!("One player dominates {name}: {player} is in {most} of its {count} games, so its rules may be that player's habits."),
                    format!("{name}は{count}局中{most}局が{player}の対局で、規則はその人の癖かもしれません。"),
                )
            }));
        }
        self.classes.retain(|class| games(class) >= LEAST_GAMES);
        if self.classes.len() < 2 {
            let left_out: String = self.left_out.iter().map(|it| format!(" {}", it.0)).collect();
            return Err(Error::Input(format!(
                "too few games: two classes need {LEAST_GAMES} each, and {}.{left_out}",
                sizes.join(", ")
            )));
        }
        Ok(notices)
    }
}
