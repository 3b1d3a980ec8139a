//! The ONNX Runtime backend, for any graph and for GPUs. The library is loaded on first use.

mod inputs;
mod library;
mod nvidia;
mod provider;
mod tensor_rt;

use std::path::{Path, PathBuf};

use ort::session::{Session, SessionInputValue};
use ort::value::TensorRef;
use parking_lot::Mutex;
use strum::VariantArray;

use crate::kind::{LABELS, MATE_OUTPUT};
use crate::model::EncodedQuery;
use crate::{Backend, Error, Evaluation, Model, Query};
pub(crate) use inputs::InputWriter;
pub use nvidia::Requirement;
use provider::Build;
pub use provider::Provider;

/// Choices for [`OnnxRuntime`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuntimeSettings {
    /// Where to run.
    pub provider: Provider,
    /// Which GPU, from 0. `None` is the fastest.
    pub device: Option<u8>,
    /// For providers that compile the graph anew for each shape. With it, the graph is compiled
    /// for this size and a few smaller ones, and each batch is padded to the next of them.
    pub largest_batch: Option<usize>,
    /// The library, or its folder. `None` looks beside the executable, then at `ORT_DYLIB_PATH`.
    pub library: Option<PathBuf>,
}

/// A session that takes batches of `rows` positions, or of any size.
struct SizedSession {
    rows: Option<usize>,
    session: Mutex<Session>,
}

/// Runs a model through ONNX Runtime.
pub struct OnnxRuntime {
    /// The smallest first. There is at least one.
    sessions: Vec<SizedSession>,
    model: Model,
    inputs: InputWriter,
    provider: Provider,
}

fn failure(error: ort::Error) -> Error {
    Error::Runtime(cause_in(&error.to_string()).into())
}

/// ONNX Runtime's message, without the place in its source that it may start with.
fn cause_in(message: &str) -> &str {
    message.rsplit_once(" : FAIL : ").map_or(message, |(_, cause)| cause).trim()
}

/// The sizes to compile for, the smallest first.
fn batch_sizes(largest: usize) -> Vec<usize> {
    let mut sizes = [64, 16, 4, 1].map(|share| largest.div_ceil(share)).to_vec();
    sizes.dedup();
    sizes
}

fn start_session(
    model: &Model,
    settings: &RuntimeSettings,
    build: Build,
    rows: Option<usize>,
) -> ort::Result<SizedSession> {
    let environment = library::environment(settings.library.as_deref()).map_err(ort::Error::new)?;
    let providers = settings.provider.dispatches(settings.device, build, rows.unwrap_or(0));
    // The search supplies the threads; the library's own pool would fight it for the cores.
    let mut builder = Session::builder(environment)?
        .with_intra_threads(1)?
        .with_inter_threads(1)?
        .with_memory_pattern(settings.provider != Provider::DirectMl)?
        .with_execution_providers(providers)?;
    if let Some(rows) = rows {
        for name in model.graph.inputs.iter().filter_map(|port| port.batch_name()) {
            builder = builder.with_dimension_override(name, rows as i64)?;
        }
    }
    // On Windows, the library fails on a path that the system's code page cannot spell. So it is
    // given one only if it has to find other files.
    let session = match &model.path {
        Some(path) if !model.weight_files.is_empty() => builder.commit_from_file(path),
        _ => builder.commit_from_memory(&model.bytes),
    };
    Ok(SizedSession { rows, session: Mutex::new(session?) })
}

impl OnnxRuntime {
    /// Starts the provider and runs a batch of each size through it.
    ///
    /// # Errors
    /// The library is missing, or the provider cannot start or run the model. No other provider
    /// is ever used in its place.
    pub fn new(model: &Model, settings: &RuntimeSettings) -> Result<Self, Error> {
        let provider = settings.provider;
        let start = || {
            if !Self::providers(settings.library.as_deref())?.contains(&provider) {
                return Err(Error::Runtime("this build of ONNX Runtime lacks it".into()));
            }
            let backend = if provider == Provider::TensorRt {
                let on_cpu = RuntimeSettings {
                    provider: Provider::Cpu,
                    largest_batch: None,
                    ..settings.clone()
                };
                let exact = Self::start(model, &on_cpu, Build::default())?;
                let cache = tensor_rt::cache_folder(model, settings.device.unwrap_or(0));
                tensor_rt::start(cache.as_deref(), &exact, |it| Self::start(model, settings, it))?
            } else {
                Self::start(model, settings, Build::default())?
            };
            backend.evaluate(&Query::samples(1)).map(|_| backend)
        };
        start().map_err(|cause| Error::Runtime(format!("{provider} failed to start: {cause}")))
    }

    fn start(model: &Model, settings: &RuntimeSettings, build: Build) -> Result<Self, Error> {
        let sizes = match (model.fixed_batch(), settings.largest_batch) {
            (None, Some(largest)) => batch_sizes(largest).into_iter().map(Some).collect(),
            (fixed, _) => vec![fixed],
        };
        let sessions = sizes.into_iter().map(|rows| start_session(model, settings, build, rows));
        let backend = Self {
            sessions: sessions.collect::<Result<_, _>>().map_err(failure)?,
            model: model.clone(),
            inputs: InputWriter::new(model),
            provider: settings.provider,
        };
        // A provider may compile at its first batch, which must not fall in a game.
        for rows in backend.sessions.iter().filter_map(|session| session.rows) {
            backend.run(&[], &backend.inputs.tensors(&[], rows), rows).map_err(failure)?;
        }
        Ok(backend)
    }

    /// Loads the library, and lists the providers that it was built with.
    ///
    /// # Errors
    /// It is missing, or cannot be loaded.
    pub fn providers(library: Option<&Path>) -> Result<Vec<Provider>, Error> {
        library::environment(library).map_err(Error::Runtime)?;
        Ok(Provider::VARIANTS.iter().copied().filter(|it| it.is_built_in()).collect())
    }

    /// The library that this process has loaded, if a backend has been started.
    pub fn library() -> Option<&'static Path> {
        library::loaded()
    }

    /// What that library needs from NVIDIA. It loads each version that it finds, so start any
    /// backend first.
    pub fn requirements() -> Vec<Requirement> {
        Self::library().map(nvidia::requirements).unwrap_or_default()
    }

    /// The smallest session that holds `count` positions, or else the largest.
    fn session_for(&self, count: usize) -> &SizedSession {
        let too_small =
            self.sessions.partition_point(|it| it.rows.is_some_and(|rows| rows < count));
        &self.sessions[too_small.min(self.sessions.len() - 1)]
    }

    fn encode(&self, queries: &[Query]) -> Vec<EncodedQuery> {
        queries.iter().map(|query| self.model.encode(query)).collect()
    }

    /// Returns the graph's outputs as they are, neither checked nor calibrated.
    fn run(
        &self,
        queries: &[EncodedQuery],
        tensors: &[Vec<f32>],
        rows: usize,
    ) -> ort::Result<Vec<Evaluation>> {
        let mut inputs = Vec::<(&str, SessionInputValue)>::new();
        for (input, tensor) in self.model.inputs.iter().zip(tensors) {
            inputs.push((
                input.definition.name,
                TensorRef::from_array_view(([rows, input.channels, 9, 9], &tensor[..]))?.into(),
            ));
        }
        let mut session = self.session_for(rows).session.lock();
        let outputs = session.run(inputs)?;
        let output = |name: &str, width: usize| match outputs[name].try_extract_tensor::<f32>()? {
            (_, values) if values.len() == rows * width => Ok(values),
            (shape, _) => Err(ort::Error::new(format!(
                "`{name}` has the shape {shape}, not [{rows}, {width}]"
            ))),
        };
        let kind = self.model.kind;
        let policy = output(kind.policy, LABELS)?;
        let value = output(kind.value.name, kind.value.width)?;
        let mate = self.model.has_mate_head().then(|| output(MATE_OUTPUT, 1)).transpose()?;
        let answer = |(row, query): (usize, &EncodedQuery)| Evaluation {
            value: value[row * kind.value.width],
            mate: mate.map(|mate| mate[row]),
            logits: query.labels.iter().map(|label| policy[row * LABELS + label]).collect(),
        };
        Ok(queries.iter().enumerate().map(answer).collect())
    }

    /// How long the library itself takes over `queries`, without preparing its inputs.
    ///
    /// # Errors
    /// As [`Backend::evaluate`].
    #[doc(hidden)]
    pub fn bare_time(&self, queries: &[Query]) -> Result<std::time::Duration, Error> {
        let rows = self.session_for(queries.len()).rows.unwrap_or(queries.len());
        let tensors = self.inputs.tensors(&self.encode(queries), rows);
        let started = std::time::Instant::now();
        self.run(&[], &tensors, rows).map(|_| started.elapsed()).map_err(failure)
    }
}

impl Backend for OnnxRuntime {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, Error> {
        let mut answers = Vec::with_capacity(queries.len());
        for chunk in queries.chunks(self.session_for(usize::MAX).rows.unwrap_or(usize::MAX)) {
            let rows = self.session_for(chunk.len()).rows.unwrap_or(chunk.len());
            let encoded = self.encode(chunk);
            let run = self.run(&encoded, &self.inputs.tensors(&encoded, rows), rows);
            answers.extend(run.map_err(failure)?);
        }
        queries.iter().zip(answers).map(|(query, raw)| self.model.interpret(query, raw)).collect()
    }

    fn name(&self) -> String {
        self.provider.to_string()
    }

    fn is_accelerator(&self) -> bool {
        self.provider != Provider::Cpu
    }
}

#[test]
fn a_failure_names_only_its_cause() {
    let message =
        "/src/a.cc:20 Get() [ONNXRuntimeError] : 1 : FAIL : Failed to load libcudnn.so.9\n";
    assert_eq!(cause_in(message), "Failed to load libcudnn.so.9");
    assert_eq!(cause_in("Invalid input name"), "Invalid input name");
}

#[test]
fn a_few_batch_sizes_are_compiled() {
    assert_eq!(batch_sizes(256), [4, 16, 64, 256]);
    assert_eq!(batch_sizes(6), [1, 2, 6]);
}
