//! The folder that `--sgf` names.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use pathozero_files::{AtPath, FileError, files_in, remove_drafts, write_atomically};

/// A folder with one file for each game, and nothing else. No record in it is ever replaced.
pub(crate) struct RecordFolder<'a>(&'a Path);

impl<'a> RecordFolder<'a> {
    /// Takes a folder that is new, or holds only records named as it names them.
    pub(crate) fn open(path: &'a Path) -> Result<Self, FileError> {
        fs::create_dir_all(path).at(path)?;
        let is_record = |file: &Path| {
            let name = file.strip_prefix(path).ok()?.to_str()?;
            name.strip_prefix("game-")?.strip_suffix(".sgf")?.parse::<u64>().ok()
        };
        if files_in(path)?.iter().any(|file| is_record(file).is_none()) {
            let cause = "holds files other than numbered records; choose a new or empty folder";
            return Err(FileError::new(path, cause));
        }
        remove_drafts(path)?;
        Ok(Self(path))
    }

    /// Writes the game of this number, unless it is there already.
    pub(crate) fn write(&self, game: u64, record: &str) -> Result<(), FileError> {
        let path = self.0.join(format!("game-{game:05}.sgf"));
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => write_atomically(&path, record),
            Err(error) => Err(FileError::new(path, error)),
            Ok(present) if present == record.as_bytes() => Ok(()),
            Ok(_) => Err(FileError::new(path, "holds another game; choose a new or empty folder")),
        }
    }
}
