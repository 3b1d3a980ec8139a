//! The facts about a move from which rules on a player's mistakes are made.

use shogi::Color;
use shogi::record::Record;

use super::analysed::AnalysedGame;
use super::habits::{Choice, PAWN_TESUJI};
use crate::Language;
use crate::concepts::Phase;
use crate::concepts::formation::{Formation, Name};

/// A win rate this far from even is a lead.
const MIN_LEAD: f32 = 0.15;
const MAX_SECONDS_OF_QUICK_MOVE: u32 = 2;
/// With less than this share of the main time, it is short.
const SHORT_SHARE_OF_TIME: f32 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Situation {
    /// The game's, as they stood when the opening ended.
    Castle(Option<Name>),
    Strategy(Name),
    Against(Name),
    Phase(Phase),
    Ahead,
    Level,
    Behind,
    ShortOfTime,
    AfterOwnMistake,
    AfterOpponentsMistake,
    InCheck,
    Threatened,
    BestIsDefence,
    BestIsDrop,
    BestIsSacrifice,
    BestIsPawnTesuji,
    BestWinsMaterial,
    QuickMove,
}

impl Situation {
    /// As one condition in a list.
    pub(super) fn words(self, language: Language) -> String {
        let (english, japanese) = match self {
            Self::Castle(Some(name)) => {
                let name = name.of(language);
                return language.pick(format!("you built {name}"), format!("{name}に囲った対局"));
            }
            Self::Strategy(name) => {
                let name = name.of(language);
                return language.pick(format!("you played {name}"), format!("自分が{name}の対局"));
            }
            Self::Against(name) => {
                let name = name.of(language);
                return language
                    .pick(format!("the opponent played {name}"), format!("相手が{name}の対局"));
            }
            Self::Phase(phase) => {
                let name = phase.name(language);
                return language.pick(format!("it is the {}", name.to_lowercase()), name.into());
            }
            Self::Castle(None) => ("you completed no castle", "囲いが完成しないまま戦った対局"),
            Self::Ahead => ("you are ahead", "優勢のとき"),
            Self::Level => ("the game is level", "互角のとき"),
            Self::Behind => ("you are behind", "劣勢のとき"),
            Self::ShortOfTime => {
                ("under a fifth of your time is left", "持ち時間が残り2割を切ったとき")
            }
            Self::AfterOwnMistake => ("your last move was a mistake", "自分が間違えた次の手"),
            Self::AfterOpponentsMistake => ("the opponent has just erred", "相手が間違えた直後"),
            Self::InCheck => ("you are in check", "王手されたとき"),
            Self::Threatened => ("the opponent has a threat", "相手に狙いがあるとき"),
            Self::BestIsDefence => ("the best move is a defence", "受けの手が最善のとき"),
            Self::BestIsDrop => ("the best move is a drop", "駒を打つ手が最善のとき"),
            Self::BestIsSacrifice => ("the best move is a sacrifice", "捨て駒が最善のとき"),
            Self::BestIsPawnTesuji => ("the best move is a pawn tesuji", "歩の手筋が最善のとき"),
            Self::BestWinsMaterial => ("the best move wins material", "駒得できるとき"),
            Self::QuickMove => ("you move within two seconds", "2秒以内に指したとき"),
        };
        language.pick(english, japanese).into()
    }
}

/// What one side's situations need to know of the whole game.
pub(super) struct GameSituations<'a> {
    analysed: &'a AnalysedGame,
    throughout: Vec<Situation>,
    times: Vec<Option<u32>>,
    main_seconds: Option<u32>,
}

impl<'a> GameSituations<'a> {
    pub(super) fn new(
        record: &Record,
        analysed: &'a AnalysedGame,
        formation: &Formation,
        color: Color,
    ) -> Self {
        let mut throughout = vec![Situation::Castle(formation.castle(color))];
        throughout.extend(formation.strategy(color).map(Situation::Strategy));
        throughout.extend(formation.strategy(!color).map(Situation::Against));
        let mut times = record.times();
        // Some programs write 0:00 at every move of a game that had no clock.
        if times.iter().all(|time| time.unwrap_or(0) == 0) {
            times.fill(None);
        }
        Self { analysed, throughout, times, main_seconds: record.main_time_seconds() }
    }

    /// Those of the move with this `index`, in order.
    pub(super) fn at(&self, index: usize, choice: &Choice) -> Vec<Situation> {
        let analysed = choice.analysed;
        let was_mistake =
            |back| index.checked_sub(back).is_some_and(|it| self.analysed.moves[it].is_mistake());
        let spent: Option<u32> = self.times[..index].iter().rev().skip(1).step_by(2).copied().sum();
        let is_short =
            |(spent, main): (u32, u32)| spent as f32 > (1.0 - SHORT_SHARE_OF_TIME) * main as f32;
        let lead = analysed.rate - 0.5;
        let tests = [
            (Situation::Phase(Phase::ALL[analysed.phase]), true),
            (Situation::Ahead, lead >= MIN_LEAD),
            (Situation::Level, lead.abs() < MIN_LEAD),
            (Situation::Behind, lead <= -MIN_LEAD),
            (Situation::ShortOfTime, spent.zip(self.main_seconds).is_some_and(is_short)),
            (Situation::AfterOwnMistake, was_mistake(2)),
            (Situation::AfterOpponentsMistake, was_mistake(1)),
            (Situation::InCheck, choice.position.in_check()),
            (Situation::Threatened, analysed.threat.is_some()),
            (
                Situation::BestIsDefence,
                choice.best_has_idea(&["defence", "mate_defence", "rescue", "early_escape"]),
            ),
            (Situation::BestIsDrop, choice.best.is_drop()),
            (
                Situation::BestIsSacrifice,
                choice.best_has_idea(&["sacrifice", "exchange_sacrifice", "sending_off"]),
            ),
            (Situation::BestIsPawnTesuji, choice.best_has_idea(PAWN_TESUJI)),
            (Situation::BestWinsMaterial, choice.best_wins_material()),
            (
                Situation::QuickMove,
                self.times[index].is_some_and(|it| it <= MAX_SECONDS_OF_QUICK_MOVE),
            ),
        ];
        let now = tests.into_iter().filter(|(_, holds)| *holds).map(|(situation, _)| situation);
        self.throughout.iter().copied().chain(now).collect()
    }
}
