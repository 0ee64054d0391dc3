use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::{AtPath, FileError};

/// Replaces the file with `bytes`, so that a reader sees all of the old content or all of the new.
pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    write_atomically_with(path, |file| file.write_all(bytes.as_ref()))
}

/// Like [`write_atomically`], for content that is streamed. Missing parent folders are created.
pub fn write_atomically_with(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), FileError> {
    replace(path, |file| fill(file).and_then(|()| file.sync_data()))
}

/// Like [`write_atomically`], but much faster, and safe only against a kill and not a power cut.
pub fn write_atomically_unsynced(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, |file| file.write_all(bytes.as_ref()))
}

/// Like [`write_atomically`], but gives `false` and changes nothing if the name is taken.
pub fn write_if_absent(path: &Path, bytes: impl AsRef<[u8]>) -> Result<bool, FileError> {
    if path.exists() {
        return Ok(false);
    }
    let draft = draft(path, |file| file.write_all(bytes.as_ref()).and_then(|()| file.sync_data()))?;
    match draft.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(FileError::new(path, failure.error)),
    }
}

fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), FileError> {
    let draft = draft(path, fill)?;
    draft.persist(path).map(drop).map_err(|failure| FileError::new(path, failure.error))
}

/// A hidden file beside `path`, which is removed unless it is persisted.
fn draft(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<NamedTempFile, FileError> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder).at(folder)?;
    // Opened by hand, since tempfile's own files are readable by their owner alone.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |draft| File::create_new(draft))
        .at(path)?;
    fill(draft.as_file_mut()).at(path)?;
    Ok(draft)
}

/// Starts the name of a file that is still being written.
pub(crate) const DRAFT_PREFIX: &str = ".pathozero-draft";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, "old").unwrap();

        let error = write_atomically_with(&path, |file| {
            file.write_all(b"new")?;
            Err(io::Error::other("disk full"))
        })
        .unwrap_err();

        assert_eq!(error, FileError::new(&path, "disk full"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
