//! The games that the user named when starting the board, and those of the last file of several
//! that was dropped on it. A request names one only by its place in the list.

use extensions::Language;
use parking_lot::Mutex;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use shogi::record::Record;

use super::study_view::summary;

/// A game with its file's name, or what is wrong with it.
type Entry = Result<(String, Record), String>;

pub(super) struct Library {
    entries: Mutex<Vec<Entry>>,
    /// How many of them were named at the start.
    named_count: usize,
}

/// The id of the study that grows from `record`, so that the same game leads to the same work.
/// It rests only on the record's content, and must stay the same in every release.
pub(super) fn id_of(record: &Record) -> String {
    let mut hash = Sha256::new();
    let players = [shogi::Color::Black, shogi::Color::White].map(|color| record.player(color));
    hash.update(json!([record.start().sfen(), players, record.header("開始日時")]).to_string());
    for mv in record.tree_moves() {
        hash.update(json!([mv.depth, mv.mv.map(|mv| mv.to_usi()), mv.comment]).to_string());
    }
    hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Library {
    pub(super) fn new(entries: Vec<Entry>) -> Self {
        Self { named_count: entries.len(), entries: Mutex::new(entries) }
    }

    pub(super) fn set_dropped(&self, dropped: impl Iterator<Item = Entry>) {
        let mut entries = self.entries.lock();
        entries.truncate(self.named_count);
        entries.extend(dropped);
    }

    pub(super) fn record(&self, index: usize) -> Option<Record> {
        Some(self.entries.lock().get(index)?.as_ref().ok()?.1.clone())
    }

    pub(super) fn list(&self, language: Language) -> Vec<Value> {
        let row = |entry: &Entry| match entry {
            Ok((file, record)) => json!({ "file": file, "summary": summary(record, language) }),
            Err(error) => json!({ "error": error }),
        };
        self.entries.lock().iter().map(row).collect()
    }
}

#[test]
fn a_games_id_never_changes() {
    let record = shogi::record::read("先手：a\n▲７六歩 △３四歩".as_bytes()).remove(0).unwrap();
    assert_eq!(id_of(&record), "e1df99ff4c551837cac82be34459bd9e");
}
