//! The records of a job's games, in a folder that can hold no mark of whose they are.
//!
//! So nothing there is ever replaced or removed. A record waits in the job's state until that is
//! committed, and a kill leaves none that the job would have to take back.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{self, Component, Path, PathBuf};

use pathozero_files::{
    AtPath, FileError, FolderLock, JobFolder, files_in, remove_drafts, write_atomically_unsynced,
};
use pathozero_rules::{History, Position, derive_seed, sgf};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const DIGITS: usize = 7;

/// A locked folder of the records that a job's state counts, such as `0000012-win2.sgf`.
#[derive(Debug)]
pub(crate) struct CountedRecords {
    folder: PathBuf,
    /// The records that were there beyond the count.
    ahead: BTreeMap<usize, PathBuf>,
    _lock: FolderLock,
}

/// What a job's state says of its records.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    /// Hashes of the first and the newest, by either of which their folder is known.
    first: Option<u64>,
    newest: Option<u64>,
    /// The text of those that may not be in the folder yet, by name.
    unwritten: BTreeMap<String, String>,
}

impl CountedRecords {
    /// The way from a job's folder to its records. It is among the job's settings, and stays the
    /// same if both are moved.
    pub fn place(folder: &Path, job: &Path) -> Result<String, FileError> {
        let (to, from) = (plain(folder)?, plain(job)?);
        let shared = to.iter().zip(&from).take_while(|(one, other)| one == other).count();
        let up = from.iter().skip(shared).map(|_| "..".into());
        let down = to.iter().skip(shared).map(|name| name.to_string_lossy());
        Ok(up.chain(down).collect::<Vec<_>>().join("/"))
    }

    /// Takes a folder that is new or empty, or the one in which a job has `made` so many.
    pub fn open(folder: &Path, made: Option<usize>, ledger: &Ledger) -> Result<Self, FileError> {
        let lock = FolderLock::take(folder)?;
        if made.is_none() && fs::read_dir(folder).at(folder)?.next().is_some() {
            return Err(FileError::new(folder, "holds other files; choose a new or empty folder"));
        }
        let files = files_in(folder)?.into_iter().filter(|file| file.parent() == Some(folder));
        let mut records: BTreeMap<_, _> =
            files.filter_map(|file| Some((number_of(&file)?, file))).collect();
        let made = made.unwrap_or_default();
        let ahead = records.split_off(&made);
        let written = made.saturating_sub(ledger.unwritten.len());
        let found = records.range(..written).count();
        if found != written {
            let cause = format!("holds {found} of the {written} records that were written to it");
            return Err(FileError::new(folder, cause));
        }
        if written > 0 && !ledger.recognises(&records) {
            let cause = "holds another job's records: neither the first nor the last is as this \
                job wrote it; put its own back";
            return Err(FileError::new(folder, cause));
        }
        remove_drafts(folder)?;
        Ok(Self { folder: folder.to_owned(), ahead, _lock: lock })
    }

    /// Enters labelled games in the ledger, from the number `first` on. It enters none if a
    /// different record has the number of one.
    pub fn add<'a>(
        &self,
        ledger: &mut Ledger,
        first: usize,
        games: impl IntoIterator<Item = (&'a str, History<Position>)>,
    ) -> Result<(), FileError> {
        let mut records = Vec::new();
        for (number, (label, game)) in (first..).zip(games) {
            let name = format!("{number:0DIGITS$}-{label}.sgf");
            let text = sgf::write(&game).at(self.folder.join(&name))?;
            self.ahead.get(&number).map(|there| is_written(there, &text)).transpose()?;
            records.push((name, text));
        }
        let hash_of = |(_, text): &(String, String)| hash(text.as_bytes());
        if first == 0 {
            ledger.first = records.first().map(hash_of);
        }
        ledger.newest = records.last().map(hash_of).or(ledger.newest);
        ledger.unwritten.extend(records);
        Ok(())
    }

    /// Commits a job's `state`, and then writes the records that wait in its ledger.
    pub fn commit<S: Serialize + DeserializeOwned, T: Serialize>(
        records: Option<&Self>,
        job: &JobFolder<S>,
        state: &mut T,
        ledger: fn(&mut T) -> &mut Ledger,
    ) -> Result<(), FileError> {
        job.commit(state)?;
        let unwritten = &mut ledger(state).unwritten;
        let Some(records) = records.filter(|_| !unwritten.is_empty()) else { return Ok(()) };
        for (name, text) in &*unwritten {
            let path = records.folder.join(name);
            if !is_written(&path, text)? {
                // Waiting for the disk would cost more than making the record.
                write_atomically_unsynced(&path, text)?;
            }
        }
        unwritten.clear();
        job.commit(state)
    }
}

/// Whether a file holds this record. It is an error if it holds anything else.
fn is_written(path: &Path, record: &str) -> Result<bool, FileError> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(FileError::new(path, error)),
        Ok(there) if there == record.as_bytes() => Ok(true),
        Ok(_) => Err(FileError::new(
            path,
            "is not this job's record of that number; move it and any later ones away to go on",
        )),
    }
}

impl Ledger {
    /// One of the two is enough, since the user may have commented on the other.
    fn recognises(&self, records: &BTreeMap<usize, PathBuf>) -> bool {
        let ends =
            [(self.first, records.values().next()), (self.newest, records.values().next_back())];
        self.first.is_none()
            || ends.into_iter().any(|(expected, file)| {
                file.and_then(|file| fs::read(file).ok()).map(|record| hash(&record)) == expected
            })
    }
}

fn hash(record: &[u8]) -> u64 {
    derive_seed(&record.iter().copied().map(u64::from).collect::<Vec<_>>())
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
