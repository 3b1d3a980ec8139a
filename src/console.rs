//! Standard output, and progress bars.

use std::io::Write;

use anyhow::Result;
use extensions::analysis::Update;
use indicatif::{ProgressBar, ProgressStyle};
use shogi::text::excerpt;

/// A bar on standard error, if that is a terminal.
pub fn progress_bar(length: usize, message: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}").expect("a template");
    let bar = ProgressBar::new(length as u64).with_style(style).with_message(excerpt(message));
    bar.with_finish(indicatif::ProgressFinish::AndClear)
}

/// Shows a progress bar, and returns a function that takes the share done, from 0 to 1. Any thread
/// may call it, and the bar never moves backwards.
pub fn progress_callback(message: &str) -> impl Fn(f32) + Sync + use<> {
    const STEPS: usize = 1000;
    let bar = progress_bar(STEPS, message);
    move |share| bar.set_position(bar.position().max((share * STEPS as f32) as u64))
}

/// Shows a progress bar, and returns a request's sink that moves it.
pub fn progress_sink(message: &str) -> impl Fn(Update) + Sync + use<> {
    let bar = progress_callback(message);
    move |update: Update| {
        if let Update::Progress(share) = update {
            bar(share);
        }
    }
}

/// Prints a line, returning an error rather than panicking if nobody reads it. Colours are
/// dropped unless it goes to a terminal.
pub fn print(line: impl std::fmt::Display) -> Result<()> {
    Ok(anstream::stdout().lock().write_all(format!("{line}\n").as_bytes())?)
}

/// Prints a JSON document on one line.
pub fn print_json(document: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string(document)?)
}

/// Prints a line, and ignores a closed pipe. It is for commands whose real results are files, which
/// should go on although nobody reads standard output any more.
pub fn print_if_read(line: impl std::fmt::Display) -> Result<()> {
    print(line).or_else(|error| if is_broken_pipe(&error) { Ok(()) } else { Err(error) })
}

/// Whether `error` says that nobody reads standard output any more.
pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<std::io::Error>();
    cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
}
