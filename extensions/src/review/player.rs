//! One player over many games: where the losses come, and the mates that they missed.

use std::collections::BTreeMap;

use shogi::Color;
use shogi::record::Record;

use super::summary::{accuracy, shown};
use super::{Label, MateSlip, Review, Verdict};
use crate::page::{Block, Board, Report};
use crate::{Language, Phase};

const MOST_PROBLEMS: usize = 60;

/// What is kept of one game.
struct Game {
    opening: String,
    won: Option<bool>,
    verdicts: Vec<Verdict>,
}

/// Gathers a player's games as they are reviewed.
pub struct PlayerReport {
    name: String,
    language: Language,
    games: Vec<Game>,
    links: Vec<Block>,
    /// Each with its length.
    problems: Vec<(usize, Board)>,
}

impl PlayerReport {
    /// For the player called `name`, whatever rank a record puts after it.
    pub fn new(name: &str, language: Language) -> Self {
        Self {
            name: name.into(),
            language,
            games: Vec::new(),
            links: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// The side that the player has in `record`.
    pub fn side_in(&self, record: &Record) -> Option<Color> {
        Color::iter()
            .find(|&color| record.player_identity(color) == Some(Record::identity_of(&self.name)))
    }

    fn opening(&self, review: &Review, color: Color) -> String {
        let (formation, language) = (review.formation(), self.language);
        let name =
            |side: Color| formation.strategies[side.to_index()].map(|name| name.of(language));
        match (review.record.handicap(), formation.opening, name(color), name(!color)) {
            (Some(handicap), ..) if handicap != "平手" => handicap.into(),
            (_, Some(opening), ..) => opening.of(language).into(),
            (_, _, Some(own), _) => own.into(),
            (.., Some(theirs)) => language.pick(format!("Against {theirs}"), format!("対{theirs}")),
            _ => language.pick("Other", "その他").into(),
        }
    }

    /// Takes in a game, if it is the player's. `page` is the path from this report to the game's page.
    pub fn add(&mut self, review: &Review, page: &str) {
        let (Some(color), language) = (self.side_in(&review.record), self.language) else { return };
        let title = review.title(language);
        for (index, (position, verdict)) in review.positions().zip(&review.verdicts).enumerate() {
            let missed = verdict.slip == Some(MateSlip::Missed) && position.turn() == color;
            let Some((quiz, mate)) =
                verdict.quiz.as_ref().zip(verdict.better.as_ref()).filter(|_| missed)
            else {
                continue;
            };
            let (plies, number) = (mate.moves.len(), index + 1);
            let caption = language.pick(
                format!("Mate in {plies}: {title}, move {number}"),
                format!("{plies}手詰　{title}　{number}手目"),
            );
            let board = Board {
                quiz: Some(quiz.to_json(&position, language)),
                flipped: color == Color::White,
                ..Board::new(&position, caption)
            };
            self.problems.push((plies, board.with_line("", &position, &mate.moves, language)));
        }
        let date =
            review.record.header("開始日時").map_or(String::new(), |date| format!("{date} "));
        self.links.push(Block::link(format!("{date}{title}  {}", review.outcome(language)), page));
        let brief = |it: &Verdict| Verdict { better: None, explanation: None, quiz: None, ..*it };
        let (won, verdicts) = (
            review.record.winner().map(|winner| winner == color),
            review.moves_of(color).map(brief).collect(),
        );
        self.games.push(Game { opening: self.opening(review, color), won, verdicts });
    }

    fn row<'a>(
        name: String,
        games: &[&Game],
        verdicts: impl Iterator<Item = &'a Verdict> + Clone,
    ) -> Vec<String> {
        let each = |total: f32| format!("{:.1}", total / games.len().max(1) as f32);
        let mistakes =
            verdicts.clone().filter(|verdict| verdict.label() >= Some(Label::Mistake)).count();
        vec![
            name,
            shown(accuracy(verdicts.clone())),
            each(100.0 * verdicts.map(|verdict| verdict.loss).sum::<f32>()),
            each(mistakes as f32),
        ]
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
    pub fn to_html(mut self) -> String {
        let (language, all): (_, Vec<&Game>) = (self.language, self.games.iter().collect());
        let heading =
            |english: &str, japanese: &str| Block::Heading(language.pick(english, japanese).into());
        let head = language.pick(
            ["", "Accuracy", "Points lost a game", "Mistakes a game"],
            ["", "正確度", "1局で失った勝率", "1局の悪手"],
        );
        let table = |rows| Block::Table { head: head.map(String::from).into(), rows };
        let in_phase = |phase| {
            all.iter().flat_map(|game| &game.verdicts).filter(move |verdict| verdict.phase == phase)
        };
        let lost = |phase| in_phase(phase).map(|verdict| verdict.loss).sum::<f32>();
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
                games.iter().flat_map(|game| &game.verdicts),
            )
        });
        let record = self.record_of(&all);
        let mut blocks = vec![
            Block::Text(language.pick(
                format!(
                    "{record}. {worst}: {share:.0}% of the win rate that was given away went there."
                ),
                format!("{record}。失った勝率の{share:.0}%は{worst}のものです。"),
            )),
            heading("By phase", "序盤・中盤・終盤"),
            table(
                Phase::ALL
                    .map(|phase| Self::row(phase.name(language).into(), &all, in_phase(phase)))
                    .into(),
            ),
            heading("By opening", "戦型別"),
            table(by_opening.collect()),
            heading("Missed mates", "逃した詰み"),
        ];
        self.problems.sort_by_key(|(plies, _)| *plies);
        blocks.push(Block::Text(match self.problems.len() {
            0 => language.pick("None was found.", "詰み逃しは見つかりませんでした。").into(),
            _ => language
                .pick(
                    "Shortest first. Move a piece to answer.",
                    "短い順です。駒を動かして初手を答えてください。",
                )
                .into(),
        }));
        blocks.push(Block::Boards(
            self.problems.into_iter().take(MOST_PROBLEMS).map(|(_, board)| board).collect(),
        ));
        blocks.push(heading("Games", "対局一覧"));
        blocks.extend(self.links);
        Report(blocks).to_html(
            &language.pick(format!("{}'s games", self.name), format!("{}の対局", self.name)),
            language,
        )
    }
}
