//! What can go wrong in loading or running a network.

/// Why a network cannot be loaded or run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file cannot be read, is not ONNX, or is of no kind that we know.
    #[error("{0}")]
    Model(String),
    /// The graph may be sound, but needs ONNX Runtime.
    #[error("the native backend cannot run {0}")]
    Unsupported(String),
    /// The processor lacks the instructions that were asked for.
    #[error("this processor cannot run the {0} kernels")]
    Kernels(&'static str),
    /// ONNX Runtime is missing, or failed.
    #[error("{0}")]
    Runtime(String),
}
