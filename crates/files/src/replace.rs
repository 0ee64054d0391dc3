//! A result that is one file replaces only an earlier result, so that a slip costs nothing.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::{AtPath, FileError, read_at_most};

/// Refuses a path that is taken, unless by a file that is empty or has `signature` near its start.
///
/// This suits results that people only read. For those that they may add to, see [`Seal`].
pub fn check_replaceable(path: &Path, signature: &str) -> Result<(), FileError> {
    const START: u64 = 4096;
    check(path, || {
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(START).read_to_end(&mut start)).at(path)?;
        Ok(String::from_utf8_lossy(&start).contains(signature))
    })
}

/// The words after which a text holds its own checksum. That proves who wrote a file, and that
/// nobody has added to it.
#[derive(Clone, Copy, Debug)]
pub struct Seal(pub &'static str);

impl Seal {
    const DIGITS: usize = 10;
    const LARGEST_FILE: usize = 256 << 20;

    /// Puts the checksum after the first occurrence of the words.
    pub fn apply(self, text: &str) -> String {
        let (Self(words), checksum) = (self, xxh3_64(text.as_bytes()) as u32);
        text.replacen(words, &format!("{words}{checksum:0width$}", width = Self::DIGITS), 1)
    }

    /// Refuses a path that is taken, unless by a file that is empty or is just as it was sealed.
    pub fn check_replaceable(self, path: &Path) -> Result<(), FileError> {
        check(path, || {
            let content = read_at_most(path, Self::LARGEST_FILE)?.unwrap_or_default();
            let text = str::from_utf8(&content).unwrap_or_default();
            Ok(self.remove(text).is_some_and(|bare| self.apply(&bare) == text))
        })
    }

    fn remove(self, text: &str) -> Option<String> {
        let (before, after) = text.split_once(self.0)?;
        Some([before, self.0, after.get(Self::DIGITS..)?].concat())
    }
}

fn check(path: &Path, is_own: impl FnOnce() -> Result<bool, FileError>) -> Result<(), FileError> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    if old.is_dir() {
        return Err(FileError::new(path, "is a folder, and the result is one file"));
    }
    if old.is_file() && (old.len() == 0 || is_own()?) {
        return Ok(());
    }
    let cause = "exists, and is not as this command wrote it; choose another name, or remove it";
    Err(FileError::new(path, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_missing_file_an_empty_one_or_an_earlier_result_may_be_replaced() {
        let (folder, seal) = (tempfile::tempdir().unwrap(), Seal("Ours "));
        let sealed = seal.apply("Ours .");
        let added_to = sealed.clone() + " Mine.";
        for (name, content) in
            [("empty", ""), ("sealed", &sealed), ("added to", &added_to), ("other", "Mine.")]
        {
            fs::write(folder.path().join(name), content).unwrap();
        }
        let paths =
            ["new", "empty", "sealed", "added to", "other", "."].map(|it| folder.path().join(it));
        let by_seal = paths.each_ref().map(|path| seal.check_replaceable(path).is_ok());
        assert_eq!(by_seal, [true, true, true, false, false, false]);
        let by_signature = paths.map(|path| check_replaceable(&path, "Ours").is_ok());
        assert_eq!(by_signature, [true, true, true, true, false, false]);
    }
}
