//! Finding and reading certificate files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use pathozero_files::{FileError, files_in, read_at_most};
use pathozero_rules::certificate::Certificate;

const MOST_BYTES: usize = 1 << 31;

/// `path` itself if it is a certificate file, or else those under it that are named as such.
pub fn certificates_in(path: &Path) -> Vec<PathBuf> {
    let is_named_as_one =
        |file: &Path| file.extension().is_some_and(|it| it == Certificate::EXTENSION);
    let mut files = files_in(path).unwrap_or_default();
    files.retain(|file| is_named_as_one(file) || file == path && begins_as_one(file));
    files
}

/// The text of one.
pub fn read_certificates(path: &Path) -> Result<String, FileError> {
    let bytes = read_at_most(path, MOST_BYTES)?
        .ok_or_else(|| FileError::new(path, "is over the limit of 2 GiB"))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if text.trim().is_empty() {
        return Err(FileError::new(path, "holds no certificate"));
    }
    Ok(text.into_owned())
}

/// A pipe can be read only once, so it is left to be a record.
fn begins_as_one(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(200).read_to_end(&mut start)).is_ok()
        && encoding_rs::UTF_8.decode(&start).0.contains(Certificate::SIGNATURE)
}
