//! Text that changes when a search's files or options do, so that its stored results can be told apart.

use std::path::Path;

/// Changes when the file at `path` does.
pub fn stamp(path: &Path) -> String {
    let found = path.metadata().ok().filter(|found| found.is_file());
    format!("{:?}", found.map(|found| (found.len(), found.modified().ok())))
}

/// Each `NAME=VALUE` of a flag. A value may be a file, such as a model.
pub fn assignments(given: &[(String, String)]) -> Vec<String> {
    given
        .iter()
        .filter(|(name, _)| !name.eq_ignore_ascii_case("Threads"))
        .map(|(name, value)| format!("{name}={value} {}", stamp(Path::new(value))))
        .collect()
}
