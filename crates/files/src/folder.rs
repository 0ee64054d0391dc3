use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::anchor::Anchor;
use crate::atomic::{DRAFT_PREFIX, remove_at_once};
use crate::{AtPath, FileError};

/// The output folder of one job, locked against other processes until this is dropped.
#[derive(Debug)]
pub struct OwnedFolder {
    path: PathBuf,
    _lock: File,
    _anchor: Anchor,
}

impl OwnedFolder {
    /// Takes a folder that is new, empty, or left by the same kind of `job`, such as `"match"`.
    pub fn claim(path: &Path, job: &str) -> Result<Self, FileError> {
        fs::create_dir_all(path).at(path)?;
        let marker = marker_path(path, job);
        let names = entries(path)?;
        if !marker.exists() && !names.is_empty() {
            let cause =
                format!("holds files that `{job}` did not write; choose a new or empty folder");
            return Err(FileError::new(path, cause));
        }
        // Windows locks no file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(&marker);
        let lock = locked(file.at(&marker)?, path)?;
        remove_drafts(path)?;
        Ok(Self { path: path.to_owned(), _lock: lock, _anchor: Anchor::at(path) })
    }

    /// Whether this kind of `job` has ever claimed the folder.
    pub fn belongs_to(path: &Path, job: &str) -> bool {
        marker_path(path, job).exists()
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Keeps other processes out of a folder that may hold nothing but results, until this is dropped.
///
/// Where a folder itself cannot be locked, as on Windows and some network drives, it does nothing.
#[derive(Debug)]
pub struct FolderLock {
    _folder: Option<File>,
    _anchor: Anchor,
}

impl FolderLock {
    /// Creates the folder if need be.
    pub fn take(path: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(path).at(path)?;
        let lock = File::open(path).ok().map(|folder| locked(folder, path)).transpose()?;
        Ok(Self { _folder: lock, _anchor: Anchor::at(path) })
    }
}

/// Removes what a killed process left half written in `folder`, if there is such a folder.
pub fn remove_drafts(folder: &Path) -> Result<(), FileError> {
    if !folder.exists() {
        return Ok(());
    }
    for draft in entries(folder)?.iter().filter(|entry| name_starts_with(entry, DRAFT_PREFIX)) {
        remove_at_once(draft)?;
    }
    Ok(())
}

/// The files at or under `path`, in the order of their names, without hidden ones.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    if !fs::metadata(path).at(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    files_under(path, &[])
}

/// `above` has the real path of each folder that led here, so that a link back to one is left out.
fn files_under(folder: &Path, above: &[PathBuf]) -> Result<Vec<PathBuf>, FileError> {
    let real = fs::canonicalize(folder).at(folder)?;
    let mut files = Vec::new();
    if above.contains(&real) {
        return Ok(files);
    }
    let above = [above, &[real]].concat();
    for entry in entries(folder)?.into_iter().filter(|entry| !name_starts_with(entry, ".")) {
        // A broken link is listed, so that it is one bad file and does not fail the folder.
        files.extend(if entry.is_dir() { files_under(&entry, &above)? } else { vec![entry] });
    }
    Ok(files)
}

/// Only another holder is an error. Many clusters' file systems have no locks, and say so in as many
/// ways; like Cargo, we go on without one there.
fn locked(file: File, folder: &Path) -> Result<File, FileError> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(FileError::new(folder, "another process is using this folder"))
        }
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

fn marker_path(folder: &Path, job: &str) -> PathBuf {
    folder.join(format!(".pathozero-{job}"))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries = fs::read_dir(folder).at(folder)?;
    let mut paths =
        entries.map(|entry| Ok(entry.at(folder)?.path())).collect::<Result<Vec<_>, _>>()?;
    paths.sort();
    Ok(paths)
}

fn name_starts_with(path: &Path, prefix: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_serves_one_process_and_one_kind_of_job() {
        let folder = tempfile::tempdir().unwrap();
        let first = OwnedFolder::claim(folder.path(), "run").unwrap();
        let busy = OwnedFolder::claim(folder.path(), "run").unwrap_err();
        assert!(busy.cause.contains("another process"));

        drop(first);
        let foreign = OwnedFolder::claim(folder.path(), "match").unwrap_err();
        assert!(foreign.cause.contains("did not write"));
        assert!(OwnedFolder::claim(folder.path(), "run").is_ok());
    }

    #[test]
    fn files_are_listed_in_order_without_hidden_ones_or_loops() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["b/c", "a", ".hidden"] {
            crate::write_atomically(&folder.path().join(name), "").unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("..", folder.path().join("b/loop")).unwrap();
        let expected = ["a", "b/c"].map(|name| folder.path().join(name));
        assert_eq!(files_in(folder.path()).unwrap(), expected);
    }
}
