//! From typed settings to a model that is ready to search with.

mod backends;
mod ini;
mod settings;

use std::sync::Arc;

use nn::{Backend, Error, Model, ModelFolders, Provider};

use crate::{Engine, Settings};
use backends::Backends;
pub use ini::IniFile;
pub use settings::{BackendChoice, LoadSettings};

/// A model on its backends, from which any number of engines can be made.
pub struct LoadedModel {
    loaded_with: LoadSettings,
    model: Model,
    backends: Backends,
    ini: Option<IniFile>,
}

impl LoadedModel {
    /// Loads the model that `settings` name, on the backend that they name.
    ///
    /// # Errors
    /// The model is broken, or the backend cannot start or run it.
    pub fn load(settings: &LoadSettings) -> Result<Self, Error> {
        let model = ModelFolders::standard().open(&settings.model, &settings.base_folder)?;
        let ini = model.path().map_or(Ok(None), IniFile::beside)?;
        let backends = Backends::start(&model, settings)?;
        Ok(Self { loaded_with: settings.clone(), model, backends, ini })
    }

    /// Whether loading with `settings` would give the same.
    pub fn matches(&self, settings: &LoadSettings) -> bool {
        let depends_on_threads = self.backends.provider == Some(Provider::Cpu);
        let threads = if depends_on_threads { settings.threads } else { self.loaded_with.threads };
        self.loaded_with == LoadSettings { threads, ..settings.clone() }
    }

    /// Which model runs on which backend, and why better backends were passed over.
    pub fn description(&self) -> String {
        let name = match self.model.path() {
            Some(path) => format!("{} ({})", self.model.profile().name, path.display()),
            None => "the embedded network".into(),
        };
        let mut parts = vec![format!("{name} on {}", self.backend().name())];
        parts.extend_from_slice(&self.backends.passed_over);
        parts.join("; ")
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The first of its backends.
    pub fn backend(&self) -> &Arc<dyn Backend> {
        &self.backends.running[0]
    }

    /// The options that its makers suggest, if they do.
    pub fn ini(&self) -> Option<&IniFile> {
        self.ini.as_ref()
    }

    /// A new engine that searches with it.
    pub fn engine(&self, settings: Settings) -> Engine {
        Engine::new(self.backends.running.clone(), settings)
    }
}
