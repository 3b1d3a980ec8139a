//! Which model to load, and what to run it on.

use std::path::PathBuf;

use nn::{NativeSettings, Provider};

/// What runs the network.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackendChoice {
    /// The fastest of the GPU providers and the native backend, else ONNX Runtime on the CPU.
    Auto,
    /// Our own kernels.
    Native,
    /// ONNX Runtime.
    Runtime(Provider),
}

/// Everything that loading depends on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LoadSettings {
    /// `embedded`, an installed name, or a path. Empty is the best one installed.
    pub model: String,
    /// What a relative path in `model` starts from.
    pub base_folder: PathBuf,
    /// What runs it.
    pub backend: BackendChoice,
    /// For the native backend.
    pub native: NativeSettings,
    /// The GPUs to use. Empty is the fastest one.
    pub devices: Vec<u8>,
    /// ONNX Runtime's library, if it is not in a usual place.
    pub runtime_library: Option<PathBuf>,
    /// The largest batch that a GPU's graph is compiled for. `None` is [`crate::GPU_BATCH`].
    pub batch_size: Option<usize>,
    /// The search threads. ONNX Runtime on the CPU needs a session for each.
    pub threads: usize,
}

/// The best model installed, on the backend that suits it, for one thread.
impl Default for LoadSettings {
    fn default() -> Self {
        Self {
            model: String::new(),
            base_folder: PathBuf::new(),
            backend: BackendChoice::Auto,
            native: NativeSettings::default(),
            devices: Vec::new(),
            runtime_library: None,
            batch_size: None,
            threads: 1,
        }
    }
}
