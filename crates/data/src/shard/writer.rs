use std::fs;
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, files_in};
use pathozero_rules::Game;

use super::{EXTENSION, is_shard, write_shard};
use crate::Sample;

const DEFAULT_SHARD_SAMPLES: usize = 16_384;

/// Fills a folder with numbered shards of about one size, none of which ends within a game.
#[derive(Debug)]
#[must_use = "the last shard is written by `finish`"]
pub struct ShardWriter<G: Game> {
    folder: PathBuf,
    shard_samples: usize,
    next_number: u64,
    pending: Vec<Sample<G>>,
    written: Vec<PathBuf>,
}

impl<G: Game> ShardWriter<G> {
    /// Creates the folder if need be. The numbers follow those of the shards that it already holds.
    pub fn new(folder: &Path) -> Result<Self, FileError> {
        fs::create_dir_all(folder).at(folder)?;
        let last = files_in(folder)?.iter().filter_map(|file| number_of(file)).max();
        Ok(Self {
            folder: folder.to_owned(),
            shard_samples: DEFAULT_SHARD_SAMPLES,
            next_number: last.map_or(0, |last| u64::from(last) + 1),
            pending: Vec::new(),
            written: Vec::new(),
        })
    }

    /// Ends a shard with the game that brings it to this many samples. The default is 16,384.
    pub fn with_shard_samples(self, shard_samples: usize) -> Self {
        Self { shard_samples, ..self }
    }

    /// Adds all the samples of one game.
    pub fn push_game(
        &mut self,
        samples: impl IntoIterator<Item = Sample<G>>,
    ) -> Result<(), FileError> {
        self.pending.extend(samples);
        if self.pending.len() >= self.shard_samples { self.flush() } else { Ok(()) }
    }

    /// Writes what is left, and lists the shards that this writer made.
    pub fn finish(mut self) -> Result<Vec<PathBuf>, FileError> {
        self.flush()?;
        Ok(self.written)
    }

    fn flush(&mut self) -> Result<(), FileError> {
        if !self.pending.is_empty() {
            let path = numbered_shard(&self.folder, self.next_number);
            write_shard(&path, &self.pending)?;
            self.written.push(path);
            self.next_number += 1;
            self.pending.clear();
        }
        Ok(())
    }
}

/// Where a folder of numbered shards keeps one.
pub fn numbered_shard(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{number:06}.{EXTENSION}"))
}

fn number_of(file: &Path) -> Option<u32> {
    file.file_stem().filter(|_| is_shard(file))?.to_str()?.parse().ok()
}
