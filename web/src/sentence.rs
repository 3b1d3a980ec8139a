//! Sentences and heat maps, as the scripts are told of them.

use std::collections::BTreeMap;

use extensions::commentary::{Sentence, Topic};
use extensions::document::Step;
use extensions::json::place_name;
use extensions::saliency::Map;
use extensions::{Basis, Language};
use serde::Serialize;
use shogi::Position;

#[derive(Serialize)]
pub(crate) struct SentenceData {
    topic: Topic,
    text: String,
    basis: Basis,
    visits: u64,
    steps: Vec<Step>,
    squares: Vec<String>,
}

impl SentenceData {
    pub(crate) fn new(sentence: &Sentence, position: &Position, language: Language) -> Self {
        Self {
            topic: sentence.topic,
            text: sentence.text(language),
            basis: sentence.basis,
            visits: sentence.visits,
            steps: Step::of_line(position, sentence.line.iter().copied(), language),
            squares: sentence.squares.iter().map(|square| square.to_usi()).collect(),
        }
    }

    pub(crate) fn list(
        sentences: &[Sentence],
        position: &Position,
        language: Language,
    ) -> Vec<Self> {
        sentences.iter().map(|sentence| Self::new(sentence, position, language)).collect()
    }
}

/// From -100 to 100, by place.
pub(crate) fn heat_by_place(map: &Map) -> BTreeMap<String, i32> {
    map.heat.iter().map(|&(place, heat)| (place_name(place), (heat * 100.0) as i32)).collect()
}
