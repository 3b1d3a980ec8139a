//! What a player is told.

use super::drill::{Drill, DrillSource};
use super::habits::{HABITS, MISSED_MATE};
use super::peers::Tally;
use super::profile::{self, Finding, Profile};
use super::progress::{self, mistakes_per_game, results_in_words};
use super::pupil::{MIN_MOVES_BETWEEN_OVERSIGHTS, PlayedGame, Pupil, Turn};
use super::rules::{self, Rule};
use crate::Language;
use crate::document::{Block, Diagram, Document};

const EXAMPLES_PER_HABIT: usize = 3;
const MAX_DRILLS_PER_GAME: usize = 3;
/// A missed mate counts as losing at least this much when drills are chosen.
const LOSS_OF_MISSED_MATE: f32 = 0.3;

/// All that is found about one player.
pub struct Report {
    pub(super) pupil: Pupil,
    pub(super) profile: Profile,
    pub(super) rules: Vec<Rule>,
    /// Each with the index of its kind among the habits.
    pub(super) drills: Vec<(Option<usize>, Drill)>,
}

fn percent(tally: Tally) -> String {
    let percent = 100.0 * tally.rate();
    if percent < 10.0 && percent > 0.0 {
        format!("{percent:.1}%")
    } else {
        format!("{percent:.0}%")
    }
}

impl Report {
    /// It has no drills yet.
    pub fn new(pupil: Pupil) -> Self {
        Self {
            profile: Profile::of(&pupil),
            rules: rules::learn(&pupil.games),
            pupil,
            drills: Vec::new(),
        }
    }

    /// The player.
    pub fn pupil(&self) -> &Pupil {
        &self.pupil
    }

    /// Up to `count` mistakes: examples of each kind that the player is told of, then the gravest others.
    pub fn drill_sources(&self, count: usize) -> Vec<DrillSource> {
        let weight = |turn: &Turn| {
            if turn.signs.made == Some(MISSED_MATE) {
                turn.loss.max(LOSS_OF_MISSED_MATE)
            } else {
                turn.loss
            }
        };
        let turns = self
            .pupil
            .games
            .iter()
            .flat_map(|game| game.turns.iter().map(move |turn| (game, turn)));
        let mut mistakes =
            Vec::from_iter(turns.filter(|(_, turn)| turn.is_mistake || turn.signs.made.is_some()));
        mistakes.sort_by(|a, b| weight(b.1).total_cmp(&weight(a.1)));

        let kinds = Vec::from_iter(self.profile.worst().map(|finding| Some(finding.habit)));
        let wanted = kinds.iter().copied().cycle().take(kinds.len() * EXAMPLES_PER_HABIT);
        let mut chosen: Vec<(&PlayedGame, &Turn)> = Vec::new();
        for kind in wanted.chain(std::iter::repeat_n(None, count)) {
            let is_new = |&(game, turn): &(&PlayedGame, &Turn)| {
                let mut same_game = chosen.iter().filter(|(other, _)| std::ptr::eq(*other, game));
                chosen.iter().all(|(_, other)| other.key != turn.key)
                    && same_game.clone().count() < MAX_DRILLS_PER_GAME
                    && same_game.all(|(_, other)| {
                        other.index.abs_diff(turn.index) >= MIN_MOVES_BETWEEN_OVERSIGHTS
                    })
            };
            let next = mistakes
                .iter()
                .copied()
                .filter(|(_, turn)| kind.is_none() || turn.signs.made == kind)
                .find(is_new);
            chosen.extend(next);
        }
        chosen
            .into_iter()
            .take(count)
            .map(|(game, turn)| DrillSource::new(game, turn.index, turn.signs.made))
            .collect()
    }

    /// Adds the drill that `source` has given.
    pub fn add_drill(&mut self, source: &DrillSource, drill: Drill) {
        self.drills.push((source.habit, drill));
    }

    /// Its drills.
    pub fn drills(&self) -> impl Iterator<Item = &Drill> {
        self.drills.iter().map(|(_, drill)| drill)
    }

    /// The page's heading.
    pub fn title(&self, language: Language) -> String {
        let name = &self.pupil.name;
        language.pick(format!("What {name} should practise"), format!("{name}さんの練習メニュー"))
    }

    /// The headings of a roster's columns, after the name's.
    pub fn roster_head(language: Language) -> [&'static str; 4] {
        language.pick(
            ["Games", "Results", "Mistakes a game", "Costliest kind of mistake"],
            ["対局", "成績", "1局あたりのミス", "いちばんの課題"],
        )
    }

    /// This player's cells in a roster.
    pub fn roster_row(&self, language: Language) -> [String; 4] {
        let games = &self.pupil.games;
        let worst = self.profile.worst().next().map_or("–".into(), |finding| {
            let (english, japanese) = HABITS[finding.habit].name;
            let mark =
                if finding.is_habit { language.pick(" (a habit)", "（くせ）") } else { "" };
            format!("{}{mark}", language.pick(english, japanese))
        });
        [
            games.len().to_string(),
            results_in_words(games, language),
            format!("{:.1}", mistakes_per_game(games)),
            worst,
        ]
    }

    fn summary(&self, language: Language) -> String {
        let games = &self.pupil.games;
        let (count, results, mistakes) =
            (games.len(), results_in_words(games, language), mistakes_per_game(games));
        let peers = self.profile.band.name(language);
        let basis = match self.profile.is_band_stated {
            true => language.pick("by the rank in your records", "棋譜にある段級から"),
            false => language.pick(
                "who err about as often; your records give no rank",
                "棋譜に段級がないため、ミスの多さから選びました",
            ),
        };
        language.pick(
            format!("Games: {count} ({results}). Moves that lost 10 points of win rate or more: {mistakes:.1} a game. You are compared with online {peers} ({basis})."),
            format!("{count}局（{results}）を調べました。勝率を10ポイント以上落とした手（ミス）は、1局あたり{mistakes:.1}回です。比べる相手は、ネット対局の{peers}です（{basis}）。"),
        )
    }

    /// Whether the finding can be trusted, and why not.
    fn standing(&self, finding: &Finding, language: Language) -> &'static str {
        if finding.is_habit {
            language.pick(
                "This is a habit: the gap is too large to be chance.",
                "偶然とは考えにくい差で、くせと言えます。",
            )
        } else if self.pupil.games.len() < profile::MIN_GAMES {
            language.pick(
                "There are too few games to call it a habit; five are needed.",
                "対局が少ないため、くせかどうかは分かりません（5局以上必要です）。",
            )
        } else if finding.own.rate() > profile::MIN_RATIO * finding.peers.rate() {
            language.pick(
                "It cannot be called a habit yet; more games would tell.",
                "まだ、くせとは言い切れません。対局が増えると分かります。",
            )
        } else {
            language.pick(
                "It is no habit of yours in particular, but it is costly.",
                "特に多いわけではありませんが、損の大きいミスです。",
            )
        }
    }

    fn counts(&self, finding: &Finding, language: Language) -> String {
        let (Tally { count, chances }, (english, japanese)) =
            (finding.own, HABITS[finding.habit].occasion);
        let (own, peers, band) =
            (percent(finding.own), percent(finding.peers), self.profile.band.name(language));
        language.pick(
            format!("{count} of {chances} {english} ({own}; {band}: {peers})."),
            format!("{japanese}{chances}回のうち、{count}回です（{own}。{band}は{peers}）。"),
        )
    }

    fn weakness(&self, rank: usize, finding: &Finding, language: Language) -> [Block; 4] {
        let habit = &HABITS[finding.habit];
        let cost = 100.0 * finding.cost / self.pupil.games.len() as f32;
        let (counts, standing) = (self.counts(finding, language), self.standing(finding, language));
        let examples = self.drills.iter().filter(|(kind, _)| *kind == Some(finding.habit));
        [
            Block::Heading(format!("{rank}. {}", language.pick(habit.name.0, habit.name.1))),
            Block::Text(language.pick(
                format!("{counts} It costs you {cost:.0} points of win rate a game. {standing}"),
                format!("{counts}これで1局あたり勝率を{cost:.0}ポイント失っています。{standing}"),
            )),
            Block::Text(language.pick(
                format!("Next time: {}", habit.advice.0),
                format!("次の対局では：{}", habit.advice.1),
            )),
            Block::Diagrams(
                examples.take(EXAMPLES_PER_HABIT).map(|(_, drill)| drill.as_example()).collect(),
            ),
        ]
    }

    fn strengths(&self, language: Language) -> Vec<Block> {
        let strength = |finding: &&Finding| {
            let (english, japanese) = HABITS[finding.habit].praise;
            let counts = self.counts(finding, language);
            let so_far = if finding.is_strength {
                ""
            } else {
                language.pick(" so far", "ここまでの対局では、")
            };
            Block::Text(language.pick(
                format!("{english}{so_far}. You went wrong in {counts}"),
                format!("{so_far}{japanese}。間違えたのは、{counts}"),
            ))
        };
        let mut blocks =
            vec![Block::Heading(language.pick("What you do well", "よくできていること").into())];
        blocks.extend(self.profile.best().iter().map(strength));
        if blocks.len() == 1 {
            blocks.push(Block::Text(
                language
                    .pick(
                        "Nothing stands out from your peers yet.",
                        "同じくらいの棋力の人と比べて、はっきりした差はまだ見つかりません。",
                    )
                    .into(),
            ));
        }
        blocks
    }

    fn rules_in_words(&self, language: Language) -> Vec<Block> {
        let rule = |rule: &Rule| {
            let when = Vec::from_iter(rule.situations.iter().map(|it| it.words(language)))
                .join(language.pick(" and ", "、"));
            let (Tally { count, chances }, inside, outside) =
                (rule.inside, percent(rule.inside), percent(rule.outside));
            Block::Text(language.pick(
                format!("When {when}: {count} of {chances} moves are mistakes ({inside}; otherwise {outside})."),
                format!("{when}：{chances}手のうち{count}手がミスです（{inside}。ほかは{outside}）。"),
            ))
        };
        let note = match (self.pupil.games.len() < rules::MIN_GAMES, self.rules.is_empty()) {
            (true, _) => language.pick("This needs 20 games.", "20局以上あると調べられます。"),
            (_, true) => language.pick("No pattern in one half of your games held in the other half.", "対局の半分で見つけた傾向のうち、残りの半分でも成り立つものはありませんでした。"),
            _ => language.pick("After the opening. Each was found in half of your games, and held in the other half.", "中盤以降の手について、対局の半分で見つけ、残りの半分でも確かめた傾向です。"),
        };
        let heading =
            Block::Heading(language.pick("When you go wrong", "どんなときに間違えるか").into());
        [heading, Block::Text(note.into())].into_iter().chain(self.rules.iter().map(rule)).collect()
    }

    /// Everything under the heading. `judge` names whose scores it rests on.
    pub fn to_document(&self, judge: &str, language: Language) -> Document {
        let games = &self.pupil.games;
        let mut blocks = vec![Block::Text(self.summary(language))];
        if self.pupil.spellings.len() > 1 {
            let names = Vec::from_iter(
                self.pupil
                    .spellings
                    .iter()
                    .take(10)
                    .map(|(name, games)| format!("{name} ({games})")),
            );
            blocks.push(Block::Text(
                language.pick("Counted as you: ", "同じ人として数えた名前：").to_owned()
                    + &names.join(language.pick(", ", "、")),
            ));
        }
        blocks.extend(
            (1..)
                .zip(self.profile.worst())
                .flat_map(|(rank, finding)| self.weakness(rank, finding, language)),
        );
        blocks.extend(self.strengths(language));
        if !self.drills.is_empty() {
            blocks.push(Block::Heading(language.pick("Drills", "練習問題").into()));
            blocks.push(Block::Drills(self.questions()));
        }
        blocks.extend(self.rules_in_words(language));
        if games.len() >= progress::MIN_GAMES {
            blocks.extend([
                Block::Heading(language.pick("By opening", "戦型別").into()),
                progress::by_opening(games, language),
            ]);
        }
        blocks.extend(progress::trend(games, language));
        blocks.push(Block::Text(language.pick(
            format!("Judge: {judge}. The peers' rates were measured with miniosl at the default budget; with another judge or budget, the comparison is rough."),
            format!("形勢判断: {judge}。比較の数字は miniosl と標準の探索量で測ったものです。ほかの設定では目安にとどまります。"),
        )));
        Document(blocks)
    }

    /// The drills as questions.
    pub fn questions(&self) -> Vec<Diagram> {
        self.drills().map(Drill::as_question).collect()
    }
}
