//! Records on disk.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use pathozero_files::FileError;

use super::{Fault, MAX_FILE_BYTES, ReadError, Record, Transcript, read_as};
use crate::Rules;

/// Like [`read`](super::read), with errors that name the file. An unreadable file gives one error.
pub fn read_file(path: &Path, rules: Rules) -> Vec<Result<Record, ReadError>> {
    read_file_as(path, rules, |transcript| transcript.record)
}

/// Like [`read_file`], for games that are to be written again decision for decision.
pub fn read_transcripts(path: &Path, rules: Rules) -> Vec<Result<Transcript, ReadError>> {
    read_file_as(path, rules, |transcript| transcript)
}

fn read_file_as<T>(
    path: &Path,
    rules: Rules,
    keep: fn(Transcript) -> T,
) -> Vec<Result<T, ReadError>> {
    let games = match content(path) {
        Ok(bytes) => read_as(&bytes, rules, keep),
        Err(fault) => vec![Err(fault.into())],
    };
    let in_file = |error| ReadError { file: Some(path.to_owned()), ..error };
    games.into_iter().map(|game| game.map_err(in_file)).collect()
}

/// The first game of a file.
pub fn read_first(path: &Path, rules: Rules) -> Result<Record, ReadError> {
    read_file(path, rules).swap_remove(0)
}

fn content(path: &Path) -> Result<Vec<u8>, Fault> {
    let unreadable = |error: std::io::Error| Fault::Unreadable(error.to_string().into());
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > MAX_FILE_BYTES as u64 {
        return Err(Fault::FileTooLarge);
    }
    // A pipe has no size, so the limit also bounds what is read.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// `path` itself if it is a file, or else the files under it named like `a.sgf` or `a.SGF.3`,
/// in the order of their names. A folder with none is an error.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut files = pathozero_files::files_in(path)?;
    files.retain(|file| file == path || is_named_as_a_record(file));
    if files.is_empty() {
        return Err(FileError::new(path, "the folder holds no .sgf files"));
    }
    Ok(files)
}

fn is_named_as_a_record(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut extensions = name.split('.').skip(1).collect::<Vec<_>>();
    extensions.pop_if(|last| !last.is_empty() && last.bytes().all(|byte| byte.is_ascii_digit()));
    extensions.last().is_some_and(|last| last.eq_ignore_ascii_case("sgf"))
}
