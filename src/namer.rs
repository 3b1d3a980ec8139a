//! Naming the files that are written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Hands out output paths, so that none is an input's or is used twice.
pub struct Namer(HashSet<String>);

/// Windows and macOS ignore case.
fn identity(path: &Path) -> String {
    let folder = path
        .parent()
        .map(|folder| Path::new(".").join(folder))
        .and_then(|folder| folder.canonicalize().ok());
    let resolved = path
        .canonicalize()
        .ok()
        .or(folder.zip(path.file_name()).map(|(folder, name)| folder.join(name)));
    resolved.as_deref().unwrap_or(path).to_string_lossy().to_lowercase()
}

impl Namer {
    pub fn sparing<'a>(inputs: impl Iterator<Item = &'a Path>) -> Self {
        Self(inputs.map(identity).collect())
    }

    /// `folder/name` with each of the `endings`, and with a number after the name if need be.
    pub fn claim<const N: usize>(
        &mut self,
        folder: &Path,
        name: &str,
        endings: [&str; N],
    ) -> [PathBuf; N] {
        let names =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let mut choices =
            names.map(|name| endings.map(|ending| folder.join(format!("{name}{ending}"))));
        let free = choices
            .find(|paths| paths.iter().all(|path| !self.0.contains(&identity(path))))
            .expect("a free name");
        self.0.extend(free.iter().map(|path| identity(path)));
        free
    }
}
