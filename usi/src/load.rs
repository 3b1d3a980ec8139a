//! From options to a ready engine: the model, its backends and its `.ini` file.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::{Engine, Settings};
use extensions::{Desk, Network};
use nn::{
    Backend, Error, InstructionSet, Model, ModelFolders, Native, NativeSettings, OnnxRuntime,
    Precision, Provider, RuntimeSettings, SearchConstants,
};

use crate::Options;

/// From this many weights on, `auto` prefers a GPU. dlshogi's smallest network has 7 million, and
/// the recommended one, which is tuned for the native backend, just under 3.
const LARGE_MODEL: usize = 3_000_000;
const GPUS: [Provider; 4] =
    [Provider::TensorRt, Provider::Cuda, Provider::DirectMl, Provider::CoreMl];
const MAX_INI_BYTES: u64 = 1 << 16;

type Backends = Vec<Arc<dyn Backend>>;

/// A loaded network, from which any number of engines can be made.
pub struct Loader {
    /// The values of the options that it depends on.
    basis: Vec<String>,
    backends: Backends,
    network: Arc<Network>,
    /// `Name=value` words that suit the model.
    suggestions: String,
    description: String,
}

fn basis(options: &Options) -> Vec<String> {
    let names = ["Model", "Backend", "Devices", "OrtLibrary", "Kernels", "Precision", "BatchSize"];
    names.map(|name| options.text(name).to_owned()).into()
}

fn native(model: &Model, options: &Options) -> Result<Backends, Error> {
    let kernels =
        InstructionSet::ALL.iter().copied().find(|set| set.name() == options.text("Kernels"));
    let precision = match options.text("Precision") {
        "int8" => Precision::Int8,
        "int16" => Precision::Int16,
        _ => Precision::Float32,
    };
    let backend = Native::new(model, NativeSettings { kernels, precision })?;
    backend.evaluate(&[nn::Query::new(&shogi::Position::start(), &[])])?;
    Ok(vec![Arc::new(backend)])
}

fn runtime(model: &Model, options: &Options, provider: Provider) -> Result<Backends, Error> {
    let devices: Result<Vec<u8>, _> = match provider {
        // A session runs one batch at a time, so each thread gets its own.
        Provider::Cpu => Ok(vec![0; options.settings().threads]),
        _ => options.text("Devices").split(',').map(|device| device.trim().parse()).collect(),
    };
    let devices = devices.map_err(|_| {
        Error::Runtime("Devices must be GPU numbers with commas, such as 0,1".into())
    })?;
    let padded_batch = (provider != Provider::Cpu)
        .then(|| options.settings().batch_size.unwrap_or(engine::GPU_BATCH));
    let start = |device| {
        let settings =
            RuntimeSettings { provider, device, padded_batch, library: options.path("OrtLibrary") };
        OnnxRuntime::new(model, &settings).map(|backend| Arc::new(backend) as Arc<dyn Backend>)
    };
    devices.into_iter().map(start).collect()
}

/// The backends, and why better ones were passed over.
fn choose(model: &Model, options: &Options) -> Result<(Backends, Vec<String>), Error> {
    let wanted = options.text("Backend");
    if let Some(provider) =
        GPUS.into_iter().chain([Provider::Cpu]).find(|provider| provider.name() == wanted)
    {
        return Ok((runtime(model, options, provider)?, Vec::new()));
    }
    let mut passed_over = Vec::new();
    for provider in
        GPUS.into_iter().filter(|_| wanted == "auto" && model.parameters() >= LARGE_MODEL)
    {
        match runtime(model, options, provider) {
            Ok(backends) => return Ok((backends, passed_over)),
            Err(error) => passed_over.push(error.to_string()),
        }
    }
    match native(model, options) {
        Err(unsupported @ Error::Unsupported(_)) if wanted == "auto" => {
            let backends = runtime(model, options, Provider::Cpu);
            passed_over.push(unsupported.to_string());
            Ok((
                backends.map_err(|error| Error::Runtime(format!("{unsupported}, and {error}")))?,
                passed_over,
            ))
        }
        backends => Ok((backends?, passed_over)),
    }
}

fn read_ini(model: &Path) -> Result<String, Error> {
    let mut path = model.as_os_str().to_owned();
    path.push(".ini");
    let (path, mut bytes) = (PathBuf::from(path), Vec::new());
    let failed = |cause: String| Error::Model(format!("{}: {cause}", path.display()));
    if path.is_file() {
        let read = std::fs::File::open(&path)
            .and_then(|file| file.take(MAX_INI_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| failed(error.to_string()))? as u64 > MAX_INI_BYTES {
            return Err(failed("larger than the limit of 64 KiB".into()));
        }
    }
    let words = shogi::text::decode(&bytes);
    Options::default()
        .suggest(&words, &Options::default())
        .map_err(|error| failed(error.to_string()))?;
    Ok(words)
}

impl Loader {
    /// Loads the model that `options` name, on the backend that they name.
    ///
    /// # Errors
    /// The model is broken, or the backend cannot start or run it.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let model = ModelFolders::standard().open(options.text("Model"), options.base())?;
        let ini = model.path().map_or(Ok(String::new()), read_ini)?;
        let suggestions = format!("{}\n{ini}", Options::words_for(&model.profile().search));
        let (backends, passed_over) = choose(&model, options)?;
        let name = model.path().map_or("the embedded network".into(), |path| {
            format!("{} ({})", model.profile().name, path.display())
        });
        let description =
            [format!("{name} on {}", backends[0].name())].into_iter().chain(passed_over);
        let mut basis = basis(options);
        basis.extend(
            (backends[0].name() == Provider::Cpu.name())
                .then(|| options.text("Threads").to_owned()),
        );
        Ok(Self {
            basis,
            network: Arc::new(Network::new(model, backends[0].clone())),
            backends,
            suggestions,
            description: description.collect::<Vec<_>>().join("; "),
        })
    }

    /// Whether `options` would load the same.
    pub(crate) fn suits(&self, options: &Options) -> bool {
        let wanted = basis(options).into_iter().chain([options.text("Threads").to_owned()]);
        self.basis.iter().zip(wanted).all(|(loaded, wanted)| *loaded == wanted)
    }

    /// Which model runs on which backend.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The model, on the first backend.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// `options`, with the model's own values where the user chose none.
    pub(crate) fn adapt(&self, options: &Options) -> Options {
        let mut adapted = options.clone();
        adapted.suggest(&self.suggestions, options).expect("checked when loading");
        adapted
    }

    /// The search's settings, with the model's own values where the user chose none.
    pub(crate) fn settings(&self, options: &Options) -> Settings {
        let mut settings = self.adapt(options).settings();
        let profile = self.network.model().profile();
        let SearchConstants { root, inner, temperature, .. } = settings.search;
        settings.search = SearchConstants { root, inner, temperature, ..profile.search };
        settings.mate_threshold = profile.mate_threshold;
        settings
    }

    /// A new engine on this network.
    pub fn engine(&self, options: &Options) -> Engine {
        Engine::new(self.backends.clone(), self.settings(options))
    }

    /// A desk for explaining, with `threads` and one `share`-th of the memory. Its searches are
    /// short, so they serve their own mate queues.
    pub fn desk(&self, options: &Options, threads: usize, share: usize) -> Desk {
        let mut settings = self.settings(options);
        (settings.threads, settings.mate_threads) = (threads, 0);
        settings.memory = (settings.memory / share).max(8 << 20);
        Desk::new(self.network.clone(), Engine::new(self.backends.clone(), settings))
    }
}
