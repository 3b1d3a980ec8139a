//! A review as `kansosen review --json` lists it.

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use shogi::Color;
use shogi::record::{FoulKind, Reason};

use super::accuracy::accuracy;
use super::reviewed::Review;
use super::story::{Passage, StoryPart};
use super::verdict::{Label, MateSlip};
use crate::Language;
use crate::commentary::json::SentenceJson;
use crate::concepts::Phase;
use crate::json::{Chance, Number, Side, UsiLine, UsiMove, is_false};

/// A reviewed game.
#[derive(Serialize, JsonSchema)]
pub struct ReviewJson {
    /// SFEN.
    start: String,
    judge: String,
    black: PlayerJson,
    white: PlayerJson,
    winner: Option<Side>,
    reason: Option<Reason>,
    foul: Option<FoulJson>,
    /// Places in `moves`, from 1.
    turning_points: Vec<usize>,
    /// The place in `moves`, from 1, of the move after which the loser never recovered.
    losing_move: Option<usize>,
    /// The places in `moves`, from 1, of the moves that are praised.
    good_moves: Vec<usize>,
    story: Vec<PassageJson>,
    moves: Vec<MoveJson>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "passage")]
struct PassageJson {
    part: StoryPart,
    text: String,
    /// It speaks of the position before the move with this place in `moves`, from 1.
    ply: Option<usize>,
    /// They follow the text, and their lines start in that position.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sentences: Vec<SentenceJson>,
}

/// The same mistake in several of a player's moves running. Each is a place in `moves`, from 1.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct RepeatJson {
    first: usize,
    last: usize,
    /// The one that has the sentences.
    told_at: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "reviewed_player")]
struct PlayerJson {
    name: Option<String>,
    accuracy: AccuracyJson,
}

/// From 0 to 100; `null` where the player made no move.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct AccuracyJson {
    all: Option<Number>,
    opening: Option<Number>,
    middlegame: Option<Number>,
    endgame: Option<Number>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct FoulJson {
    /// The place that it would have in `moves`, from 1.
    ply: usize,
    kind: FoulKind,
    /// As the record writes it.
    r#move: String,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "reviewed_move")]
struct MoveJson {
    r#move: UsiMove,
    /// Its number in the record.
    number: u32,
    seconds: Option<u32>,
    /// After the move.
    winrate_black: Chance,
    loss: Chance,
    phase: Phase,
    better: Option<UsiLine>,
    mate: Option<MateSlip>,
    /// Its player was lost whatever they played.
    #[serde(skip_serializing_if = "is_false")]
    already_lost: bool,
    repeat: Option<RepeatJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sentences: Vec<SentenceJson>,
    #[serialize_always]
    label: Option<Label>,
}

impl PlayerJson {
    fn new(review: &Review, color: Color) -> Self {
        let in_phase = |phase| accuracy(review.losses_in(color, phase)).map(Number);
        Self {
            name: review.record.player(color).map(str::to_owned),
            accuracy: AccuracyJson {
                all: accuracy(review.losses(color)).map(Number),
                opening: in_phase(Phase::Opening),
                middlegame: in_phase(Phase::Middlegame),
                endgame: in_phase(Phase::Endgame),
            },
        }
    }
}

impl PassageJson {
    fn new(passage: &Passage, language: Language) -> Self {
        let sentences = passage.sentences.iter();
        Self {
            part: passage.part,
            text: passage.text.get(language),
            ply: passage.index.map(|index| index + 1),
            sentences: sentences.map(|sentence| SentenceJson::new(sentence, language)).collect(),
        }
    }
}

impl ReviewJson {
    pub(super) fn new(review: &Review, language: Language) -> Self {
        let Review { record, verdicts, .. } = review;
        let (language, times) = (language.for_record(record), record.times());
        let mut moves = Vec::new();
        review.for_each_position(|index, position| {
            let Some(verdict) = verdicts.get(index) else { return };
            let sentences = verdict.sentences().iter();
            moves.push(MoveJson {
                r#move: UsiMove(verdict.mv),
                number: position.move_number(),
                seconds: times[index],
                winrate_black: review.black_rate(index + 1).of(Color::Black).into(),
                loss: Chance(verdict.loss),
                phase: verdict.phase,
                better: verdict.better.as_ref().map(|line| UsiLine::new(&line.moves)),
                mate: verdict.slip,
                already_lost: verdict.is_already_lost,
                repeat: verdict.repeat.map(|repeat| RepeatJson {
                    first: repeat.first + 1,
                    last: repeat.last + 1,
                    told_at: repeat.told_at + 1,
                }),
                sentences: sentences
                    .map(|sentence| SentenceJson::new(sentence, language))
                    .collect(),
                label: verdict.label(),
            });
        });
        Self {
            start: record.start().sfen(),
            judge: review.judge.clone(),
            black: PlayerJson::new(review, Color::Black),
            white: PlayerJson::new(review, Color::White),
            winner: record.winner().map(Side::from),
            reason: record.outcome().reason,
            foul: record.foul().map(|foul| FoulJson {
                ply: verdicts.len() + 1,
                kind: foul.kind,
                r#move: foul.written.clone(),
            }),
            turning_points: review.turning_points.iter().map(|index| index + 1).collect(),
            losing_move: review.losing_move().map(|index| index + 1),
            good_moves: review.good_moves().map(|index| index + 1).collect(),
            story: review
                .story()
                .iter()
                .map(|passage| PassageJson::new(passage, language))
                .collect(),
            moves,
        }
    }
}
