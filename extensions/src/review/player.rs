//! One player over many games: where the losses come, and the mates that they missed.

use std::collections::{BTreeMap, BTreeSet};

use shogi::Color;
use shogi::record::Record;

use super::accuracy::accuracy_text;
use super::digest::{Digest, Problem, keep_shortest};
use super::verdict::Label;
use crate::Language;
use crate::concepts::Phase;
use crate::document::{Block, Document};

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
    problems: Vec<Problem>,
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

    /// The side that the player has in `record`.
    pub fn side_in(&self, record: &Record) -> Option<Color> {
        record.side_of(&self.name)
    }

    /// Counts a game if it is the player's, and else lists it as not counted. `page` is the path
    /// from this report to the game's page.
    pub fn add(&mut self, record: &Record, digest: &Digest, page: &str) {
        let date = record.header("開始日時").map_or(String::new(), |date| format!("{date} "));
        let link = Block::link(format!("{date}{}  {}", digest.title, digest.outcome), page);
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

    /// A row of a table: the accuracy of moves with these `losses`, and what they cost in each of `games`.
    fn row(
        name: String,
        games: &[&Game],
        losses: impl Iterator<Item = f32> + Clone,
    ) -> Vec<String> {
        let per_game = |total: f32| format!("{:.1}", total / games.len().max(1) as f32);
        let mistakes =
            losses.clone().filter(|&loss| Label::of(loss) >= Some(Label::Mistake)).count();
        let lost = losses.clone().fold(0.0, |sum, loss| sum + loss);
        vec![name, accuracy_text(losses), per_game(100.0 * lost), per_game(mistakes as f32)]
    }

    /// What the totals leave out.
    fn omissions(&self) -> Vec<Block> {
        let (language, count) = (self.language, self.not_counted.len());
        let mut blocks = Vec::new();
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

    fn wins_and_losses(&self, games: &[&Game]) -> String {
        let [wins, losses] =
            [true, false].map(|won| games.iter().filter(|game| game.won == Some(won)).count());
        let count = games.len();
        self.language.pick(
            format!("{count} played, {wins} won, {losses} lost"),
            format!("{count}局 {wins}勝{losses}敗"),
        )
    }

    fn losses_in(&self, phase: Phase) -> impl Iterator<Item = f32> + Clone {
        self.games.iter().flat_map(move |game| &game.losses[phase as usize]).copied()
    }

    /// The results, and the phase in which most was lost.
    fn summary(&self) -> Block {
        let lost = |phase| self.losses_in(phase).fold(0.0, |sum: f32, loss| sum + loss);
        let worst =
            Phase::ALL.into_iter().max_by(|&a, &b| lost(a).total_cmp(&lost(b))).expect("a phase");
        let share = 100.0 * lost(worst) / Phase::ALL.map(lost).iter().sum::<f32>().max(1e-6);
        let (results, worst) =
            (self.wins_and_losses(&Vec::from_iter(&self.games)), worst.name(self.language));
        Block::Text(self.language.pick(
            format!(
                "{results}. {worst}: {share:.0}% of the win rate that was given away went there."
            ),
            format!("{results}。失った勝率の{share:.0}%は{worst}のものです。"),
        ))
    }

    fn table(&self, rows: Vec<Vec<String>>) -> Block {
        let head = self.language.pick(
            ["", "Accuracy", "Points lost a game", "Mistakes a game"],
            ["", "正確度", "1局で失った勝率", "1局の悪手"],
        );
        Block::Table { head: head.map(String::from).into(), rows }
    }

    fn by_phase(&self) -> Block {
        let games = Vec::from_iter(&self.games);
        let row = |phase: Phase| {
            Self::row(phase.name(self.language).into(), &games, self.losses_in(phase))
        };
        self.table(Phase::ALL.map(row).into())
    }

    /// The commonest opening first.
    fn by_opening(&self) -> Block {
        let mut openings: BTreeMap<&str, Vec<&Game>> = BTreeMap::new();
        for game in &self.games {
            openings.entry(&game.opening).or_default().push(game);
        }
        let mut openings = Vec::from_iter(openings);
        openings.sort_by_key(|(_, games)| std::cmp::Reverse(games.len()));
        let rows = openings.iter().map(|(name, games)| {
            let losses = games.iter().flat_map(|game| game.losses.iter().flatten()).copied();
            Self::row(format!("{name} ({})", self.wins_and_losses(games)), games, losses)
        });
        self.table(rows.collect())
    }

    /// The report's heading.
    pub fn title(&self) -> String {
        self.language.pick(format!("{}'s games", self.name), format!("{}の対局", self.name))
    }

    /// Everything under the heading.
    pub fn into_document(self) -> Document {
        let language = self.language;
        let heading =
            |english: &str, japanese: &str| Block::Heading(language.pick(english, japanese).into());
        let mut blocks = vec![self.summary()];
        blocks.extend(self.omissions());
        for judge in &self.judges {
            blocks.push(Block::Text(format!("{}: {judge}", language.pick("Judge", "形勢判断"))));
        }
        blocks.extend([heading("By phase", "序盤・中盤・終盤"), self.by_phase()]);
        blocks.extend([heading("By opening", "戦型別"), self.by_opening()]);
        let invitation = if self.problems.is_empty() {
            language.pick("None was found.", "詰み逃しは見つかりませんでした。")
        } else {
            language.pick(
                "Shortest first. Move a piece to answer.",
                "短い順です。駒を動かして初手を答えてください。",
            )
        };
        blocks.extend([heading("Missed mates", "逃した詰み"), Block::Text(invitation.into())]);
        blocks
            .push(Block::Diagrams(self.problems.into_iter().map(|(_, diagram)| diagram).collect()));
        blocks.push(heading("Games", "対局一覧"));
        blocks.extend(self.links);
        if !self.not_counted.is_empty() {
            blocks.push(heading("Games that were not counted", "集計に入れなかった対局"));
            blocks.extend(self.not_counted);
        }
        Document(blocks)
    }
}
