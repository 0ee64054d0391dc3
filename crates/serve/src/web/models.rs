//! The networks on offer. They are read at the start, so a request can only pick among them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathozero_files::{FileError, files_in};
use pathozero_inference::{bundled_network, load_network};
use pathozero_weights::Weights;

use super::problem::Problem;

/// The bundled network, and any others by name.
#[derive(Debug, Default)]
pub struct Models(Vec<(String, Arc<Weights>)>);

impl Models {
    /// Reads weights files, and the best network and the generations of run folders.
    pub fn load(paths: &[PathBuf]) -> Result<Self, FileError> {
        let mut models = Self::default();
        for path in paths {
            let files = if path.is_dir() { networks_of(path)? } else { vec![path.clone()] };
            for file in files {
                match load_network(&file) {
                    // A run in progress may have pruned it since it was listed.
                    Err(_) if file != *path && !file.exists() => {}
                    loaded => models.add(&file, loaded?),
                }
            }
        }
        Ok(models)
    }

    fn add(&mut self, file: &Path, weights: Arc<Weights>) {
        let name = file.to_string_lossy();
        let name = name.strip_suffix(".safetensors").unwrap_or(&name);
        if self.names().all(|known| known != name) {
            self.0.push((name.to_owned(), weights));
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// With no name, the bundled network.
    pub(super) fn named(&self, name: Option<&str>) -> Result<Arc<Weights>, Problem> {
        let Some(name) = name else { return Ok(bundled_network()) };
        let found = self.0.iter().find(|(known, _)| known == name);
        found.map(|(_, weights)| Arc::clone(weights)).ok_or_else(|| {
            Problem::new(
                "NoSuchModel",
                "the server was not started with that model: choose another player",
            )
        })
    }
}

/// The best, and then the generations from the newest.
fn networks_of(run: &Path) -> Result<Vec<PathBuf>, FileError> {
    let generations = run.join("networks");
    let mut files = if generations.is_dir() { files_in(&generations)? } else { Vec::new() };
    files.push(run.join("best.safetensors"));
    files.retain(|file| file.is_file() && file.extension().is_some_and(|it| it == "safetensors"));
    files.reverse();
    if files.is_empty() {
        return Err(FileError::new(run, "holds no best.safetensors or networks/*.safetensors"));
    }
    Ok(files)
}
