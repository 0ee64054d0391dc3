//! A match's state on disk: a line of JSON with its settings, and then one for each pair, in order.
//!
//! Appending a line is a match's commit, so a kill can cost no more than an unfinished last line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use pathozero_files::{
    AtPath, FileError, JobKind, ParseError, Version, open_in_place, write_atomically,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::GameResult;
use super::entrant::Identity;

/// Its name in the folder of a match.
pub(super) const JOURNAL: &str = "match.jsonl";
const VERSION: Version = Version(2);
/// A pair of the longest games takes about 15 KB.
const LONGEST_LINE: u64 = 1 << 20;

/// All that decides the games of a match.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) players: [Identity; 2],
    pub(super) seed: u64,
    /// The book's fingerprint.
    pub(super) book: Option<u64>,
}

/// The first line.
#[derive(Serialize, Deserialize)]
struct Header<T> {
    #[serde(rename = "terms")]
    settings: T,
}

/// One pair of games.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Its number, from 1.
    pub(super) pair: u64,
    pub(super) results: [GameResult; 2],
    /// The games as SGF.
    pub(super) records: [String; 2],
}

/// Read to its end with [`next_entry`](Self::next_entry), and only then appended to.
pub(super) struct Journal {
    path: PathBuf,
    file: BufReader<File>,
    lines_read: u64,
    is_outdated: bool,
}

impl Journal {
    /// Opens the journal of a match with these settings, or begins one.
    pub(super) fn open(path: &Path, settings: &Settings) -> Result<Self, FileError> {
        if !path.try_exists().at(path)? {
            let header = serde_json::to_string(&VERSION.stamp(&Header { settings })).at(path)?;
            write_atomically(path, header + "\n")?;
        }
        // Windows cannot cut back a file that is open for appending.
        let file = open_in_place(path, File::options().read(true).write(true))?;
        let mut journal = Self::of(path, file);
        let mut begun = journal.read_settings()?;
        for (was, now) in begun.players.iter_mut().zip(&settings.players) {
            if was != now && was.has_become(now) {
                (*was, journal.is_outdated) = (now.clone(), true);
            }
        }
        JobKind::new("match", VERSION.0).check_unchanged(
            path,
            &begun.named(),
            &settings.named(),
        )?;
        Ok(journal)
    }

    /// Whether there is a journal of a match from random set-ups.
    pub(super) fn has_no_book(path: &Path) -> bool {
        let settings =
            File::open(path).ok().and_then(|file| Self::of(path, file).read_settings().ok());
        settings.is_some_and(|settings| settings.book.is_none())
    }

    /// Why new games must not join its own, if one of its players has changed with a release.
    pub(super) fn outdated(&self) -> Option<FileError> {
        let cause = "has the games of another release, whose network or search was different";
        self.is_outdated.then(|| FileError::new(&self.path, cause))
    }

    /// The next pair, until there are no more.
    pub(super) fn next_entry(&mut self) -> Result<Option<Entry>, FileError> {
        let line = self.read_line()?;
        if !line.ends_with(b"\n") {
            let end = self.file.stream_position().at(&self.path)?;
            self.file.get_ref().set_len(end - line.len() as u64).at(&self.path)?;
            return Ok(None);
        }
        let entry: Entry = serde_json::from_slice(&line).map_err(|cause| self.damaged(cause))?;
        if entry.pair != self.lines_read - 1 {
            return Err(self.damaged(format!("pair {} is out of place", entry.pair)));
        }
        Ok(Some(entry))
    }

    pub(super) fn append(&mut self, entry: &Entry) -> Result<(), FileError> {
        let line = serde_json::to_string(entry).at(&self.path)? + "\n";
        self.file.seek(SeekFrom::End(0)).at(&self.path)?;
        self.file.get_mut().write_all(line.as_bytes()).at(&self.path)
    }

    fn of(path: &Path, file: File) -> Self {
        Self {
            path: path.to_owned(),
            file: BufReader::new(file),
            lines_read: 0,
            is_outdated: false,
        }
    }

    fn read_settings(&mut self) -> Result<Settings, FileError> {
        let line = self.read_line()?;
        match VERSION.parse(str::from_utf8(&line).map_err(|cause| self.damaged(cause))?) {
            Ok(Header { settings }) if line.ends_with(b"\n") => Ok(settings),
            Ok(_) => Err(self.damaged("it is cut short")),
            Err(ParseError::Json(cause)) => Err(self.damaged(cause)),
            Err(newer) => Err(FileError::new(&self.path, newer)),
        }
    }

    fn read_line(&mut self) -> Result<Vec<u8>, FileError> {
        let mut line = Vec::new();
        let read = (&mut self.file).take(LONGEST_LINE).read_until(b'\n', &mut line);
        self.lines_read += 1;
        if read.at(&self.path)? as u64 == LONGEST_LINE {
            return Err(self.damaged("it is too long"));
        }
        Ok(line)
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> FileError {
        let line = self.lines_read;
        let advice = if line == 1 { "the file" } else { "it and the lines after it" };
        FileError::new(
            &self.path,
            format!("line {line} is damaged ({cause}); delete {advice} to play those games again"),
        )
    }
}

impl Settings {
    /// With a name for each thing that may differ.
    fn named(&self) -> Value {
        let Self { players: [first, second], seed, book } = self;
        json!({ "first": first, "second": second, "seed": seed, "book": book })
    }
}
