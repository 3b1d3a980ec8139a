//! The ONNX Runtime backend, for any graph and for GPUs. The library is loaded on first use.

mod library;

use std::path::{Path, PathBuf};

use ort::environment::Environment;
use ort::ep::{self, ExecutionProviderDispatch};
use ort::session::{Session, SessionInputValue};
use ort::value::TensorRef;
use parking_lot::Mutex;

use crate::model::{MATE, POLICY, VALUE};
use crate::{Backend, Error, Evaluation, LABELS, Model, Query, SQUARES};

/// Where ONNX Runtime runs a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Provider {
    Cpu,
    Cuda,
    TensorRt,
    DirectMl,
    CoreMl,
}

impl Provider {
    /// The name in options and messages.
    pub fn name(self) -> &'static str {
        ["ort-cpu", "cuda", "tensorrt", "directml", "coreml"][self as usize]
    }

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
    provider: Provider,
    fixed_batch: Option<usize>,
}

fn session(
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
        Some(path) if model.graph.initializers.iter().any(|tensor| tensor.is_external) => {
            builder.commit_from_file(path)
        }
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
        let failed =
            |cause: String| Error::Runtime(format!("{} failed to start: {cause}", provider.name()));
        let environment = library::environment(settings.library.as_deref()).map_err(failed)?;
        let session =
            session(environment, model, settings).map_err(|error| failed(error.to_string()))?;
        let fixed_batch = model.fixed_batch.or(settings.padded_batch);
        let backend =
            Self { session: Mutex::new(session), model: model.clone(), provider, fixed_batch };
        backend
            .evaluate(&[Query::new(&shogi::Position::start(), &[])])
            .map_err(|error| failed(error.to_string()))?;
        Ok(backend)
    }

    /// The library that this process has loaded, if a backend has been started.
    pub fn library() -> Option<&'static Path> {
        library::loaded()
    }

    fn tensors(&self, queries: &[Query], rows: usize) -> Vec<Vec<f32>> {
        let tensor = |&(input, planes): &(crate::Input, usize)| {
            let mut tensor = vec![0.0; rows * planes * SQUARES];
            tensor
                .chunks_mut(planes * SQUARES)
                .zip(queries)
                .for_each(|(row, query)| query.planes.write(input, row));
            tensor
        };
        self.model.inputs.iter().map(tensor).collect()
    }

    fn run(
        &self,
        queries: &[Query],
        tensors: &[Vec<f32>],
        rows: usize,
    ) -> ort::Result<Vec<Evaluation>> {
        let mut inputs = Vec::<(&str, SessionInputValue)>::new();
        for (&(input, planes), tensor) in self.model.inputs.iter().zip(tensors) {
            inputs.push((
                input.name(),
                TensorRef::from_array_view(([rows, planes, 9, 9], &tensor[..]))?.into(),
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
        let (policy, value) = (output(POLICY, LABELS)?, output(VALUE, 1)?);
        let mate = self.model.has_mate_head().then(|| output(MATE, 1)).transpose()?;
        // Half precision can leave a probability a rounding outside its range.
        let probability = |p: f32| if (-1e-3..=1.001).contains(&p) { p.clamp(0.0, 1.0) } else { p };
        let answer = |(row, query): (usize, &Query)| Evaluation {
            value: probability(value[row]),
            mate: mate.map(|mate| probability(mate[row])),
            logits: query
                .labels
                .iter()
                .map(|&label| policy[row * LABELS + usize::from(label)])
                .collect(),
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
        let (tensors, started) = (self.tensors(queries, rows), std::time::Instant::now());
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
            let run = self.run(chunk, &self.tensors(chunk, rows), rows);
            answers.extend(run.map_err(|error| Error::Runtime(error.to_string()))?);
        }
        answers.into_iter().map(Evaluation::checked).collect()
    }

    fn name(&self) -> String {
        self.provider.name().into()
    }

    fn is_accelerator(&self) -> bool {
        self.provider != Provider::Cpu
    }
}
