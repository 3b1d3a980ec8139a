//! `kansosen tsume`.

mod batch;
mod check;
mod json;
mod problems;
mod score;
mod solve;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve a problem, and print the answer as composers write it
    Solve(solve::Args),
    /// Prove problems sound, or show their faults
    Check(check::Args),
    /// Score the beauty of problems, move by move
    Score(score::Args),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Solve(args) => solve::run(args),
        Command::Check(args) => check::run(args),
        Command::Score(args) => score::run(args),
    }
}

/// Adds the documents that `kansosen tsume` prints to `generator`'s definitions.
#[cfg(test)]
pub fn define_schemas(generator: &mut schemars::SchemaGenerator) {
    generator.subschema_for::<extensions::tsume::json::Answer>();
    generator.subschema_for::<extensions::tsume::json::Check>();
    generator.subschema_for::<extensions::tsume::json::Score>();
    generator.subschema_for::<json::Batch>();
}
