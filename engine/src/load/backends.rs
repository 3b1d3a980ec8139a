//! Starting the backends that the settings ask for.

use std::sync::Arc;
use std::time::Instant;

use nn::{Backend, Error, Model, Native, OnnxRuntime, Provider, Query, RuntimeSettings};

use super::settings::{BackendChoice, LoadSettings};
use crate::GPU_BATCH;

/// A smaller model, such as the embedded one, waits for the search more than the search for it.
const MIN_WEIGHTS_FOR_GPU: usize = 1_000_000;
/// From this many weights on, a CPU is too slow, and `auto` says why it found no GPU.
const MIN_WEIGHTS_TO_NEED_GPU: usize = 3_000_000;
/// A batch that a search of a few seconds can fill.
const TIMED_BATCH: usize = 64;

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
        backend.evaluate(&Query::samples(1))?;
        Ok(Self { running: vec![Arc::new(backend)], provider: None, passed_over: Vec::new() })
    }

    fn runtime(model: &Model, settings: &LoadSettings, provider: Provider) -> Result<Self, Error> {
        let largest_batch =
            (provider != Provider::Cpu).then(|| settings.batch_size.unwrap_or(GPU_BATCH));
        let devices = match (provider, &settings.devices[..]) {
            // A session runs one batch at a time, so each thread gets its own.
            (Provider::Cpu, _) => vec![None; settings.threads],
            (_, []) => vec![None],
            (_, numbers) => numbers.iter().copied().map(Some).collect(),
        };
        let mut running: Vec<Arc<dyn Backend>> = Vec::new();
        for device in devices {
            let library = settings.runtime_library.clone();
            let session = RuntimeSettings { provider, device, largest_batch, library };
            running.push(Arc::new(OnnxRuntime::new(model, &session)?));
        }
        Ok(Self { running, provider: Some(provider), passed_over: Vec::new() })
    }

    /// Positions a second, with all its devices or `threads` cores at work.
    fn speed(&self, threads: usize) -> Result<f64, Error> {
        let backend = &self.running[0];
        let (batch, copies) = if backend.is_accelerator() {
            (TIMED_BATCH, self.running.len())
        } else {
            (backend.batch_size(), threads)
        };
        let queries = Query::samples(batch);
        let mut least_seconds = f64::INFINITY;
        for _ in 0..3 {
            let started = Instant::now();
            backend.evaluate(&queries)?;
            least_seconds = least_seconds.min(started.elapsed().as_secs_f64());
        }
        Ok((batch * copies) as f64 / least_seconds)
    }

    /// The fastest of `candidates`. A single one is not timed.
    fn fastest(mut candidates: Vec<Self>, threads: usize) -> Result<Option<Self>, Error> {
        if candidates.len() < 2 {
            return Ok(candidates.pop());
        }
        let timed = candidates.into_iter().map(|it| Ok((it.speed(threads)?, it)));
        let mut timed = timed.collect::<Result<Vec<_>, Error>>()?;
        timed.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let (best_speed, mut best) = timed.remove(0);
        best.passed_over.extend(timed.iter().map(|(speed, other)| {
            let name = other.running[0].name();
            format!("{name} is slower, at {speed:.0} positions a second to {best_speed:.0}")
        }));
        Ok(Some(best))
    }

    /// An attempt for each GPU provider that the library has.
    fn on_gpus(model: &Model, settings: &LoadSettings) -> Vec<Result<Self, Error>> {
        if model.parameters() < MIN_WEIGHTS_FOR_GPU {
            return Vec::new();
        }
        let library = settings.runtime_library.as_deref();
        let is_expected = library.is_some() || model.parameters() >= MIN_WEIGHTS_TO_NEED_GPU;
        match OnnxRuntime::providers(library) {
            Ok(providers) => (providers.into_iter().filter(|it| *it != Provider::Cpu))
                .map(|provider| Self::runtime(model, settings, provider))
                .collect(),
            Err(error) if is_expected => vec![Err(error)],
            Err(_) => Vec::new(),
        }
    }

    fn best_available(model: &Model, settings: &LoadSettings) -> Result<Self, Error> {
        let (mut candidates, mut failures) = (Vec::new(), Vec::new());
        for attempt in Self::on_gpus(model, settings) {
            match attempt {
                Ok(backends) => candidates.push(backends),
                Err(error) => failures.push(error.to_string()),
            }
        }
        match Self::native(model, settings) {
            Err(unsupported @ Error::Unsupported(_)) => failures.push(unsupported.to_string()),
            native => candidates.push(native?),
        }
        let mut best = match Self::fastest(candidates, settings.threads)? {
            Some(best) => best,
            None => Self::runtime(model, settings, Provider::Cpu).map_err(|error| {
                Error::Runtime(format!("{}, and {error}", failures[failures.len() - 1]))
            })?,
        };
        best.passed_over.extend(failures);
        Ok(best)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// A device that takes so many milliseconds over any batch.
    struct Waiting(u64);

    impl Backend for Waiting {
        fn evaluate(&self, _: &[Query]) -> Result<Vec<nn::Evaluation>, Error> {
            std::thread::sleep(Duration::from_millis(self.0));
            Ok(Vec::new())
        }

        fn name(&self) -> String {
            format!("waiting {}", self.0)
        }

        fn is_accelerator(&self) -> bool {
            true
        }
    }

    #[test]
    fn auto_takes_the_fastest_and_names_the_others() {
        let backends = |wait| Backends {
            running: vec![Arc::new(Waiting(wait))],
            provider: None,
            passed_over: Vec::new(),
        };
        let best = Backends::fastest([100, 0, 50].map(backends).into(), 1).unwrap().unwrap();
        assert_eq!(best.running[0].name(), "waiting 0");
        assert_eq!(best.passed_over.iter().filter(|it| it.contains("is slower")).count(), 2);
    }
}
