//! The devices that ONNX Runtime can run on, and how each is set up.

use std::path::Path;

use ort::ep::{self, ExecutionProvider, ExecutionProviderDispatch};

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

/// How TensorRT builds its engine, and where it keeps it.
#[derive(Clone, Copy, Default)]
pub(super) struct Build<'a> {
    pub is_half_precision: bool,
    /// A folder for this model and device alone.
    pub cache: Option<&'a Path>,
}

impl Provider {
    /// Whether the loaded library was built with it. Its own libraries may still be missing.
    pub(super) fn is_built_in(self) -> bool {
        match self {
            Self::Cpu => Ok(true),
            Self::Cuda => ep::CUDA::is_available(),
            Self::TensorRt => ep::TensorRT::is_available(),
            Self::DirectMl => ep::DirectML::is_available(),
            Self::CoreMl => ep::CoreML::is_available(),
        }
        .unwrap_or(false)
    }

    /// The providers of one session, of which each operator takes the first that has it.
    pub(super) fn dispatches(
        self,
        device: Option<u8>,
        build: Build,
        rows: usize,
    ) -> Vec<ExecutionProviderDispatch> {
        // CUDA numbers the fastest GPU 0. DirectML gives that number to the one with the screen.
        let cuda_device = device.unwrap_or(0).into();
        let cuda = || ep::CUDA::default().with_device_id(cuda_device).build();
        let dispatches = match (self, device) {
            (Self::Cpu, _) => vec![ep::CPU::default().with_arena_allocator(true).build()],
            (Self::Cuda, _) => vec![cuda()],
            (Self::TensorRt, _) => {
                vec![tensor_rt(build, rows).with_device_id(cuda_device).build(), cuda()]
            }
            (Self::DirectMl, Some(device)) => {
                vec![ep::DirectML::default().with_device_id(device.into()).build()]
            }
            (Self::DirectMl, None) => {
                let fastest = ep::directml::PerformancePreference::HighPerformance;
                vec![ep::DirectML::default().with_performance_preference(fastest).build()]
            }
            (Self::CoreMl, _) => vec![ep::CoreML::default().build()],
        };
        dispatches.into_iter().map(ExecutionProviderDispatch::error_on_failure).collect()
    }
}

fn tensor_rt(build: Build, rows: usize) -> ep::TensorRT {
    let provider = ep::TensorRT::default().with_fp16(build.is_half_precision);
    let Some(cache) = build.cache else { return provider };
    // The library names an engine by the graph's names, which tell neither size nor precision.
    let precision = if build.is_half_precision { "half" } else { "full" };
    provider
        .with_engine_cache(true)
        .with_engine_cache_path(cache.display())
        .with_engine_cache_prefix(format!("{rows}-{precision}"))
        .with_timing_cache(true)
        .with_timing_cache_path(cache.display())
}
