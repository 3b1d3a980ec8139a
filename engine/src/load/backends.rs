//! Starting the backends that the settings ask for.

use std::sync::Arc;

use nn::{Backend, Error, Model, Native, OnnxRuntime, Provider, Query, RuntimeSettings};
use shogi::Position;

use super::settings::{BackendChoice, LoadSettings};
use crate::GPU_BATCH;

/// From this many weights on, `auto` prefers a GPU. dlshogi's smallest network has 7 million, and
/// the recommended one, which is tuned for the native backend, just under 3.
const MIN_WEIGHTS_FOR_GPU: usize = 3_000_000;
/// In the order in which `auto` tries them.
const GPU_PROVIDERS: [Provider; 4] =
    [Provider::TensorRt, Provider::Cuda, Provider::DirectMl, Provider::CoreMl];

/// Backends that run one model.
pub(super) struct Backends {
    /// Never empty.
    pub(super) running: Vec<Arc<dyn Backend>>,
    /// `None` for the native backend.
    pub(super) provider: Option<Provider>,
    /// Why `auto` did not take a better one.
    pub(super) passed_over: Vec<String>,
}

impl Backends {
    pub(super) fn start(model: &Model, settings: &LoadSettings) -> Result<Self, Error> {
        match settings.backend {
            BackendChoice::Auto => Self::best_available(model, settings),
            BackendChoice::Native => Self::native(model, settings),
            BackendChoice::Runtime(provider) => Self::runtime(model, settings, provider),
        }
    }

    fn native(model: &Model, settings: &LoadSettings) -> Result<Self, Error> {
        let backend = Native::new(model, settings.native)?;
        // A model whose output makes no sense is refused now, not in the middle of a game.
        backend.evaluate(&[Query::new(&Position::start(), &[])])?;
        Ok(Self { running: vec![Arc::new(backend)], provider: None, passed_over: Vec::new() })
    }

    fn runtime(model: &Model, settings: &LoadSettings, provider: Provider) -> Result<Self, Error> {
        let (devices, padded_batch) = if provider == Provider::Cpu {
            // A session runs one batch at a time, so each thread gets its own.
            (vec![0; settings.threads], None)
        } else {
            (settings.devices.clone(), Some(settings.batch_size.unwrap_or(GPU_BATCH)))
        };
        let mut running: Vec<Arc<dyn Backend>> = Vec::new();
        for device in devices {
            let library = settings.runtime_library.clone();
            let session = RuntimeSettings { provider, device, padded_batch, library };
            running.push(Arc::new(OnnxRuntime::new(model, &session)?));
        }
        Ok(Self { running, provider: Some(provider), passed_over: Vec::new() })
    }

    fn best_available(model: &Model, settings: &LoadSettings) -> Result<Self, Error> {
        let mut passed_over = Vec::new();
        if model.parameters() >= MIN_WEIGHTS_FOR_GPU {
            for provider in GPU_PROVIDERS {
                match Self::runtime(model, settings, provider) {
                    Ok(backends) => return Ok(Self { passed_over, ..backends }),
                    Err(error) => passed_over.push(error.to_string()),
                }
            }
        }
        let backends = match Self::native(model, settings) {
            Err(unsupported @ Error::Unsupported(_)) => {
                passed_over.push(unsupported.to_string());
                Self::runtime(model, settings, Provider::Cpu)
                    .map_err(|error| Error::Runtime(format!("{unsupported}, and {error}")))?
            }
            native => native?,
        };
        Ok(Self { passed_over, ..backends })
    }
}
