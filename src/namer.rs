//! Naming the files that are written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::seal::fingerprint;
use crate::writing::folder_of;

/// The usual file systems all take this much.
const MAX_NAME_BYTES: usize = 255;

/// Hands out output paths, so that none is an input's or is used twice.
pub struct Namer {
    /// The [`identity`] of each input, and of each path that has been handed out.
    taken: HashSet<String>,
}

/// The same text for all paths to one file. It is in lower case, since Windows and macOS ignore case.
fn identity(path: &Path) -> String {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    let resolved = path.canonicalize().ok().or_else(in_folder);
    resolved.as_deref().unwrap_or(path).to_string_lossy().to_lowercase()
}

/// `name` in at most `room` bytes. One that is cut ends in a fingerprint of the whole.
fn shortened(name: String, room: usize) -> String {
    if name.len() <= room {
        return name;
    }
    let tail = format!("-{}", fingerprint(&name));
    format!("{}{tail}", &name[..name.floor_char_boundary(room - tail.len())])
}

/// A person's name as part of a file's, on any system.
pub fn safe_name(name: &str) -> String {
    name.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

impl Namer {
    /// A namer that never hands out the path of one of the `inputs`.
    pub fn sparing<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { taken: inputs.into_iter().map(identity).collect() }
    }

    /// Reserves `folder/name` with each of the `endings`. If one of those paths is taken, or
    /// `may_replace` refuses what is there, it tries `name-2`, then `name-3`, and so on.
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
            .map(|name| shortened(name, room))
            .map(|name| endings.map(|ending| folder.join(format!("{name}{ending}"))));
        let is_free = |path: &PathBuf| !self.taken.contains(&identity(path)) && may_replace(path);
        let free = choices.find(|paths| paths.iter().all(is_free)).expect("a free name");
        self.taken.extend(free.iter().map(|path| identity(path)));
        free
    }
}
