use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use pathozero_files::{FileError, FolderLock, files_in, remove_drafts, write_atomically};

/// Records that are never replaced, such as `game-00012.sgf`. Someone may have played on in one.
#[derive(Debug)]
pub struct KeptRecords<'a> {
    folder: &'a Path,
    kind: &'static str,
    _lock: FolderLock,
}

impl<'a> KeptRecords<'a> {
    /// Takes a folder that is new, or holds only records whose names start with `kind`.
    pub fn open(folder: &'a Path, kind: &'static str) -> Result<Self, FileError> {
        let lock = FolderLock::take(folder)?;
        let is_record = |file: &Path| {
            let name = file.strip_prefix(folder).ok()?.to_str()?;
            let number = name.strip_prefix(kind)?.strip_suffix(".sgf")?;
            number.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit()).then_some(())
        };
        if files_in(folder)?.iter().any(|file| is_record(file).is_none()) {
            let cause = "holds files other than numbered records; choose a new or empty folder";
            return Err(FileError::new(folder, cause));
        }
        remove_drafts(folder)?;
        Ok(Self { folder, kind, _lock: lock })
    }

    /// Writes the record of this number, unless it is there already.
    pub fn write(&self, number: &str, record: &str) -> Result<(), FileError> {
        let path = self.folder.join(format!("{}-{number}.sgf", self.kind));
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => write_atomically(&path, record),
            Err(error) => Err(FileError::new(path, error)),
            Ok(present) if present == record.as_bytes() => Ok(()),
            Ok(_) => Err(FileError::new(path, "holds another game; choose a new or empty folder")),
        }
    }
}
