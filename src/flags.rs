//! The flags that subcommands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use extensions::{Desk, Language, MAX_NODES};

use shogi::text::excerpt;
use usi::{Loader, Options, OutsideEngine};

#[derive(clap::Args, Default)]
pub struct OptionArgs {
    /// Set a USI option; may be given several times
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    pub options: Vec<(String, String)>,
}

impl OptionArgs {
    /// The options, starting from a subcommand's own `defaults`.
    pub fn over(&self, defaults: &[(&str, usize)]) -> Result<Options> {
        let mut options = Options::default();
        for (name, value) in defaults {
            options.set(name, &value.to_string())?;
        }
        self.options.iter().try_for_each(|(name, value)| options.set(name, value))?;
        Ok(options)
    }

    /// A desk for each thread, for work that is shared out by position.
    pub fn desks(&self) -> Result<Vec<Desk>> {
        let options = self.over(&[("Threads", cores())])?;
        let (loader, threads) = (Loader::new(&options)?, options.settings().threads);
        Ok((0..threads).map(|_| loader.desk(&options, 1, threads)).collect())
    }
}

/// How hard positions are searched, and by whom.
#[derive(clap::Args, Default)]
pub struct JudgeArgs {
    /// Playouts for a position; with --engine, that engine's nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=MAX_NODES))]
    pub nodes: Option<u64>,
    /// Let this USI engine judge the positions
    #[arg(long, value_name = "PATH")]
    pub engine: Option<PathBuf>,
    /// Set an option of that engine; may be given several times
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, requires = "engine")]
    pub engine_option: Vec<(String, String)>,
}

impl JudgeArgs {
    /// A desk for each thread, or the one at which the outside engine sits.
    pub fn desks(&self, options: &OptionArgs) -> Result<Vec<Desk>> {
        let mut desks = options.desks()?;
        if self.engine.is_some() {
            desks.truncate(1);
            self.seat(&mut desks[0])?;
        }
        Ok(desks)
    }

    /// Starts the outside engine, if there is one, as the judge at `desk`.
    pub fn seat(&self, desk: &mut Desk) -> Result<()> {
        if let Some(path) = &self.engine {
            desk.set_judge(Box::new(OutsideEngine::start(
                path,
                &self.engine_option,
                self.nodes.is_some(),
            )?));
        }
        Ok(())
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
        let by_locale = || sys_locale::get_locale().is_some_and(|locale| locale.starts_with("ja"));
        let japanese = chosen.map_or_else(by_locale, |lang| matches!(lang, Self::Ja));
        if japanese { Language::Japanese } else { Language::English }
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

pub fn assignment(text: &str) -> Result<(String, String)> {
    let (name, value) =
        text.split_once('=').with_context(|| format!("`{}` has no `=`", excerpt(text)))?;
    Ok((name.trim().into(), value.into()))
}

pub fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?.min(Duration::from_secs(u32::MAX.into())))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(256)
}
