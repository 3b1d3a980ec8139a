//! Everything that was found about one position.

use shogi::Position;
use shogi::record::Record;

use super::ending::ending;
use super::objection::Objection;
use super::reasons::Reason;
use super::sentence::Sentence;
use super::threat::Threat;
use super::tree::Branch;
use super::tree_text::tree_lines;
use crate::Language;
use crate::analysis::{Assessment, Opinion};
use crate::saliency::Map;

/// What was found. A part that was not wanted, or that the time did not allow, is missing.
#[derive(Debug, Clone)]
pub struct Explanation {
    /// The position explained.
    pub position: Position,
    pub(crate) judge: String,
    /// Its score and lines.
    pub assessment: Assessment,
    pub(crate) opinion: Option<Opinion>,
    /// Its heat map.
    pub saliency: Option<Map>,
    /// `Some(None)` says that a threat was looked for, and that none was found.
    pub(crate) threat: Option<Option<Threat>>,
    pub(crate) tree: Option<Vec<Branch>>,
    pub(crate) objection: Option<Objection>,
    /// For the best move, and then for the move in question.
    pub(crate) reasons: Option<Vec<Reason>>,
    /// What is said of it, in order.
    pub sentences: Vec<Sentence>,
}

impl Explanation {
    /// Adds a first sentence on the foul or the declaration that `record`, which the position
    /// comes from, has there.
    pub fn add_ending(&mut self, record: &Record) {
        if let Some(sentence) = ending(record, &self.position) {
            self.sentences.insert(0, sentence);
        }
    }

    /// The lines of text that go with the board: the sentences, the tree and a footer.
    pub fn paragraphs(&self, language: Language) -> [Vec<String>; 3] {
        let sentences = self.sentences.iter().map(|sentence| sentence.labelled(language)).collect();
        let tree = tree_lines(&self.position, self.tree.as_deref().unwrap_or(&[]), language);
        let (judge, visits) = (&self.judge, self.assessment.visits());
        let black = language.side(shogi::Color::Black);
        let footer = language.pick(
            format!(
                "Judge: {judge}, {visits} nodes. Percentages in the tree are {black}'s win rate."
            ),
            format!("形勢判断: {judge}（{visits}ノード）。変化の数字は{black}の勝率。"),
        );
        [sentences, tree, vec![footer]]
    }
}
