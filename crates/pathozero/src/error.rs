//! One error type, so that the internal ones are free to change.

use std::fmt::Display;

/// Why something failed. Its message is for people, and names the file or the value at fault.
///
/// ```
/// use pathozero::{ErrorKind, Player};
///
/// let error = Player::named("net:node=3").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert!(error.to_string().contains("did you mean `nodes`"));
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument makes no sense, such as a misspelt player, or a finished game to move in.
    Invalid,
    /// A file or folder, or what it holds, cannot be read or written.
    File,
    /// An outside engine did not start or gave no legal move, or a
    /// [`BatchEvaluator`](crate::BatchEvaluator) failed.
    Engine,
    /// Training failed, or its device is missing. Whatever it had saved is intact.
    Training,
}

impl Error {
    /// What it is about.
    pub const fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    pub(crate) fn because(self, cause: impl Display) -> Error {
        Error { kind: self, message: cause.to_string() }
    }
}

/// Takes the place of `From`, whose implementations would be public and name internal types.
pub(crate) trait OfKind<T> {
    fn of_kind(self, kind: ErrorKind) -> Result<T, Error>;
}

impl<T, E: Display> OfKind<T> for Result<T, E> {
    fn of_kind(self, kind: ErrorKind) -> Result<T, Error> {
        self.map_err(|cause| kind.because(cause))
    }
}
