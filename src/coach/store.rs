//! Analyses and drills that have been searched, each in a file named after all that it depends on.

use std::path::PathBuf;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{data_folder, seal, writing};

const FORMAT: &str = "kansosen-analysis";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: String,
    version: u32,
    content: T,
}

pub struct Store {
    folder: PathBuf,
    /// The judge, its options and the budget.
    search: String,
}

impl Store {
    pub fn new(search: String) -> Result<Self> {
        let folder = data_folder::path()?.join("analyses");
        writing::try_folder(&folder)
            .map_err(|error| error.context(folder.display().to_string()))?;
        Ok(Self { folder, search })
    }

    /// The version is in the name, so that no release replaces another's files.
    fn path(&self, subject: &str) -> PathBuf {
        self.folder.join(format!(
            "{}-{}.v{VERSION}.json",
            seal::fingerprint(subject),
            seal::fingerprint(&self.search)
        ))
    }

    /// `None` if there is none, or if it is damaged and has to be searched again.
    pub fn get<T: DeserializeOwned>(&self, subject: &str) -> Option<T> {
        let stored: Stored<T> =
            serde_json::from_slice(&std::fs::read(self.path(subject)).ok()?).ok()?;
        (stored.format == FORMAT && stored.version == VERSION).then_some(stored.content)
    }

    pub fn put(&self, subject: &str, content: &impl Serialize) -> Result<()> {
        let stored = Stored { format: FORMAT.into(), version: VERSION, content };
        writing::write(&self.path(subject), serde_json::to_vec(&stored)?)
    }
}
