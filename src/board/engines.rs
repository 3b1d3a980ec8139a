//! The models and the judge that the board offers.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use extensions::analysis::{Analyst, Network, OwnSearch};
use extensions::live::{Companion, MAX_CANDIDATES};
use nn::ModelFolders;
use parking_lot::Mutex;
use shogi::record::Record;
use usi::Options;

use crate::analysts::Setup;
use crate::flags::JudgeArgs;
use crate::reading;

/// The small searches behind sentences get the memory divided by this.
const EXPLAINER_MEMORY_DIVISOR: usize = 8;

struct Choice {
    name: String,
    options: Options,
    judge: JudgeArgs,
}

pub struct Engines {
    choices: Vec<Choice>,
    /// The model that was loaded last, with its options.
    loaded: Mutex<Option<(Options, Arc<Setup>)>>,
}

impl Engines {
    /// The judge if there is one, then the model that `options` name, then every other.
    ///
    /// # Errors
    /// That model does not load.
    pub fn new(options: Options, judge: JudgeArgs) -> Result<Self> {
        let setup = Setup::load(&options)?;
        let own = |name: &str, options| Choice {
            name: name.into(),
            options,
            judge: JudgeArgs::default(),
        };
        let mut choices = Vec::new();
        if let Some(name) = judge.engine.as_deref().and_then(Path::file_stem) {
            choices.push(Choice {
                name: name.to_string_lossy().into(),
                options: options.clone(),
                judge,
            });
        }
        let first = setup.model.model().profile().name.clone();
        choices.push(own(&first, options.clone()));
        let installed = ModelFolders::standard().installed().into_iter().map(|model| model.name);
        for name in installed.chain([nn::EMBEDDED.into()]).filter(|name| *name != first) {
            let mut other = options.clone();
            other.set("Model", &name)?;
            choices.push(own(&name, other));
        }
        Ok(Self { choices, loaded: Mutex::new(Some((options, Arc::new(setup)))) })
    }

    fn load(&self, engine: usize) -> Result<(Arc<Setup>, &JudgeArgs)> {
        let Choice { options, judge, .. } = self.choices.get(engine).context("no such engine")?;
        let mut loaded = self.loaded.lock();
        loaded.take_if(|(loaded_with, _)| loaded_with != options);
        let (_, setup) = match &mut *loaded {
            Some(loaded) => loaded,
            none => none.insert((options.clone(), Arc::new(Setup::load(options)?))),
        };
        Ok((Arc::clone(setup), judge))
    }
}

impl web::Resources for Engines {
    fn engines(&self) -> Vec<String> {
        self.choices.iter().map(|choice| choice.name.clone()).collect()
    }

    fn companion(&self, engine: usize) -> Result<Companion, Box<dyn Error + Send + Sync>> {
        let (setup, judge) = self.load(engine)?;
        let explainer = OwnSearch::new(&setup.model, &setup.settings, EXPLAINER_MEMORY_DIVISOR);
        let judge = setup.analyst_with_lines(judge, MAX_CANDIDATES)?;
        Ok(Companion::new(judge, Box::new(explainer), setup.network()))
    }

    fn reviewers(
        &self,
        engine: usize,
    ) -> Result<(Vec<Box<dyn Analyst>>, Network), Box<dyn Error + Send + Sync>> {
        let (setup, judge) = self.load(engine)?;
        let mut analysts = setup.analysts(judge)?;
        // One core is left to the board.
        analysts.truncate((analysts.len() - 1).max(1));
        Ok((analysts, setup.network()))
    }

    fn read_records(&self, bytes: Vec<u8>) -> Vec<Result<Record, String>> {
        let located =
            |error: shogi::record::RecordError| format!("line {}: {}", error.line, error.cause);
        match reading::unpacked(bytes) {
            Ok(bytes) => {
                shogi::record::read(&bytes).into_iter().map(|game| game.map_err(located)).collect()
            }
            Err(error) => vec![Err(error.to_string())],
        }
    }
}
