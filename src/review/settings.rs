//! What a review depends on besides its game. A finished one is kept while none of it changes.

use nn::ModelFolders;

use super::args::Args;
use crate::stamp::{assignments, stamp};

/// The program, the language, the budget, the judge, the models and the options, as text to compare.
pub fn describe(args: &Args) -> String {
    let options = [&args.options.options, &args.judge.engine_option].map(|it| assignments(it));
    let installed = ModelFolders::standard().installed();
    let models: Vec<_> = installed.iter().map(|model| (&model.name, stamp(&model.path))).collect();
    let program = stamp(&std::env::current_exe().unwrap_or_default());
    let judge = args.judge.engine.as_ref().map(|path| (path, stamp(path)));
    format!("{:?}", (program, args.output.language(), args.judge.nodes, judge, models, options))
}
