//! What a review depends on besides its game. A finished one is kept while none of it changes.

use std::path::Path;

use clap::{ArgMatches, CommandFactory};

use super::Args;

/// Changes when the file at `path` does.
fn stamp(path: &Path) -> String {
    let found = path.metadata().ok().filter(|found| found.is_file());
    format!("{:?}", found.map(|found| (found.len(), found.modified().ok())))
}

/// Each `NAME=VALUE` of a flag. A value may be a file, such as a model.
fn assignments(flags: &ArgMatches, flag: &str) -> Vec<String> {
    let given = flags.get_many::<(String, String)>(flag).into_iter().flatten();
    given
        .filter(|(name, _)| !name.eq_ignore_ascii_case("Threads"))
        .map(|(name, value)| format!("{name}={value} {}", stamp(Path::new(value))))
        .collect()
}

/// The program, the language, the budget, the judge and the options, as text to compare.
pub fn describe(args: &Args) -> String {
    let command_line = crate::Cli::command().get_matches();
    let options = match command_line.subcommand_matches("review") {
        Some(flags) => ["options", "engine_option"].map(|flag| assignments(flags, flag)),
        None => Default::default(),
    };
    let program = stamp(&std::env::current_exe().unwrap_or_default());
    let judge = args.judge.engine.as_ref().map(|path| (path, stamp(path)));
    format!("{:?}", (program, args.output.language(), args.judge.nodes, judge, options))
}
