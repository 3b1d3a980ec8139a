//! What the subcommands share: options, positions and output.

use std::io::{BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use shogi::text::{Lines, excerpt};
use shogi::{Move, Position};
use usi::Options;

#[derive(clap::Args)]
pub struct OptionArgs {
    /// Set a USI option; may be given several times
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
}

impl OptionArgs {
    /// The options, starting from a subcommand's own `defaults`.
    pub fn over(&self, defaults: &[(&str, usize)]) -> Result<Options> {
        let mut options = Options::default();
        for (name, value) in defaults {
            options.set(name, &value.to_string())?;
        }
        for option in &self.options {
            let (name, value) = option
                .split_once('=')
                .with_context(|| format!("--option {}: expected NAME=VALUE", excerpt(option)))?;
            options.set(name.trim(), value)?;
        }
        Ok(options)
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(256)
}

/// The positions of a text file, one a line, as SFEN or USI. Lines that start with `#` are skipped.
pub fn read_positions(path: &Path) -> Result<Vec<String>> {
    let file = std::fs::File::open(path).with_context(|| path.display().to_string())?;
    let mut positions = Vec::new();
    for (number, line) in (1..).zip(Lines::new(BufReader::new(file))) {
        let place = || format!("{}:{number}", path.display());
        let line = line.with_context(place)?;
        let line = line.trim();
        if !line.is_empty() && !line.starts_with('#') {
            // Opening files often list bare moves.
            let bare = line.split_whitespace().next().and_then(Move::from_usi).is_some();
            let text = if bare { format!("startpos moves {line}") } else { line.to_owned() };
            Position::parse(&text).with_context(place)?;
            positions.push(text);
        }
    }
    ensure!(!positions.is_empty(), "{}: no position in it", path.display());
    Ok(positions)
}

/// A POSITION argument: SFEN, the argument of USI's `position`, or a file whose first line is one.
pub fn position(words: &[String]) -> Result<Position> {
    let text = words.join(" ");
    if Path::new(&text).is_file() {
        return Ok(Position::parse(&read_positions(Path::new(&text))?[0])?);
    }
    Position::parse(&text)
        .with_context(|| format!("`{}` is neither a file nor a position", excerpt(&text)))
}

pub fn usi_moves(moves: &[Move]) -> Vec<String> {
    moves.iter().map(|mv| mv.to_usi()).collect()
}

/// Prints a line, returning an error rather than panicking if nobody reads it.
pub fn print(line: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}
