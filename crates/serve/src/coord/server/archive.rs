//! The folder of finished games.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, write_if_absent};

/// A folder that gets each game as `NAME.N`. Other programs may keep their own files in it.
#[derive(Debug)]
pub struct Archive {
    folder: PathBuf,
    /// For each name, the first number that may be free.
    next: HashMap<PathBuf, u64>,
}

impl Archive {
    /// Creates the folder if need be, so that a bad path shows before any game is played.
    pub fn open(folder: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(folder).at(folder)?;
        Ok(Self { folder: folder.to_owned(), next: HashMap::new() })
    }

    /// Saves under the lowest free number. In a new folder that is the round's, and in a used one
    /// the count goes on.
    pub(super) fn save(&mut self, name: &Path, record: &str) -> Result<(), FileError> {
        let next = self.next.entry(name.to_owned()).or_default();
        loop {
            let path = self.folder.join(name).with_added_extension(next.to_string());
            *next += 1;
            if write_if_absent(&path, record)? {
                return Ok(());
            }
        }
    }
}
