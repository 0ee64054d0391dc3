//! Pathogen's SGF records as shards.

use std::path::{Path, PathBuf};

use pathozero_jobs::Progress;
use pathozero_rules::sgf::{self, Fault, ReadError};
use pathozero_rules::{Position, Rules};
use rustc_hash::FxHashSet;

use super::output::Output;
use super::{DatasetError, for_each_file, stop_if_asked};
use crate::{ShardWriter, samples_of_game};

/// How records become samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Import {
    /// The rules by which they are replayed.
    pub rules: Rules,
    /// Whether the set-up choices are samples too, and not only the turns.
    pub with_setup: bool,
}

/// What became of the records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    /// The games that were written.
    pub games: u64,
    /// Their samples.
    pub samples: u64,
    /// Games that were skipped because the board shows no result.
    pub unfinished: u64,
    /// Games that were skipped because they had come before.
    pub duplicates: u64,
    /// Games, or whole files, that cannot be replayed.
    pub bad: Vec<ReadError>,
}

impl Import {
    /// Writes the finished games at or under `paths` to `out`. The targets are the moves played and
    /// the results.
    pub fn run(
        self,
        paths: &[PathBuf],
        out: &Path,
        progress: &dyn Progress,
    ) -> Result<Imported, DatasetError> {
        let files = paths.iter().map(|path| sgf::files_in(path)).collect::<Result<Vec<_>, _>>()?;
        let output = Output::claim(out)?;
        let mut writer = ShardWriter::<Position>::new(output.draft())?;
        let mut imported = Imported::default();
        let mut seen = FxHashSet::default();
        for_each_file::<DatasetError>(&files.concat(), "Importing", progress, |file| {
            for record in sgf::read_file(file, self.rules) {
                stop_if_asked(progress)?;
                let mut samples = match record {
                    Ok(record) => samples_of_game(&record.game, &[], 1.0),
                    Err(ReadError { fault: Fault::NoTerrain, .. }) => Vec::new(),
                    Err(error) => {
                        imported.bad.push(error);
                        continue;
                    }
                };
                samples.retain(|sample| self.with_setup || sample.position.setup_step().is_none());
                match samples.first() {
                    None => imported.unfinished += 1,
                    Some(first) if !seen.insert(first.game) => imported.duplicates += 1,
                    Some(_) => {
                        imported.games += 1;
                        imported.samples += samples.len() as u64;
                        writer.push_game(samples)?;
                    }
                }
            }
            Ok(())
        })?;
        writer.finish()?;
        output.publish()?;
        Ok(imported)
    }
}
