//! What a review depends on besides its game. A finished one is kept while none of it changes.

use std::path::Path;

use nn::ModelFolders;

use super::args::Args;

/// Changes when the file at `path` does.
fn stamp(path: &Path) -> String {
    let found = path.metadata().ok().filter(|found| found.is_file());
    format!("{:?}", found.map(|found| (found.len(), found.modified().ok())))
}

/// Each `NAME=VALUE` of a flag. A value may be a file, such as a model.
fn assignments(given: &[(String, String)]) -> Vec<String> {
    given
        .iter()
        .filter(|(name, _)| !name.eq_ignore_ascii_case("Threads"))
        .map(|(name, value)| format!("{name}={value} {}", stamp(Path::new(value))))
        .collect()
}

/// The program, the language, the budget, the judge, the models and the options, as text to compare.
pub fn describe(args: &Args) -> String {
    let options = [&args.options.options, &args.judge.engine_option].map(|it| assignments(it));
    let installed = ModelFolders::standard().installed();
    let models: Vec<_> = installed.iter().map(|model| (&model.name, stamp(&model.path))).collect();
    let program = stamp(&std::env::current_exe().unwrap_or_default());
    let judge = args.judge.engine.as_ref().map(|path| (path, stamp(path)));
    format!("{:?}", (program, args.output.language(), args.judge.nodes, judge, models, options))
}
