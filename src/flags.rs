//! The flags that subcommands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use extensions::Language;
use extensions::analysis::{Analyst, MAX_PLAYOUTS};
use shogi::text::excerpt;
use usi::Options;

#[derive(clap::Args, Default)]
pub struct OptionArgs {
    /// Set a USI option; may be given several times
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    pub options: Vec<(String, String)>,
}

impl OptionArgs {
    /// The options, starting from a subcommand's own `defaults`.
    pub fn applied_to(&self, mut defaults: Options) -> Result<Options> {
        for (name, value) in &self.options {
            defaults.set(name, value)?;
        }
        Ok(defaults)
    }

    /// The options, with `Threads` at every core by default.
    pub fn on_every_core(&self) -> Result<Options> {
        self.applied_to(Options::default().with_threads(cores()))
    }
}

/// How hard positions are searched, and by whom.
#[derive(clap::Args, Default)]
pub struct JudgeArgs {
    /// Playouts for a position; with --engine, that engine's nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=MAX_PLAYOUTS))]
    pub nodes: Option<u64>,
    /// Let this USI engine judge the positions
    #[arg(long, value_name = "PATH")]
    pub engine: Option<PathBuf>,
    /// Set an option of that engine; may be given several times
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, requires = "engine")]
    pub engine_option: Vec<(String, String)>,
}

impl JudgeArgs {
    /// `--nodes`, or else what `analyst` can do in the time of `usual` playouts of the embedded network.
    pub fn playouts(&self, analyst: &dyn Analyst, usual: u64) -> u64 {
        self.nodes.unwrap_or_else(|| analyst.affordable_playouts(usual))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Lang {
    En,
    Ja,
}

impl Lang {
    /// The language chosen, or else the locale's.
    pub fn or_locale(chosen: Option<Self>) -> Language {
        let is_japanese_locale =
            || sys_locale::get_locale().is_some_and(|locale| locale.starts_with("ja"));
        match chosen {
            Some(Self::Ja) => Language::Japanese,
            None if is_japanese_locale() => Language::Japanese,
            Some(Self::En) | None => Language::English,
        }
    }
}

#[derive(clap::Args, Default)]
pub struct OutputArgs {
    /// English with Western notation, or Japanese [default: the locale's]
    #[arg(long)]
    lang: Option<Lang>,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

impl OutputArgs {
    pub fn language(&self) -> Language {
        Lang::or_locale(self.lang)
    }
}

/// Parses `NAME=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String)> {
    let (name, value) =
        text.split_once('=').with_context(|| format!("`{}` has no `=`", excerpt(text)))?;
    Ok((name.trim().into(), value.into()))
}

/// Parses a number of seconds, which may have a fraction.
pub fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?.min(Duration::from_secs(u32::MAX.into())))
}

/// The machine's cores, up to the most that `Threads` can be.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(256)
}
