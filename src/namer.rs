//! Naming the files that are written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::seal::fingerprint;
use crate::writing::folder_of;

/// The usual file systems all take this much.
const MAX_NAME_BYTES: usize = 255;

/// Hands out output paths, so that none is an input's or is used twice.
pub struct Namer(HashSet<String>);

/// Windows and macOS ignore case.
fn identity(path: &Path) -> String {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    let resolved = path.canonicalize().ok().or_else(in_folder);
    resolved.as_deref().unwrap_or(path).to_string_lossy().to_lowercase()
}

/// `name` in at most `room` bytes. One that is cut ends in a fingerprint of the whole.
fn fitted(name: String, room: usize) -> String {
    if name.len() <= room {
        return name;
    }
    let tail = format!("-{}", fingerprint(&name));
    format!("{}{tail}", &name[..name.floor_char_boundary(room - tail.len())])
}

impl Namer {
    pub fn sparing<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(inputs.into_iter().map(identity).collect())
    }

    /// `folder/name` with each of the `endings`, and with a number after the name until
    /// `may_replace` accepts what is at each path.
    pub fn claim<const N: usize>(
        &mut self,
        folder: &Path,
        name: &str,
        endings: [&str; N],
        may_replace: impl Fn(&Path) -> bool,
    ) -> [PathBuf; N] {
        let room = MAX_NAME_BYTES - endings.iter().map(|ending| ending.len()).max().unwrap_or(0);
        let names =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let mut choices = names
            .map(|name| fitted(name, room))
            .map(|name| endings.map(|ending| folder.join(format!("{name}{ending}"))));
        let is_free = |path: &PathBuf| !self.0.contains(&identity(path)) && may_replace(path);
        let free = choices.find(|paths| paths.iter().all(is_free)).expect("a free name");
        self.0.extend(free.iter().map(|path| identity(path)));
        free
    }
}
