//! The server's own files: JSON with a format and a version, replaced whole under a lock.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::Refusal;

/// Held until the file is dropped, by one thread of one process.
pub(super) fn lock(folder: &Path) -> io::Result<File> {
    let file = File::create(folder.join("lock"))?;
    file.lock()?;
    Ok(file)
}

/// After a kill or a power cut, the file is either as it was or whole.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// A file of version 1 of `format`. An error names the file.
pub(super) fn read_versioned(path: &Path, format: &str) -> Result<Value, Refusal> {
    let read = || -> Result<Value, Refusal> {
        let value: Value = serde_json::from_slice(&std::fs::read(path)?)?;
        if value["format"] != format || value["version"] != 1 {
            return Err(format!("not version 1 of {format}; a later Kansosen may open it").into());
        }
        Ok(value)
    };
    read().map_err(|cause| format!("{}: {cause}", path.display()).into())
}
