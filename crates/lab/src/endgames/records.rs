//! A folder with a record of each endgame, such as `0000012-win2.sgf`, and nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError};
use pathozero_rules::{History, Position, sgf};

use super::kind::Kind;

#[derive(Debug)]
pub(super) struct Records(PathBuf);

impl Records {
    /// Takes a folder that is new or empty.
    pub fn create(folder: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(folder).at(folder)?;
        if fs::read_dir(folder).at(folder)?.next().is_some() {
            return Err(FileError::new(folder, "holds other files; choose a new or empty folder"));
        }
        Ok(Self(folder.to_owned()))
    }

    /// Keeps the first `kept` records, which must be there, and removes any that came after.
    pub fn resume(folder: &Path, kept: usize) -> Result<Self, FileError> {
        fs::create_dir_all(folder).at(folder)?;
        let (mut found, mut surplus) = (0, Vec::new());
        for path in pathozero_files::files_in(folder)? {
            match number_of(&path).filter(|_| path.parent() == Some(folder)) {
                Some(number) if number < kept => found += 1,
                Some(_) => surplus.push(path),
                None => {}
            }
        }
        if found != kept {
            let cause = format!("holds {found} of the {kept} records that were written to it");
            return Err(FileError::new(folder, cause));
        }
        surplus.iter().try_for_each(|path| fs::remove_file(path).at(path))?;
        Ok(Self(folder.to_owned()))
    }

    /// Writes in place, since a draft would be a stray file here and waiting for the disk would cost
    /// more than the proof. A record that a kill cuts short is not yet counted, so it is made again.
    pub fn write(
        &self,
        number: usize,
        kind: Kind,
        game: &History<Position>,
    ) -> Result<(), FileError> {
        let path = self.0.join(format!("{number:07}-{}.sgf", kind.name()));
        fs::write(&path, sgf::write(game).at(&path)?).at(&path)
    }
}

fn number_of(record: &Path) -> Option<usize> {
    let (number, name) = record.file_name()?.to_str()?.strip_suffix(".sgf")?.split_once('-')?;
    number.parse().ok().filter(|_| Kind::all().any(|kind| kind.name() == name))
}
