//! What a batch needs of a finished review. It is stored in the review's page, so that a later
//! run can list the game and count it for a player without reviewing it again.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shogi::Color;

use super::{MateSlip, Review};
use crate::page::{self, Board};
use crate::{Language, Phase};

const VERSION: u32 = 1;

/// One player's part in the game.
#[derive(Serialize, Deserialize)]
pub(super) struct Side {
    pub opening: String,
    /// What each move lost, by phase.
    pub losses: [Vec<f32>; 3],
    /// The mates that were missed, each with its length.
    pub problems: Vec<(usize, Board)>,
}

/// A review in brief, in one language.
#[derive(Serialize, Deserialize)]
pub struct Digest {
    version: u32,
    pub(super) title: String,
    outcome: String,
    pub(super) judge: String,
    json: Value,
    pub(super) sides: [Side; 2],
}

impl Digest {
    /// The one in a page from [`Review::to_html`], unless its version is another.
    pub fn in_page(html: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Data {
            digest: Digest,
        }
        let Data { digest } = serde_json::from_str(page::data_in(html)?).ok()?;
        (digest.version == VERSION).then_some(digest)
    }

    /// As [`Review::outcome`].
    pub fn outcome(&self) -> &str {
        &self.outcome
    }

    /// As [`Review::to_json`].
    pub fn to_json(&self) -> Value {
        self.json.clone()
    }
}

impl Review {
    fn opening(&self, color: Color, language: Language) -> String {
        let formation = self.formation();
        let name =
            |side: Color| formation.strategies[side.to_index()].map(|name| name.of(language));
        match (self.record.handicap(), formation.opening, name(color), name(!color)) {
            (Some(handicap), ..) if handicap != "平手" => handicap.into(),
            (_, Some(opening), ..) => opening.of(language).into(),
            (_, _, Some(own), _) => own.into(),
            (.., Some(theirs)) => language.pick(format!("Against {theirs}"), format!("対{theirs}")),
            _ => language.pick("Other", "その他").into(),
        }
    }

    fn missed_mates(&self, color: Color, language: Language) -> Vec<(usize, Board)> {
        let (title, mut problems) = (self.title(language), Vec::new());
        self.for_each_position(|index, position| {
            let Some(verdict) = self.verdicts.get(index) else { return };
            let (Some(quiz), Some(mate)) = (&verdict.quiz, &verdict.better) else { return };
            if verdict.slip != Some(MateSlip::Missed) || position.turn() != color {
                return;
            }
            let (plies, number) = (mate.moves.len(), position.move_number());
            let caption = language.pick(
                format!("Mate in {plies}: {title}, move {number}"),
                format!("{plies}手詰　{title}　{number}手目"),
            );
            let board = Board {
                quiz: Some(quiz.to_json(position, language)),
                handicap: self.record.has_handicap_sides(),
                flipped: color == Color::White,
                ..Board::new(position, caption)
            };
            problems.push((plies, board.with_line("", position, &mate.moves, language)));
        });
        super::player::keep_shortest(&mut problems);
        problems
    }

    /// The review in brief.
    pub fn digest(&self, language: Language) -> Digest {
        let side = |color| Side {
            opening: self.opening(color, language),
            losses: Phase::ALL.map(|phase| self.losses_in(color, phase).collect()),
            problems: self.missed_mates(color, language),
        };
        Digest {
            version: VERSION,
            title: self.title(language),
            outcome: self.outcome(language),
            judge: self.judge.clone(),
            json: self.to_json(language),
            sides: [Color::Black, Color::White].map(side),
        }
    }
}
