//! Records on disk.

use std::path::{Path, PathBuf};

use pathozero_files::{FileError, read_at_most};

use super::{Fault, Games, MAX_FILE_BYTES, ReadError, Record};
use crate::Rules;

/// Replays a file's games one at a time. Errors name the file, and an unreadable file gives one.
pub fn read_file(
    path: &Path,
    rules: Rules,
) -> impl Iterator<Item = Result<Record, ReadError>> + use<> {
    read_transcripts(path, rules).map(|game| Ok(game?.record))
}

/// Like [`read_file`], for games that are to be written again decision for decision.
pub fn read_transcripts(path: &Path, rules: Rules) -> Games<'static> {
    Games::new(content(path).map(Into::into), rules, Some(path))
}

/// The first game of a file.
pub fn read_first(path: &Path, rules: Rules) -> Result<Record, ReadError> {
    read_file(path, rules).next().unwrap_or_else(|| Err(Fault::NoGame.into()))
}

fn content(path: &Path) -> Result<Vec<u8>, Fault> {
    match read_at_most(path, MAX_FILE_BYTES) {
        Ok(content) => content.ok_or(Fault::FileTooLarge),
        Err(error) => Err(Fault::Unreadable(error.cause.into())),
    }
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
