//! A folder for results, which appear only once the job is done.

use std::fs;
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, OwnedFolder, check_in_place, files_in};

/// Hidden, so that no reader takes an unfinished job's files for data.
const UNFINISHED: &str = ".unfinished";

/// A folder that a job is filling.
#[derive(Debug)]
pub struct Output {
    folder: OwnedFolder,
    draft: PathBuf,
}

impl Output {
    /// Takes a folder that holds no files yet.
    pub fn claim(path: &Path) -> Result<Self, FileError> {
        let folder = OwnedFolder::claim(path, "data")?;
        if !files_in(path)?.is_empty() {
            return Err(FileError::new(path, "already holds data; choose a new or empty folder"));
        }
        let draft = path.join(UNFINISHED);
        if draft.exists() {
            fs::remove_dir_all(&draft).at(&draft)?;
        }
        fs::create_dir(&draft).at(&draft)?;
        Ok(Self { folder, draft })
    }

    /// Where the job writes.
    pub fn draft(&self) -> &Path {
        &self.draft
    }

    /// Moves all that was written into the folder itself.
    pub fn publish(self) -> Result<(), FileError> {
        check_in_place(&self.draft)?;
        let entries = fs::read_dir(&self.draft).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        for entry in entries.at(&self.draft)? {
            let published = self.folder.path().join(entry.file_name());
            fs::rename(entry.path(), &published).at(&published)?;
        }
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if check_in_place(&self.draft).is_ok() {
            // If this fails, the next claim tries again and reports why.
            let _ = fs::remove_dir_all(&self.draft);
        }
    }
}
