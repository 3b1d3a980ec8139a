//! One player over many games: where the losses come, and the mates that they missed.

use std::collections::{BTreeMap, BTreeSet};

use shogi::Color;
use shogi::record::Record;

use super::summary::{accuracy, shown};
use super::{Digest, Label, Review};
use crate::page::{Block, Board, Report};
use crate::{Language, Phase};

const MOST_PROBLEMS: usize = 60;

/// Sorts problems by their length, and drops those that a page has no room for.
pub(super) fn keep_shortest(problems: &mut Vec<(usize, Board)>) {
    problems.sort_by_key(|(plies, _)| *plies);
    problems.truncate(MOST_PROBLEMS);
}

/// What is kept of one game.
struct Game {
    opening: String,
    won: Option<bool>,
    /// What each move lost, by phase.
    losses: [Vec<f32>; 3],
}

/// Gathers a player's games as they are reviewed.
pub struct PlayerReport {
    name: String,
    language: Language,
    games: Vec<Game>,
    links: Vec<Block>,
    /// The games that do not name the player.
    not_counted: Vec<Block>,
    is_incomplete: bool,
    judges: BTreeSet<String>,
    /// Each with its length.
    problems: Vec<(usize, Board)>,
}

impl PlayerReport {
    /// For the player called `name`, whatever rank, title or club a record adds to it.
    pub fn new(name: &str, language: Language) -> Self {
        Self {
            name: name.into(),
            language,
            games: Vec::new(),
            links: Vec::new(),
            not_counted: Vec::new(),
            is_incomplete: false,
            judges: BTreeSet::new(),
            problems: Vec::new(),
        }
    }

    /// The side that the player has in `record`. Between namesakes, the exact name decides.
    pub fn side_in(&self, record: &Record) -> Option<Color> {
        let identity = Some(Record::identity_of(&self.name));
        let exact = Color::iter().find(|&color| record.player(color) == Some(&self.name));
        exact.or_else(|| Color::iter().find(|&color| record.player_identity(color) == identity))
    }

    /// Counts a game if it is the player's, and else lists it as not counted. `page` is the path
    /// from this report to the game's page.
    pub fn add(&mut self, review: &Review, page: &str) {
        self.add_digest(&review.record, &review.digest(self.language), page);
    }

    /// The same, from the digest of the review of `record`.
    pub fn add_digest(&mut self, record: &Record, digest: &Digest, page: &str) {
        let date = record.header("開始日時").map_or(String::new(), |date| format!("{date} "));
        let link = Block::link(format!("{date}{}  {}", digest.title, digest.outcome()), page);
        let Some(color) = self.side_in(record) else { return self.not_counted.push(link) };
        let side = &digest.sides[color.to_index()];
        self.links.push(link);
        self.judges.insert(digest.judge.clone());
        self.problems.extend(side.problems.iter().cloned());
        keep_shortest(&mut self.problems);
        let won = record.winner().map(|winner| winner == color);
        self.games.push(Game { opening: side.opening.clone(), won, losses: side.losses.clone() });
    }

    /// Makes the page say that some games could not be reviewed.
    pub fn mark_incomplete(&mut self) {
        self.is_incomplete = true;
    }

    fn row(
        name: String,
        games: &[&Game],
        losses: impl Iterator<Item = f32> + Clone,
    ) -> Vec<String> {
        let each = |total: f32| format!("{:.1}", total / games.len().max(1) as f32);
        let mistakes =
            losses.clone().filter(|&loss| Label::of(loss) >= Some(Label::Mistake)).count();
        let lost = losses.clone().fold(0.0, |sum, loss| sum + loss);
        vec![name, shown(accuracy(losses)), each(100.0 * lost), each(mistakes as f32)]
    }

    /// What the totals leave out.
    fn omissions(&self) -> Vec<Block> {
        let (language, count, mut blocks) = (self.language, self.not_counted.len(), Vec::new());
        if count > 0 {
            blocks.push(Block::Text(language.pick(
                format!(
                    "Not counted: {count}, listed at the end, where neither player has this name."
                ),
                format!(
                    "対局者名が違う{count}局は、集計に入れていません（末尾に一覧があります）。"
                ),
            )));
        }
        if self.is_incomplete {
            let text = language.pick(
                "Some games were not reviewed, because of an error or an interruption.",
                "エラーや中断のため、検討できなかった対局があります。",
            );
            blocks.push(Block::Text(text.into()));
        }
        blocks
    }

    fn record_of(&self, games: &[&Game]) -> String {
        let [wins, losses] =
            [true, false].map(|won| games.iter().filter(|game| game.won == Some(won)).count());
        let count = games.len();
        self.language.pick(
            format!("{count} played, {wins} won, {losses} lost"),
            format!("{count}局 {wins}勝{losses}敗"),
        )
    }

    /// One self-contained HTML file.
    pub fn to_html(self) -> String {
        let (language, all): (_, Vec<&Game>) = (self.language, self.games.iter().collect());
        let heading =
            |english: &str, japanese: &str| Block::Heading(language.pick(english, japanese).into());
        let head = language.pick(
            ["", "Accuracy", "Points lost a game", "Mistakes a game"],
            ["", "正確度", "1局で失った勝率", "1局の悪手"],
        );
        let table = |rows| Block::Table { head: head.map(String::from).into(), rows };
        let in_phase =
            |phase: Phase| all.iter().flat_map(move |game| &game.losses[phase as usize]).copied();
        let lost = |phase| in_phase(phase).fold(0.0, |sum: f32, loss| sum + loss);
        let worst =
            Phase::ALL.into_iter().max_by(|&a, &b| lost(a).total_cmp(&lost(b))).expect("a phase");
        let (share, worst) = (
            100.0 * lost(worst) / Phase::ALL.map(lost).iter().sum::<f32>().max(1e-6),
            worst.name(language),
        );
        let mut openings: BTreeMap<&str, Vec<&Game>> = BTreeMap::new();
        all.iter().for_each(|game| openings.entry(&game.opening).or_default().push(game));
        let mut openings: Vec<_> = openings.into_iter().collect();
        openings.sort_by_key(|(_, games)| std::cmp::Reverse(games.len()));
        let by_opening = openings.iter().map(|(name, games)| {
            Self::row(
                format!("{name} ({})", self.record_of(games)),
                games,
                games.iter().flat_map(|game| game.losses.iter().flatten()).copied(),
            )
        });
        let record = self.record_of(&all);
        let mut blocks = vec![Block::Text(language.pick(
            format!(
                "{record}. {worst}: {share:.0}% of the win rate that was given away went there."
            ),
            format!("{record}。失った勝率の{share:.0}%は{worst}のものです。"),
        ))];
        blocks.extend(self.omissions());
        let judged_by =
            |judge| Block::Text(format!("{}: {judge}", language.pick("Judge", "形勢判断")));
        blocks.extend(self.judges.iter().map(judged_by));
        blocks.extend([
            heading("By phase", "序盤・中盤・終盤"),
            table(
                Phase::ALL
                    .map(|phase| Self::row(phase.name(language).into(), &all, in_phase(phase)))
                    .into(),
            ),
            heading("By opening", "戦型別"),
            table(by_opening.collect()),
            heading("Missed mates", "逃した詰み"),
        ]);
        blocks.push(Block::Text(match self.problems.len() {
            0 => language.pick("None was found.", "詰み逃しは見つかりませんでした。").into(),
            _ => language
                .pick(
                    "Shortest first. Move a piece to answer.",
                    "短い順です。駒を動かして初手を答えてください。",
                )
                .into(),
        }));
        blocks.push(Block::Boards(self.problems.into_iter().map(|(_, board)| board).collect()));
        blocks.push(heading("Games", "対局一覧"));
        blocks.extend(self.links);
        if !self.not_counted.is_empty() {
            blocks.push(heading("Games that were not counted", "集計に入れなかった対局"));
            blocks.extend(self.not_counted);
        }
        Report(blocks).to_html(
            &language.pick(format!("{}'s games", self.name), format!("{}の対局", self.name)),
            language,
        )
    }
}
