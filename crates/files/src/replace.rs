use std::fs;
use std::path::Path;

use crate::FileError;

/// Refuses a name for a result if something else of the user's has it, so that a slip costs nothing.
///
/// A file may be replaced if it is empty, or if it has one of the result's `extensions`.
pub fn check_replaceable(path: &Path, extensions: &[&str]) -> Result<(), FileError> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    if old.is_dir() {
        return Err(FileError::new(path, "is a folder, and the result is one file"));
    }
    let extension = path.extension().unwrap_or_default();
    let is_same_kind = extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted));
    if old.is_file() && (is_same_kind || old.len() == 0) {
        return Ok(());
    }
    let names = extensions.join("` or `*.");
    Err(FileError::new(path, format!("exists, and is not named `*.{names}`; choose another name")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_missing_file_an_empty_one_or_one_of_the_same_kind_may_be_replaced() {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in [("empty.txt", ""), ("old.SGF", "(;)"), ("notes.txt", "mine")] {
            fs::write(folder.path().join(name), content).unwrap();
        }
        fs::create_dir(folder.path().join("folder.sgf")).unwrap();
        let allowed = ["new.txt", "empty.txt", "old.SGF", "notes.txt", "folder.sgf"]
            .map(|name| check_replaceable(&folder.path().join(name), &["sgf"]).is_ok());
        assert_eq!(allowed, [true, true, true, false, false]);
    }
}
