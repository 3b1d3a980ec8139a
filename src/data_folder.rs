//! Where the user's studies, analyses and practice are kept.

use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

/// `KANSOSEN_DATA`, or else our folder in the user's data folder. It need not exist.
pub fn path() -> Result<PathBuf> {
    if let Some(folder) = std::env::var_os("KANSOSEN_DATA").filter(|it| !it.is_empty()) {
        return Ok(folder.into());
    }
    let strategy = etcetera::base_strategy::choose_native_strategy();
    Ok(strategy.context("there is no home folder; set KANSOSEN_DATA")?.data_dir().join("kansosen"))
}
