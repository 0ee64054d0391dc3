//! The records from which games start.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use pathozero_files::{FileError, files_in};
use pathozero_rules::sgf::{self, Transcript};
use pathozero_rules::{Game, Rules};

/// A game that can go on.
#[derive(Debug)]
pub(super) struct Opening {
    /// Its path within the folder, after which its records are named.
    pub name: PathBuf,
    pub transcript: Transcript,
}

/// The unfinished games of a folder, in the order of their files' names. There is at least one.
#[derive(Debug)]
pub struct Openings(Vec<Opening>);

impl Openings {
    /// Reads every file at or under `path`, whatever its extension, as PathogenEngine does.
    /// `warn` hears of each game that is skipped as bad or finished, and of garbled text.
    pub fn read(
        path: &Path,
        rules: Rules,
        mut warn: impl FnMut(String),
    ) -> Result<Self, FileError> {
        let files = files_in(path)?;
        let mut openings = Vec::new();
        for file in &files {
            let folder = if file == path { path.parent().unwrap_or(path) } else { path };
            let name = file.strip_prefix(folder).unwrap_or(file);
            for (game, number) in sgf::read_transcripts(file, rules).zip(1..) {
                match game {
                    Ok(transcript) if transcript.record.game.current().outcome().is_none() => {
                        if let Some(garbled) = transcript.record.garbled {
                            warn(format!("warning: {}: game {number}: {garbled}", file.display()));
                        }
                        openings.push(Opening { name: numbered(name, number), transcript });
                    }
                    Ok(_) => warn(format!("skipped {}: game {number} is over", file.display())),
                    Err(error) => warn(format!("skipped {error}")),
                }
            }
        }
        match (files.is_empty(), openings.is_empty()) {
            (true, _) => {
                Err(FileError::new(path, "holds no records; `pathozero setup` makes some"))
            }
            (_, true) => Err(FileError::new(path, "holds no game that can be played on")),
            _ => Ok(Self(openings)),
        }
    }

    /// Each opening comes once before any comes again.
    pub(super) fn for_game(&self, index: u32) -> &Opening {
        &self.0[index as usize % self.0.len()]
    }
}

/// The second game of `book.sgf` is `book-2.sgf`.
fn numbered(name: &Path, game: usize) -> PathBuf {
    if game == 1 {
        return name.to_owned();
    }
    let mut numbered = OsString::from(name.file_stem().unwrap_or_default());
    numbered.push(format!("-{game}"));
    name.with_file_name(numbered).with_added_extension(name.extension().unwrap_or_default())
}
