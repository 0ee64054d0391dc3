use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{AtPath, FileError, check_in_place};

/// How often to try again to replace a file that is held open, and the pause before each try.
const TRIES: u32 = 200;
const PAUSE: Duration = Duration::from_millis(50);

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

/// Removes a file or a folder, if it is there, and never its namesake in a folder that has taken
/// the place of the job's.
pub fn remove(path: &Path) -> Result<(), FileError> {
    check_in_place(path)?;
    if !path.exists() {
        return Ok(());
    }
    let bin = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(folder_of(path));
    match bin {
        Ok(bin) => {
            check_in_place(path)?;
            fs::rename(path, bin.path().join("removed")).at(path)
        }
        // A full disk must not stop us from making room.
        Err(_) => check_in_place(path).and_then(|()| remove_at_once(path)),
    }
}

pub(crate) fn remove_at_once(path: &Path) -> Result<(), FileError> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.at(path)
}

fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), FileError> {
    let mut draft = draft(path, fill)?.into_temp_path();
    // On Windows this replaces a file that another Rust program has open, and `persist` does not.
    let mut renamed = fs::rename(&draft, path);
    for _ in 0..TRIES {
        if !renamed.as_ref().is_err_and(is_held_open) {
            break;
        }
        thread::sleep(PAUSE);
        renamed = fs::rename(&draft, path);
    }
    draft.disable_cleanup(renamed.is_ok());
    renamed.at(path)
}

/// On Windows, most other readers, such as Python or a virus scanner, keep a file from being
/// replaced for as long as they have it open.
fn is_held_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// A hidden file beside `path`, which is removed unless it is persisted.
fn draft(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<NamedTempFile, FileError> {
    check_in_place(path)?;
    let folder = folder_of(path);
    fs::create_dir_all(folder).at(folder)?;
    // Opened by hand, since tempfile's own files are readable by their owner alone.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |draft| File::create_new(draft))
        .at(path)?;
    // The folder may have been moved since. From here on, that takes the draft away from its path.
    check_in_place(path)?;
    fill(draft.as_file_mut()).at(path)?;
    Ok(draft)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Starts the name of a file that is still being written.
pub(crate) const DRAFT_PREFIX: &str = ".pathozero-draft";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_though_a_reader_has_it_open_for_a_while() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_atomically(&path, "old").unwrap();
        let mut options = File::options();
        // As Python opens a file: others may read and write it, but not replace it.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0b11);
        let file = options.read(true).open(&path).unwrap();
        let reader = thread::spawn(move || {
            thread::sleep(4 * PAUSE);
            io::read_to_string(file).unwrap()
        });

        write_atomically(&path, "new").unwrap();

        assert_eq!(reader.join().unwrap(), "old");
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }

    #[cfg(unix)]
    #[test]
    fn nothing_is_changed_in_a_folder_that_took_the_place_of_the_job_s() {
        let parent = tempfile::tempdir().unwrap();
        let (folder, moved) = (parent.path().join("out"), parent.path().join("moved"));
        let (_job, path) = (crate::OwnedFolder::claim(&folder, "run").unwrap(), folder.join("a"));
        write_atomically(&path, "ours").unwrap();
        remove(&path).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

        let swap_folders = |_: &mut File| {
            fs::rename(&folder, &moved)?;
            fs::create_dir(&folder)?;
            fs::write(&path, "theirs")
        };
        assert!(write_atomically_with(&path, swap_folders).is_err());
        assert!(remove(&path).is_err());
        assert!(crate::open_in_place(&path, File::options().append(true)).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
    }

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
