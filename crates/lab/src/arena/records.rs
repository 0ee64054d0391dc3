//! A match's games as SGF files.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use pathozero_files::{AtPath, FileError, files_in, remove_drafts, write_atomically};
use pathozero_rules::sgf::Record;
use pathozero_rules::{Outcome, Position};

use super::PlayedGame;

/// The record of a game between players of these names, the Plague first.
pub(super) fn to_sgf(game: &PlayedGame<Position>, names: [&str; 2]) -> String {
    let forfeit = game.result.forfeit.as_ref();
    let winner = match game.result.outcome {
        Outcome::Win(seat) => Some(seat.into()),
        Outcome::Draw => None,
    };
    let record = Record {
        players: names.map(|name| Some(name.to_owned())),
        comment: forfeit.map(|reason| format!("Forfeit: {reason}")),
        won_by_forfeit: forfeit.and(winner),
        ..Record::new(game.history.clone())
    };
    record.to_sgf().expect("a match starts from set-ups, and keeps only legal moves")
}

/// A folder with one file for each game, and nothing else. No record in it is ever replaced.
pub(super) struct RecordFolder<'a>(&'a Path);

impl<'a> RecordFolder<'a> {
    /// Takes a folder that is new, or holds only records named as a match names them.
    pub(super) fn open(path: &'a Path) -> Result<Self, FileError> {
        fs::create_dir_all(path).at(path)?;
        let is_record = |file: &Path| {
            let name = file.strip_prefix(path).ok()?.to_str()?;
            name.strip_prefix("game-")?.strip_suffix(".sgf")?.parse::<u64>().ok()
        };
        if files_in(path)?.iter().any(|file| is_record(file).is_none()) {
            let cause = "holds files that are not a match's records; choose a new or empty folder";
            return Err(FileError::new(path, cause));
        }
        remove_drafts(path)?;
        Ok(Self(path))
    }

    /// Writes the game of this number, unless it is there already.
    pub(super) fn write(&self, game: u64, record: &str) -> Result<(), FileError> {
        let path = self.0.join(format!("game-{game:05}.sgf"));
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => write_atomically(&path, record),
            Err(error) => Err(FileError::new(path, error)),
            Ok(present) if present == record.as_bytes() => Ok(()),
            Ok(_) => Err(FileError::new(path, "holds another game; choose a new or empty folder")),
        }
    }
}
