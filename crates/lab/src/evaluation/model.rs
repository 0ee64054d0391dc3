//! The networks that a user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathozero_files::{FileError, files_in};
use pathozero_rules::Game;
use pathozero_weights::Weights;

use crate::Progress;

const EXTENSION: &str = "safetensors";

/// A network, and the file that it came from.
#[derive(Clone, Debug)]
pub struct Model {
    /// The file.
    pub path: PathBuf,
    /// The network.
    pub weights: Arc<Weights>,
}

impl Model {
    /// Loads a weights file, or those under a folder, in the order of their names.
    ///
    /// A run keeps its optimiser's state beside its weights, so a folder's other kinds of
    /// `*.safetensors` file are noted and passed over. A damaged one is an error.
    pub fn load_all<G: Game>(path: &Path, progress: &dyn Progress) -> Result<Vec<Self>, FileError> {
        let mut files = files_in(path)?;
        files.retain(|file| file == path || file.extension().is_some_and(|end| end == EXTENSION));
        let mut models = Vec::new();
        for file in files {
            match Weights::load::<G>(&file) {
                Ok(weights) => models.push(Self { path: file, weights: Arc::new(weights) }),
                Err(error) if file != path && error.cause.ends_with("not a weights file") => {
                    progress.note(&format!("skipped {error}"));
                }
                Err(error) => return Err(error),
            }
        }
        if models.is_empty() {
            return Err(FileError::new(path, format!("holds no `*.{EXTENSION}` files of weights")));
        }
        Ok(models)
    }
}
