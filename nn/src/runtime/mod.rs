//! The ONNX Runtime backend, for any graph and for GPUs. The library is loaded on first use.

mod inputs;
mod library;

use std::path::{Path, PathBuf};

use ort::environment::Environment;
use ort::ep::{self, ExecutionProviderDispatch};
use ort::session::{Session, SessionInputValue};
use ort::value::TensorRef;
use parking_lot::Mutex;

use crate::kind::{LABELS, MATE_OUTPUT};
use crate::model::EncodedQuery;
use crate::{Backend, Error, Evaluation, Model, Query};
pub(crate) use inputs::InputWriter;

/// Where ONNX Runtime runs a model. They are spelt as in the option `Backend`.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Provider {
    #[strum(serialize = "ort-cpu")]
    Cpu,
    Cuda,
    TensorRt,
    DirectMl,
    CoreMl,
}

impl Provider {
    fn dispatch(self, device: i32) -> ExecutionProviderDispatch {
        match self {
            Self::Cpu => ep::CPU::default().with_arena_allocator(true).build(),
            Self::Cuda => ep::CUDA::default().with_device_id(device).build(),
            Self::TensorRt => {
                ep::TensorRT::default().with_device_id(device).with_fp16(true).build()
            }
            Self::DirectMl => ep::DirectML::default().with_device_id(device).build(),
            Self::CoreMl => ep::CoreML::default().build(),
        }
        .error_on_failure()
    }
}

/// Choices for [`OnnxRuntime`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuntimeSettings {
    /// Where to run.
    pub provider: Provider,
    /// Which GPU, from 0.
    pub device: u8,
    /// Pads every batch to this size, for providers that compile the graph anew for each shape.
    pub padded_batch: Option<usize>,
    /// The library. `None` looks beside the executable, then at `ORT_DYLIB_PATH`.
    pub library: Option<PathBuf>,
}

/// Runs a model through ONNX Runtime, one batch at a time.
pub struct OnnxRuntime {
    session: Mutex<Session>,
    model: Model,
    inputs: InputWriter,
    provider: Provider,
    fixed_batch: Option<usize>,
}

fn start_session(
    environment: &Environment,
    model: &Model,
    settings: &RuntimeSettings,
) -> ort::Result<Session> {
    // The search supplies the threads; the library's own pool would fight it for the cores.
    let mut builder = Session::builder(environment)?
        .with_intra_threads(1)?
        .with_inter_threads(1)?
        .with_memory_pattern(settings.provider != Provider::DirectMl)?
        .with_execution_providers([settings.provider.dispatch(settings.device.into())])?;
    // On Windows, the library fails on a path that the system's code page cannot spell. So it is
    // given one only if it has to find other files.
    match &model.path {
        Some(path) if !model.weight_files.is_empty() => builder.commit_from_file(path),
        _ => builder.commit_from_memory(&model.bytes),
    }
}

impl OnnxRuntime {
    /// Starts the provider and runs one position through it.
    ///
    /// # Errors
    /// The library is missing, or the provider cannot start or run the model. No other provider
    /// is ever used in its place.
    pub fn new(model: &Model, settings: &RuntimeSettings) -> Result<Self, Error> {
        let provider = settings.provider;
        let failed = |cause: String| Error::Runtime(format!("{provider} failed to start: {cause}"));
        let environment = library::environment(settings.library.as_deref()).map_err(failed)?;
        let session = start_session(environment, model, settings)
            .map_err(|error| failed(error.to_string()))?;
        let fixed_batch = model.fixed_batch().or(settings.padded_batch);
        let session = Mutex::new(session);
        let inputs = InputWriter::new(model);
        let backend = Self { session, model: model.clone(), inputs, provider, fixed_batch };
        backend
            .evaluate(&[Query::new(&shogi::Position::start(), &[])])
            .map_err(|error| failed(error.to_string()))?;
        Ok(backend)
    }

    /// The library that this process has loaded, if a backend has been started.
    pub fn library() -> Option<&'static Path> {
        library::loaded()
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
        let mut session = self.session.lock();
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
        let rows = self.fixed_batch.unwrap_or(queries.len());
        let tensors = self.inputs.tensors(&self.encode(queries), rows);
        let started = std::time::Instant::now();
        self.run(&[], &tensors, rows)
            .map(|_| started.elapsed())
            .map_err(|error| Error::Runtime(error.to_string()))
    }
}

impl Backend for OnnxRuntime {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, Error> {
        let mut answers = Vec::with_capacity(queries.len());
        for chunk in queries.chunks(self.fixed_batch.unwrap_or(usize::MAX)) {
            let rows = self.fixed_batch.unwrap_or(chunk.len());
            let encoded = self.encode(chunk);
            let run = self.run(&encoded, &self.inputs.tensors(&encoded, rows), rows);
            answers.extend(run.map_err(|error| Error::Runtime(error.to_string()))?);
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
