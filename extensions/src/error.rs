//! Why there is no answer.

use engine::PlayerError;

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The backend failed, or cannot do what was asked.
    #[error(transparent)]
    Network(#[from] nn::Error),
    /// An outside engine failed.
    #[error("{0}")]
    Judge(String),
    /// What was given cannot be used.
    #[error("{0}")]
    Input(String),
    /// It was cancelled, or the time ran out.
    #[error("stopped before there was an answer")]
    Stopped,
}

impl From<PlayerError> for Error {
    fn from(error: PlayerError) -> Self {
        match error {
            PlayerError::Network(cause) => Self::Network(cause),
            PlayerError::Stopped => Self::Stopped,
            other => Self::Judge(other.to_string()),
        }
    }
}

/// For a step that the answer can do without: if it was stopped, it is `None` and no error.
pub(crate) fn unless_stopped<T>(step: Result<T, Error>) -> Result<Option<T>, Error> {
    match step {
        Err(Error::Stopped) => Ok(None),
        other => other.map(Some),
    }
}
