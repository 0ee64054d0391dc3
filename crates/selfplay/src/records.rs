use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use pathozero_files::{
    AtPath, FileError, FolderLock, files_in, remove_drafts, write_atomically_unsynced,
};
use pathozero_rules::{History, Position, sgf};

const DIGITS: usize = 7;

/// Records that a job's state counts, such as `0000012-win2.sgf`. Those beyond its count are made again.
#[derive(Debug)]
pub(crate) struct CountedRecords {
    folder: PathBuf,
    _lock: FolderLock,
}

impl CountedRecords {
    /// The way from a job's folder to its records. A job must have it among its settings, since
    /// resuming in another job's records would remove some. It stays the same if both are moved.
    pub fn place(folder: &Path, job: &Path) -> Result<String, FileError> {
        let (to, from) = (plain(folder)?, plain(job)?);
        let shared = to.iter().zip(&from).take_while(|(one, other)| one == other).count();
        let up = from.iter().skip(shared).map(|_| "..".into());
        let down = to.iter().skip(shared).map(|name| name.to_string_lossy());
        Ok(up.chain(down).collect::<Vec<_>>().join("/"))
    }

    /// Takes a folder that is new or empty, or the one in which a job has `made` so many.
    pub fn open(folder: &Path, made: Option<usize>) -> Result<Self, FileError> {
        let lock = FolderLock::take(folder)?;
        match made {
            Some(made) => cut_back(folder, made)?,
            None if fs::read_dir(folder).at(folder)?.next().is_none() => {}
            None => {
                return Err(FileError::new(
                    folder,
                    "holds other files; choose a new or empty folder",
                ));
            }
        }
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }

    /// Waiting for the disk would cost more than making the record.
    pub fn write(
        &self,
        number: usize,
        label: &str,
        game: &History<Position>,
    ) -> Result<(), FileError> {
        let path = self.folder.join(format!("{number:0DIGITS$}-{label}.sgf"));
        write_atomically_unsynced(&path, sgf::write(game).at(&path)?)
    }
}

/// Keeps the first `kept` records, which must be there, and removes those that follow on from them.
fn cut_back(folder: &Path, kept: usize) -> Result<(), FileError> {
    let files = files_in(folder)?.into_iter().filter(|file| file.parent() == Some(folder));
    let records: BTreeMap<_, _> =
        files.filter_map(|file| Some((number_of(&file)?, file))).collect();
    let found = records.range(..kept).count();
    if found != kept {
        let cause = format!("holds {found} of the {kept} records that were written to it");
        return Err(FileError::new(folder, cause));
    }
    remove_drafts(folder)?;
    let surplus: Vec<_> = (kept..).map_while(|number| records.get(&number)).collect();
    // From the last, so that a kill leaves no gap.
    surplus.into_iter().rev().try_for_each(|file| fs::remove_file(file).at(file))
}

fn number_of(record: &Path) -> Option<usize> {
    let (number, _) = record.file_name()?.to_str()?.strip_suffix(".sgf")?.split_once('-')?;
    number.parse().ok().filter(|_| number.len() >= DIGITS)
}

/// An absolute path with no `..` in it. It need not exist.
fn plain(path: &Path) -> Result<PathBuf, FileError> {
    let mut plain = PathBuf::new();
    for part in path::absolute(path).at(path)?.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    Ok(plain)
}
