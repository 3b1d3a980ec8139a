//! The classes to tell apart: which sides of which games, and which of their moves.

use std::collections::BTreeMap;

use shogi::Color;
use shogi::record::Record;

use super::notice::Notice;
use crate::Error;

/// A class with fewer games is left out: too few could be set aside to confirm anything.
pub(super) const MIN_GAMES: usize = 12;
/// A mistake loses at least this much of the win rate.
const MIN_MISTAKE_LOSS: f32 = 0.1;
/// A good move loses less than this.
const MAX_GOOD_LOSS: f32 = 0.03;
/// Once either side's win rate is below this, a move that loses nothing is no sign of good play.
const DECIDED_WIN_RATE: f32 = 0.05;

/// What a review found about one move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct JudgedMove {
    /// The mover's win rate before the move, from 0 to 1.
    pub win_rate_before: f32,
    /// How much of that the move loses.
    pub loss: f32,
}

impl JudgedMove {
    fn is_mistake(&self) -> bool {
        self.loss >= MIN_MISTAKE_LOSS
    }

    fn is_good(&self) -> bool {
        let is_game_open =
            (DECIDED_WIN_RATE..1.0 - DECIDED_WIN_RATE).contains(&self.win_rate_before);
        is_game_open && self.loss < MAX_GOOD_LOSS
    }
}

/// One side of one game.
pub(super) struct Member<'a> {
    pub record: &'a Record,
    pub color: Color,
    /// For each move of the game, whether it belongs to the class. Empty if all do.
    chosen: Vec<bool>,
}

impl Member<'_> {
    /// Who played this side. A player who is known only by a number gets the site's name too,
    /// since such numbers are unique only within a site.
    pub(super) fn player(&self) -> Option<String> {
        let name = self.record.player_identity(self.color)?;
        match self.record.header("場所") {
            Some(site) if name.parse::<u64>().is_ok() => Some(format!("{site}{name}")),
            _ => Some(name),
        }
    }

    /// Whether the side's move with this `index` in the game belongs to the class.
    pub(super) fn includes(&self, index: usize) -> bool {
        self.chosen.get(index).copied().unwrap_or(true)
    }
}

pub(super) struct Class<'a> {
    pub name: String,
    /// The two sides of one game are next to each other.
    pub members: Vec<Member<'a>>,
}

/// What the classes set against each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contrast {
    /// Groups of players.
    Groups,
    /// One player, who is the first class, and everyone else.
    OnePlayer,
    /// Mistakes, which are the first class, and the good moves of the same sides.
    Mistakes,
}

/// Classes of moves.
pub struct Cohorts<'a> {
    pub(super) classes: Vec<Class<'a>>,
    pub(super) contrast: Contrast,
    /// Notices about the sides that fit no class.
    pub(super) left_out: Vec<Notice>,
}

/// Both sides of each game.
fn sides(records: &[Record]) -> impl Iterator<Item = Member<'_>> {
    records.iter().flat_map(|record| {
        Color::iter().map(move |color| Member { record, color, chosen: Vec::new() })
    })
}

/// `members`, grouped by game.
pub(super) fn games<'m, 'a>(members: &'m [Member<'a>]) -> impl Iterator<Item = &'m [Member<'a>]> {
    members.chunk_by(|a, b| std::ptr::eq(a.record, b.record))
}

/// The player with most of these sides, and how many.
pub(super) fn commonest_player(members: &[Member]) -> Option<(String, usize)> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for player in members.iter().filter_map(Member::player) {
        *counts.entry(player).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count)
}

/// The sides of the player named, or else of one who is in most of the games; then all other sides.
fn split_off_player<'a>(
    records: &'a [Record],
    name: Option<&str>,
) -> Result<Option<(Class<'a>, Vec<Member<'a>>)>, Error> {
    let all: Vec<Member> = sides(records).collect();
    let wanted = match (name, commonest_player(&all)) {
        (Some(name), _) => Record::identity_of(name),
        (None, Some((player, count))) if 2 * count > records.len() => player,
        (None, _) => return Ok(None),
    };
    let is_theirs = |member: &Member| {
        [member.player(), member.record.player_identity(member.color)]
            .contains(&Some(wanted.clone()))
    };
    let (own, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(is_theirs);
    let Some(written_name) = own.first().and_then(|member| member.record.player(member.color))
    else {
        return Err(Error::Input(format!("no game is {}'s", shogi::text::excerpt(&wanted))));
    };
    Ok(Some((Class { name: name.unwrap_or(written_name).to_owned(), members: own }, rest)))
}

/// Counts the sides whose rating is unreadable, and those that have none.
fn unrated(records: &[Record]) -> Vec<Notice> {
    let mut unreadable = Vec::new();
    let mut missing = 0;
    for side in sides(records).filter(|side| side.record.rating(side.color).is_none()) {
        match side.record.unreadable_rating(side.color) {
            Some(text) => unreadable.push(text),
            None => missing += 1,
        }
    }
    let mut notices = Vec::new();
    if let Some(first) = unreadable.first() {
        notices.push(Notice::UnreadableRatings {
            sides: unreadable.len(),
            example: shogi::text::excerpt(first),
        });
    }
    if missing > 0 {
        notices.push(Notice::MissingRatings { sides: missing });
    }
    notices
}

impl<'a> Cohorts<'a> {
    fn new(classes: impl IntoIterator<Item = (String, Vec<Member<'a>>)>) -> Self {
        let classes = classes.into_iter().map(|(name, members)| Class { name, members }).collect();
        Self { classes, contrast: Contrast::Groups, left_out: Vec::new() }
    }

    /// Both sides of each class's games.
    pub fn given(classes: &'a [(String, Vec<Record>)]) -> Self {
        Self::new(classes.iter().map(|(name, records)| (name.clone(), sides(records).collect())))
    }

    /// Bands of rating. Each of `bounds` is the lowest rating of a band.
    pub fn by_rating(records: &'a [Record], bounds: &[i32]) -> Self {
        let band = |member: &Member| {
            let rating = member.record.rating(member.color)?;
            Some(bounds.partition_point(|&bound| bound <= rating))
        };
        let name = |index: usize| {
            let low = if index == 0 { 0 } else { bounds[index - 1] };
            match bounds.get(index) {
                Some(next) => format!("R{low}-{}", next.saturating_sub(1)),
                None => format!("R{low}-"),
            }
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
        let (Class { name, members: own }, rest) =
            split_off_player(records, name)?.ok_or_else(unnamed)?;
        let others = if name == "others" { "the rest" } else { "others" };
        Ok(Self {
            contrast: Contrast::OnePlayer,
            ..Self::new([(name, own), (others.into(), rest)])
        })
    }

    /// One player's mistakes against their good moves. `judge` reviews every move of a game.
    /// Without a name, the player is the one who is in most of the games, or else everyone.
    ///
    /// # Errors
    /// There is no such player, there are too few games, or `judge` failed.
    pub fn by_mistakes(
        records: &'a [Record],
        name: Option<&str>,
        mut judge: impl FnMut(&Record) -> Result<Vec<JudgedMove>, Error>,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Error> {
        let members = match split_off_player(records, name)? {
            Some((own, _)) => own.members,
            None => sides(records).collect(),
        };
        let games: Vec<&[Member]> = games(&members).collect();
        if games.len() < MIN_GAMES {
            return Err(Error::Input(format!(
                "too few games: {}, where {MIN_GAMES} are needed",
                games.len()
            )));
        }
        let mut mistakes = Vec::new();
        let mut good_moves = Vec::new();
        for (index, &game) in games.iter().enumerate() {
            let judged = judge(game[0].record)?;
            for member in game {
                mistakes.push(Member {
                    chosen: judged.iter().map(JudgedMove::is_mistake).collect(),
                    ..*member
                });
                good_moves.push(Member {
                    chosen: judged.iter().map(JudgedMove::is_good).collect(),
                    ..*member
                });
            }
            progress((index + 1) as f32 / games.len() as f32);
        }
        let classes = [("mistakes".into(), mistakes), ("good moves".into(), good_moves)];
        Ok(Self { contrast: Contrast::Mistakes, ..Self::new(classes) })
    }

    /// How many of the classes, from the first, get rules. Good moves get none: they serve only
    /// as the contrast to the mistakes.
    pub(super) fn described_classes(&self) -> usize {
        if self.contrast == Contrast::Mistakes { 1 } else { self.classes.len() }
    }
}
