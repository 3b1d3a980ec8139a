//! The few lines at the top of a review, which tell the game as a newspaper's column does.

use schemars::JsonSchema;
use serde::Serialize;
use shogi::Color;

use super::course::{Lead, MIN_OPEN_RATE};
use super::remarks::numbered_move;
use super::reviewed::Review;
use super::verdict::Label;
use crate::commentary::{Sentence, Topic};
use crate::language::{EN, JA};
use crate::{Language, Text};

/// A lead that is taken later than this before the end is not said to have been kept.
const MIN_PLIES_OF_KEPT_LEAD: usize = 6;

/// What a passage of the story is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum StoryPart {
    /// The opening and the castles.
    Opening,
    /// Who led, and when that changed.
    Lead,
    /// A move that is praised.
    GoodMove,
    /// The move after which the loser never recovered.
    LosingMove,
    /// The greatest mistake of a game that has no losing move.
    TurningPoint,
    /// The result, and what would have followed.
    Finish,
}

/// One part of the story.
pub struct Passage<'a> {
    /// What it is about.
    pub part: StoryPart,
    /// What happened.
    pub text: Text,
    /// The index of the position that it speaks of, if there is one.
    pub index: Option<usize>,
    /// Why. Their lines start in that position.
    pub sentences: Vec<&'a Sentence>,
}

impl Passage<'_> {
    fn new(part: StoryPart, text: Text) -> Self {
        Self { part, text, index: None, sentences: Vec::new() }
    }

    /// Its text and its sentences, as one paragraph.
    pub(super) fn paragraph(&self, language: Language) -> String {
        let mut parts = vec![self.text.get(language)];
        parts.extend(self.sentences.iter().map(|sentence| sentence.text(language)));
        parts.join(language.pick(" ", ""))
    }
}

/// Sentences that follow each other. `None` if there is none.
fn joined(sentences: &[Text]) -> Option<Text> {
    let in_language = |language: Language| {
        let words: Vec<String> = sentences.iter().map(|text| text.get(language)).collect();
        words.join(language.pick(" ", ""))
    };
    (!sentences.is_empty()).then(|| Text::each(in_language))
}

impl Review {
    /// The story of the game. Only its finish is always there.
    pub fn story(&self) -> Vec<Passage<'_>> {
        let mut story = Vec::new();
        if !self.verdicts.is_empty() {
            story.extend(self.opening_text().map(|text| Passage::new(StoryPart::Opening, text)));
            story.extend(self.lead_text().map(|text| Passage::new(StoryPart::Lead, text)));
        }
        story.extend(self.good_moves().map(|index| self.good_move_passage(index)));
        story.extend(self.decisive_passage());
        story.push(Passage {
            index: Some(self.verdicts.len()),
            sentences: self.final_sentences.iter().collect(),
            ..Passage::new(StoryPart::Finish, self.result_text())
        });
        story
    }

    fn move_text(&self, index: usize) -> Text {
        numbered_move(&self.position(index), self.verdicts[index].mv)
    }

    fn opening_text(&self) -> Option<Text> {
        let formation = self.formation();
        let mut sentences = Vec::new();
        if let Some(handicap) = self.record.handicap().filter(|name| name.ends_with("落ち")) {
            sentences
                .push(Text::new("This is a handicap game.", format!("{handicap}の一局です。")));
        } else if let Some(opening) = formation.opening {
            sentences.push(Text::new(
                format!("The opening was {}.", opening.of(EN)),
                format!("戦型は{}です。", opening.of(JA)),
            ));
        }
        let (mut english, mut japanese) = (Vec::new(), Vec::new());
        for color in Color::iter() {
            let names =
                |language| Vec::from_iter(formation.names_of(color).map(|name| name.of(language)));
            if !names(EN).is_empty() {
                english.push(format!("{} chose {}", EN.side(color), names(EN).join(" with ")));
                japanese.push(format!("{}は{}", JA.side(color), names(JA).join("に")));
            }
        }
        if !english.is_empty() {
            sentences.push(Text::new(
                english.join(", and ") + ".",
                japanese.join("、") + "で戦いました。",
            ));
        }
        joined(&sentences)
    }

    fn lead_text(&self) -> Option<Text> {
        let leads = self.course.leads();
        let (Some(first), Some(last)) = (leads.first(), leads.last()) else {
            return Some(Text::new(
                "Neither side ever had a clear lead.",
                "形勢はどちらにも大きく傾きませんでした。",
            ));
        };
        let is_kept =
            first.until.is_none() && first.from + MIN_PLIES_OF_KEPT_LEAD <= self.course.end();
        let mut sentences = vec![self.first_lead_text(first, is_kept)];
        sentences.extend(self.later_leads_text(&leads));
        if let Some(until) = last.until {
            let Text { english, japanese } = self.move_text(until - 1);
            sentences.push(Text::new(
                format!("That lead was gone after {english}."),
                format!("そのリードは{japanese}でなくなりました。"),
            ));
        }
        joined(&sentences)
    }

    fn first_lead_text(&self, lead: &Lead, is_kept: bool) -> Text {
        let (side, side_ja) = (EN.side(lead.side), JA.side(lead.side));
        let kept = if is_kept { ", and kept it" } else { "" };
        if lead.from == 0 {
            let verb = if is_kept {
                "リードを保ち続けました"
            } else {
                "リードしていました"
            };
            return Text::new(
                format!("{side} had the lead from the start{kept}."),
                format!("開始局面から{side_ja}が{verb}。"),
            );
        }
        let Text { english, japanese } = self.move_text(lead.from - 1);
        let verb =
            if is_kept { "奪い、その後も保ち続けました" } else { "奪いました" };
        Text::new(
            format!("{side} took the lead after {english}{kept}."),
            format!("{japanese}を境に{side_ja}がリードを{verb}。"),
        )
    }

    /// How the first of `leads` led to the last; `None` if they are the same.
    fn later_leads_text(&self, leads: &[Lead]) -> Option<Text> {
        let [_, .., last] = leads else { return None };
        let (side, side_ja) = (EN.side(last.side), JA.side(last.side));
        let reversals = leads.windows(2).filter(|pair| pair[0].side != pair[1].side).count();
        let Text { english, japanese } = self.move_text(last.from - 1);
        Some(match reversals {
            0 => Text::new(
                format!("The game became level again, but {side} pulled ahead after {english}."),
                format!(
                    "その後は互角に戻る場面もありましたが、{japanese}から再び{side_ja}が良くなりました。"
                ),
            ),
            1 => Text::new(
                format!("But the game turned, and after {english} it was {side} who led."),
                format!("しかし形勢は逆転し、{japanese}からは{side_ja}のリードとなりました。"),
            ),
            _ => Text::new(
                format!(
                    "The lead changed hands {reversals} times, and was {side}'s after {english}."
                ),
                format!(
                    "その後は形勢が{reversals}度入れ替わり、{japanese}からは{side_ja}のリードとなりました。"
                ),
            ),
        })
    }

    fn good_move_passage(&self, index: usize) -> Passage<'_> {
        let Text { english, japanese } = self.move_text(index);
        let text =
            Text::new(format!("{english} was a fine move."), format!("{japanese}は好手でした。"));
        Passage { index: Some(index), ..Passage::new(StoryPart::GoodMove, text) }
    }

    /// The losing move. A game without one has that said of it if it was lost on the board, and
    /// has its greatest mistake told.
    fn decisive_passage(&self) -> Vec<Passage<'_>> {
        if let Some(index) = self.losing_move() {
            let lead_in = Text::new("The losing move was", "敗着は");
            return vec![self.mistake_passage(StoryPart::LosingMove, index, &lead_in)];
        }
        let mut passages = Vec::new();
        if let Some(loser) = self.record.winner().map(|winner| !winner)
            && !self.record.has_pass()
            && self.course.rate(loser, self.course.end()) < MIN_OPEN_RATE
            && self.course.last_level_position(loser, self.course.end()).is_some()
        {
            let text = Text::new(
                format!("No single move lost the game: {} fell behind by degrees.", EN.side(loser)),
                format!("{}に敗着といえる一手はなく、少しずつ差が開きました。", JA.side(loser)),
            );
            passages.push(Passage::new(StoryPart::Lead, text));
        }
        let loss = |index: usize| self.verdicts[index].loss;
        let greatest =
            self.turning_points.iter().copied().max_by(|&a, &b| loss(a).total_cmp(&loss(b)));
        if let Some(index) =
            greatest.filter(|&index| Label::of(loss(index)) >= Some(Label::Mistake))
        {
            let lead_in = Text::new("The greatest swing came with", "形勢が最も動いたのは");
            passages.push(self.mistake_passage(StoryPart::TurningPoint, index, &lead_in));
        }
        passages
    }

    fn mistake_passage(&self, part: StoryPart, index: usize, lead_in: &Text) -> Passage<'_> {
        let Text { english, japanese } = self.move_text(index);
        let text = Text::new(
            format!("{} {english}.", lead_in.english),
            format!("{}{japanese}です。", lead_in.japanese),
        );
        let sentences = self.verdicts[index].sentences().iter();
        Passage {
            part,
            text,
            index: Some(index),
            sentences: sentences.filter(|sentence| sentence.topic != Topic::Standing).collect(),
        }
    }

    fn result_text(&self) -> Text {
        let is_unfinished = self.record.outcome() == Default::default()
            && self.record.ending().is_none()
            && !self.record.has_pass();
        if !is_unfinished {
            return Text::each(|language| self.outcome(language));
        }
        let number = self.position(self.verdicts.len()).move_number() - 1;
        if self.verdicts.is_empty() {
            return Text::new("The record has no moves.", "棋譜に指し手がありません。");
        }
        Text::new(
            format!("The record stops at move {number}, with no result."),
            format!("棋譜は{number}手目までで、勝敗は記録されていません。"),
        )
    }
}
