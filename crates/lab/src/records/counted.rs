use std::fs;
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, files_in, remove_drafts, write_atomically_unsynced};
use pathozero_rules::{History, Position, sgf};

/// Records that a job's state counts, such as `0000012-win2.sgf`. Those beyond its count are made again.
#[derive(Debug)]
pub(crate) struct CountedRecords(PathBuf);

impl CountedRecords {
    /// Takes a folder that is new or empty, or the one in which a job has `made` so many.
    pub fn open(folder: &Path, made: Option<usize>) -> Result<Self, FileError> {
        fs::create_dir_all(folder).at(folder)?;
        made.map_or_else(|| Self::create(folder), |made| Self::resume(folder, made))
    }

    fn create(folder: &Path) -> Result<Self, FileError> {
        if fs::read_dir(folder).at(folder)?.next().is_some() {
            return Err(FileError::new(folder, "holds other files; choose a new or empty folder"));
        }
        Ok(Self(folder.to_owned()))
    }

    /// Keeps the first `kept` records, which must be there, and removes any that came after.
    fn resume(folder: &Path, kept: usize) -> Result<Self, FileError> {
        let (mut found, mut surplus) = (0, Vec::new());
        for path in files_in(folder)? {
            match number_of(&path).filter(|_| path.parent() == Some(folder)) {
                Some(number) if number < kept => found += 1,
                Some(_) => surplus.push(path),
                None => {}
            }
        }
        if found != kept {
            let cause = format!("holds {found} of the {kept} records that were written to it");
            return Err(FileError::new(folder, cause));
        }
        remove_drafts(folder)?;
        surplus.iter().try_for_each(|path| fs::remove_file(path).at(path))?;
        Ok(Self(folder.to_owned()))
    }

    /// Waiting for the disk would cost more than making the record.
    pub fn write(
        &self,
        number: usize,
        label: &str,
        game: &History<Position>,
    ) -> Result<(), FileError> {
        let path = self.0.join(format!("{number:07}-{label}.sgf"));
        write_atomically_unsynced(&path, sgf::write(game).at(&path)?)
    }
}

fn number_of(record: &Path) -> Option<usize> {
    let (number, _) = record.file_name()?.to_str()?.strip_suffix(".sgf")?.split_once('-')?;
    number.parse().ok()
}
