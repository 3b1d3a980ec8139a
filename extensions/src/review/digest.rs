//! What a batch needs of a finished review. It is stored in the review's page, so that a later
//! run can list the game and count it for a player without reviewing it again.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shogi::Color;

use super::json::ReviewJson;
use super::reviewed::Review;
use super::verdict::MateSlip;
use crate::Language;
use crate::concepts::Phase;
use crate::document::Diagram;

/// A page whose digest has another version is reviewed again.
const VERSION: u32 = 1;
/// The most missed mates that a page has room for.
const MAX_PROBLEMS: usize = 60;

/// A missed mate: its length in plies, and its diagram.
pub(super) type Problem = (usize, Diagram);

/// Sorts problems by their length, and drops those that a page has no room for.
pub(super) fn keep_shortest(problems: &mut Vec<Problem>) {
    problems.sort_by_key(|(plies, _)| *plies);
    problems.truncate(MAX_PROBLEMS);
}

/// One player's part in the game.
#[derive(Serialize, Deserialize)]
pub(super) struct PlayerDigest {
    pub(super) opening: String,
    /// What each move lost, by phase.
    pub(super) losses: [Vec<f32>; 3],
    pub(super) problems: Vec<Problem>,
}

/// A review in brief, in one language.
#[derive(Serialize, Deserialize)]
pub struct Digest {
    version: u32,
    pub(super) title: String,
    /// As [`Review::outcome`].
    pub outcome: String,
    pub(super) judge: String,
    /// The review's [`ReviewJson`].
    pub json: Value,
    /// Black's, then White's.
    pub(super) sides: [PlayerDigest; 2],
}

impl Digest {
    /// Whether a digest that was read back has the version that this program writes.
    pub fn is_current(&self) -> bool {
        self.version == VERSION
    }
}

impl Review {
    fn missed_mates(&self, color: Color, language: Language) -> Vec<Problem> {
        let title = self.title(language);
        let mut problems = Vec::new();
        self.for_each_position(|index, position| {
            let Some(verdict) = self.verdicts.get(index) else { return };
            if verdict.slip != Some(MateSlip::Missed) || position.turn() != color {
                return;
            }
            let quiz = verdict.commentary.as_ref().and_then(|commentary| commentary.quiz.as_ref());
            let (Some(quiz), Some(mate)) = (quiz, &verdict.better) else { return };
            let (plies, number) = (mate.moves.len(), position.move_number());
            let caption = language.pick(
                format!("Mate in {plies}: {title}, move {number}"),
                format!("{plies}手詰　{title}　{number}手目"),
            );
            let diagram = Diagram {
                quiz: Some(quiz.replies(position, language)),
                handicap: self.record.has_handicap_sides(),
                flipped: color == Color::White,
                ..Diagram::new(position, caption)
            };
            problems.push((plies, diagram.with_line("", position, &mate.moves, language)));
        });
        keep_shortest(&mut problems);
        problems
    }

    /// The review in brief.
    pub fn digest(&self, language: Language) -> Digest {
        let side = |color| PlayerDigest {
            opening: self.formation().filed_under(&self.record, color, language),
            losses: Phase::ALL.map(|phase| self.losses_in(color, phase).collect()),
            problems: self.missed_mates(color, language),
        };
        Digest {
            version: VERSION,
            title: self.title(language),
            outcome: self.outcome(language),
            judge: self.judge.clone(),
            json: serde_json::to_value(ReviewJson::new(self, language)).expect("plain data"),
            sides: [Color::Black, Color::White].map(side),
        }
    }
}
