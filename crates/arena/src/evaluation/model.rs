//! The networks that a user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathozero_files::{FileError, files_in};
use pathozero_inference::{BUNDLED_NAME, bundled_network};
use pathozero_rules::{Game, Position};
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
    /// The Pathogen networks that a user names: by a file, by a folder, or as the bundled one.
    pub fn named(name: &Path) -> Result<Vec<Self>, FileError> {
        if name.as_os_str() == BUNDLED_NAME {
            return Ok(vec![Self { path: name.to_owned(), weights: bundled_network() }]);
        }
        Self::load_all::<Position>(name)
    }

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
