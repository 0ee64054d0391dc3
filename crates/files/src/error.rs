use std::fmt::Display;
use std::path::{Path, PathBuf};

/// Something is wrong with a file or folder.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file or folder at fault.
    pub path: PathBuf,
    /// What is wrong with it, for a person to read.
    pub cause: String,
}

impl FileError {
    /// Blames `path` for `cause`.
    pub fn new(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self { path: path.as_ref().to_owned(), cause: cause.to_string() }
    }
}

/// Adds the file's name to an error.
pub trait AtPath<T> {
    /// Turns the error, if any, into a [`FileError`] about `path`.
    fn at(self, path: impl AsRef<Path>) -> Result<T, FileError>;
}

impl<T, E: Display> AtPath<T> for Result<T, E> {
    fn at(self, path: impl AsRef<Path>) -> Result<T, FileError> {
        self.map_err(|cause| FileError::new(path, cause))
    }
}
