//! Where the user's work is kept. A study is one game with its variations and comments, in a file
//! of its own. Each change reads that file and replaces it under a lock, so that neither two tabs
//! nor two servers undo each other's.

use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use engine::Opening;
use indexmap::IndexMap;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use shogi::Position;
use shogi::record::{self, Record};

use super::Refusal;
use super::files::{lock, read_versioned, replace};

const FORMAT: &str = "kansosen-study";
const VERSION: u32 = 1;
/// So many studies that have only been looked at are held in memory.
const MAX_UNSAVED: usize = 200;
const MAX_UNDO_STEPS: usize = 100;
const MAX_TREE_MOVES: usize = 20_000;
const MAX_LINE_MOVES: usize = 2_000;
const MAX_KIF_BYTES: usize = 8 << 20;

/// A game against the engine that has not ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Game {
    /// 0 is full strength.
    pub level: u32,
    pub opening: Opening,
    pub user_is_black: bool,
    pub coach: bool,
}

#[derive(Clone)]
pub(super) struct Study {
    pub record: Record,
    pub game: Option<Game>,
    /// Counts its changes.
    pub revision: u64,
}

/// A study's file.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    revision: u64,
    game: Option<Game>,
    kif: String,
}

/// A study as it was before a change by the browser tab `author`.
struct UndoStep {
    id: String,
    author: String,
    before: Study,
    /// The revision to which it applies.
    revision: u64,
}

pub(super) struct Studies {
    folder: PathBuf,
    unsaved: Mutex<IndexMap<String, Study>>,
    undo_steps: Mutex<Vec<UndoStep>>,
}

impl Study {
    /// The position after the moves of `path`, in USI notation.
    pub(super) fn position(&self, path: &[String]) -> Result<Position, Refusal> {
        if path.len() > MAX_LINE_MOVES {
            return Err(format!("a line is limited to {MAX_LINE_MOVES} moves").into());
        }
        let mut position = self.record.start();
        path.iter().try_for_each(|mv| position.play_usi(mv))?;
        Ok(position)
    }

    fn to_stored(&self) -> Result<Stored, Refusal> {
        let (moves, kif) = (self.record.tree_moves(), self.record.to_kif_text());
        let is_too_deep = moves.iter().any(|mv| mv.depth > MAX_LINE_MOVES);
        if is_too_deep || moves.len() > MAX_TREE_MOVES || kif.len() > MAX_KIF_BYTES {
            let limits =
                format!("{MAX_LINE_MOVES} moves in a line, {MAX_TREE_MOVES} in all, and 8 MiB");
            return Err(format!("a game on the board is limited to {limits}").into());
        }
        let Self { game, revision, .. } = *self;
        Ok(Stored { format: FORMAT.into(), version: VERSION, revision, game, kif })
    }

    fn of_stored(Stored { revision, game, kif, .. }: Stored) -> Result<Self, Refusal> {
        let record = record::read(kif.as_bytes()).remove(0).map_err(|error| error.cause)?;
        Ok(Self { record, game, revision })
    }
}

impl Studies {
    pub(super) fn in_folder(folder: PathBuf) -> io::Result<Self> {
        std::fs::create_dir_all(&folder)
            .map_err(|error| io::Error::other(format!("{}: {error}", folder.display())))?;
        Ok(Self { folder, unsaved: Mutex::default(), undo_steps: Mutex::default() })
    }

    /// An `id` comes from a request, so it may hold nothing that leads out of the folder.
    fn path(&self, id: &str) -> Result<PathBuf, Refusal> {
        let is_name = id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_name
            .then(|| self.folder.join(format!("{id}.json")))
            .ok_or_else(|| "no such study".into())
    }

    pub(super) fn read(&self, id: &str) -> Result<Study, Refusal> {
        let path = self.path(id)?;
        if !path.try_exists()? {
            return self.unsaved.lock().get(id).cloned().ok_or_else(|| "no such study".into());
        }
        let stored = serde_json::from_value(read_versioned(&path, FORMAT)?).map_err(Refusal::from);
        stored
            .and_then(Study::of_stored)
            .map_err(|cause| format!("{}: {cause}", path.display()).into())
    }

    fn write(&self, id: &str, study: &Study) -> Result<(), Refusal> {
        let (path, stored) = (self.path(id)?, study.to_stored()?);
        let bytes = serde_json::to_vec(&stored)?;
        // What could not be read again must not replace what can.
        Study::of_stored(stored)?;
        Ok(replace(&path, &bytes)?)
    }

    /// Offers `record` under `id`, unless there is such a study already. It is saved at its first change.
    pub(super) fn open(&self, id: &str, record: Record) -> Result<(), Refusal> {
        let study = Study { record, game: None, revision: 0 };
        study.to_stored()?;
        let mut unsaved = self.unsaved.lock();
        unsaved.shift_remove(id);
        if unsaved.len() >= MAX_UNSAVED {
            unsaved.shift_remove_index(0);
        }
        unsaved.insert(id.into(), study);
        Ok(())
    }

    /// Adds the moves of `position` to a study, which is made if need be. One that has no file gets none.
    pub(super) fn show_line(&self, id: &str, position: &Position) -> Result<(), Refusal> {
        if self.path(id)?.exists() {
            return self.change(id, "", |study| {
                study.record.add_line(position);
                Ok(())
            });
        }
        let mut record = self.read(id).map_or_else(|_| Record::of_game(position), |it| it.record);
        record.make_main_line(position);
        self.open(id, record)
    }

    /// Saves a study that has no file yet.
    pub(super) fn keep(&self, id: &str, game: Option<Game>) -> Result<(), Refusal> {
        let _lock = lock(&self.folder)?;
        if self.path(id)?.exists() {
            Ok(())
        } else {
            self.write(id, &Study { game, ..self.read(id)? })
        }
    }

    /// Applies and saves a change by the browser tab `author`.
    pub(super) fn change(
        &self,
        id: &str,
        author: &str,
        change: impl FnOnce(&mut Study) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let _lock = lock(&self.folder)?;
        let before = self.read(id)?;
        let mut after = before.clone();
        change(&mut after)?;
        if after.record.to_kif_text() == before.record.to_kif_text() && after.game == before.game {
            return Ok(());
        }
        after.revision += 1;
        self.write(id, &after)?;
        let mut steps = self.undo_steps.lock();
        if steps.len() >= MAX_UNDO_STEPS {
            steps.remove(0);
        }
        steps.push(UndoStep {
            id: id.into(),
            author: author.into(),
            before,
            revision: after.revision,
        });
        Ok(())
    }

    /// Whether the latest change, which made `revision`, is `author`'s. No other can be undone.
    pub(super) fn can_undo(&self, id: &str, author: &str, revision: u64) -> bool {
        let steps = self.undo_steps.lock();
        steps
            .iter()
            .rfind(|step| step.id == id)
            .is_some_and(|it| it.author == author && it.revision == revision)
    }

    /// Takes back the change that made `revision`, if [`Studies::can_undo`] it.
    pub(super) fn undo(&self, id: &str, author: &str, revision: u64) -> Result<(), Refusal> {
        let _lock = lock(&self.folder)?;
        if self.read(id)?.revision != revision || !self.can_undo(id, author, revision) {
            return Ok(());
        }
        let mut steps = self.undo_steps.lock();
        let Some(latest) = steps.iter().rposition(|step| step.id == id) else { return Ok(()) };
        self.write(id, &Study { revision: revision + 1, ..steps[latest].before.clone() })?;
        let restored = steps.remove(latest).before.revision;
        if let Some(step) =
            steps.iter_mut().rfind(|step| step.id == id && step.revision == restored)
        {
            step.revision = revision + 1;
        }
        Ok(())
    }

    pub(super) fn delete(&self, id: &str) -> Result<(), Refusal> {
        let _lock = lock(&self.folder)?;
        self.unsaved.lock().shift_remove(id);
        self.undo_steps.lock().retain(|step| step.id != id);
        match std::fs::remove_file(self.path(id)?) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// The saved studies' ids with the times of their last changes, the latest first.
    pub(super) fn saved(&self) -> io::Result<Vec<(String, SystemTime)>> {
        let id_and_time = |entry: std::fs::DirEntry| {
            let id = entry.file_name().to_str()?.strip_suffix(".json")?.to_owned();
            self.path(&id).ok()?;
            Some((id, entry.metadata().ok()?.modified().ok()?))
        };
        let mut saved: Vec<_> =
            std::fs::read_dir(&self.folder)?.flatten().filter_map(id_and_time).collect();
        saved.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        Ok(saved)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "0123456789abcdef0123456789abcdef";

    fn play(studies: &Studies, author: &str, mv: &str) -> Result<(), Refusal> {
        studies.change(ID, author, |study| {
            study.record.add_line(&study.position(&[mv.into()])?);
            Ok(())
        })
    }

    #[test]
    fn a_tab_undoes_its_own_changes_and_never_anothers() {
        let folder = tempfile::tempdir().unwrap();
        let studies = Studies::in_folder(folder.path().into()).unwrap();
        studies.open(ID, Record::of_game(&Position::start())).unwrap();
        for (author, mv) in [("a", "7g7f"), ("b", "2g2f"), ("a", "5g5f"), ("a", "1g1f")] {
            play(&studies, author, mv).unwrap();
        }
        let moves_after_undo = |author| {
            studies.undo(ID, author, studies.read(ID).unwrap().revision).unwrap();
            studies.read(ID).unwrap().record.tree_moves().len() - 1
        };
        assert_eq!(
            ["b", "a", "a", "a", "b", "a", "a"].map(moves_after_undo),
            [4, 3, 2, 2, 1, 0, 0]
        );
    }

    #[test]
    fn version_1_opens_and_a_later_version_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (studies, path) = (
            Studies::in_folder(folder.path().into()).unwrap(),
            folder.path().join(format!("{ID}.json")),
        );
        let stored = r#"{"format":"kansosen-study","version":1,"revision":7,"kif":"手合割：平手\n1 ７六歩(77)\n*好手",
            "game":{"level":3,"opening":"ranging","user_is_black":true,"coach":false}}"#;
        std::fs::write(&path, stored).unwrap();
        let study = studies.read(ID).unwrap();
        assert_eq!(
            (study.game.unwrap().level, &*study.record.tree_moves()[1].comment),
            (3, "好手")
        );

        let later = stored.replace(r#""version":1"#, r#""version":2"#);
        std::fs::write(&path, &later).unwrap();
        assert!(play(&studies, "a", "2g2f").unwrap_err().to_string().contains("a later Kansosen"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), later);
        assert!(studies.read(&format!("../{}", &ID[3..])).is_err());
    }
}
