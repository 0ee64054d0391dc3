//! The networks that a user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathozero_files::{FileError, files_in};
use pathozero_rules::Game;
use pathozero_weights::Weights;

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
    pub fn load_all<G: Game>(path: &Path) -> Result<Vec<Self>, FileError> {
        let mut files = files_in(path)?;
        files.retain(|file| file == path || file.extension().is_some_and(|end| end == EXTENSION));
        if files.is_empty() {
            return Err(FileError::new(path, format!("holds no `*.{EXTENSION}` files of weights")));
        }
        let load = |path: PathBuf| Ok(Self { weights: Arc::new(Weights::load::<G>(&path)?), path });
        files.into_iter().map(load).collect()
    }
}
