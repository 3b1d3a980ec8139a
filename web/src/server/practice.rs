//! The drills that `kansosen coach` has left for the board, and how their practice has gone.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use extensions::document::Diagram;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Refusal;
use super::files::{lock, read_versioned, replace};

const FOLDER: &str = "drills";
const SET_FORMAT: &str = "kansosen-drills";
const PRACTICE_FORMAT: &str = "kansosen-practice";
const PRACTICE_FILE: &str = "practice.json";
const MAX_PRACTISED: usize = 100_000;
const MAX_ID_BYTES: usize = 200;

/// How one drill stands.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Schedule {
    /// How many times running it has been solved.
    streak: u8,
    /// The day on which it comes back, counted from 1970.
    due: u32,
}

/// The path, below the data folder, and the content of the file that offers a player's `drills`
/// on the board. `id` is one word for the player.
pub fn drill_set_file(id: &str, name: &str, drills: &[Diagram]) -> (PathBuf, String) {
    let set = json!({ "format": SET_FORMAT, "version": 1, "name": name, "drills": drills });
    (Path::new(FOLDER).join(format!("{id}.set.json")), set.to_string())
}

pub(super) struct Practice {
    folder: PathBuf,
}

impl Practice {
    pub(super) fn new(data_folder: &Path) -> Self {
        Self { folder: data_folder.join(FOLDER) }
    }

    /// The sets' files, the latest first.
    fn set_paths(&self) -> Vec<PathBuf> {
        let paths = std::fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.to_string_lossy().ends_with(".set.json")).collect();
        paths.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok())
        });
        paths
    }

    fn schedules(&self) -> Result<BTreeMap<String, Schedule>, Refusal> {
        let path = self.folder.join(PRACTICE_FILE);
        if !path.exists() {
            return Ok(BTreeMap::new());
        }
        Ok(serde_json::from_value(read_versioned(&path, PRACTICE_FORMAT)?["schedules"].take())?)
    }

    /// The players' names, the drills of the one at `chosen` among them, and every schedule.
    pub(super) fn view(&self, chosen: usize) -> Result<Value, Refusal> {
        let (mut names, mut drills) = (Vec::new(), json!([]));
        for (index, path) in self.set_paths().iter().enumerate() {
            match read_versioned(path, SET_FORMAT) {
                Ok(mut set) => {
                    names.push(set["name"].take());
                    if index == chosen {
                        drills = set["drills"].take();
                    }
                }
                Err(error) => names.push(error.to_string().into()),
            }
        }
        Ok(json!({ "names": names, "drills": drills, "schedules": self.schedules()? }))
    }

    pub(super) fn record(&self, id: String, schedule: Schedule) -> Result<(), Refusal> {
        let _lock = lock(&self.folder)?;
        let mut schedules = self.schedules()?;
        if id.len() > MAX_ID_BYTES || schedules.len() >= MAX_PRACTISED {
            return Err(
                io::Error::other(format!("practice is limited to {MAX_PRACTISED} drills")).into()
            );
        }
        schedules.insert(id, schedule);
        let stored = json!({ "format": PRACTICE_FORMAT, "version": 1, "schedules": schedules });
        Ok(replace(&self.folder.join(PRACTICE_FILE), stored.to_string().as_bytes())?)
    }
}
