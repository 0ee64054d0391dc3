//! Finding the bad shards of a data set.

use std::path::Path;

use pathozero_files::FileError;
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use rayon::prelude::*;

use super::{Dataset, DatasetError, for_each_file};
use crate::read_shard;

/// The verdict on a data set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verified {
    /// How many shards are good.
    pub good_shards: u64,
    /// The samples in those.
    pub samples: u64,
    /// The first thing that is wrong with each of the others.
    pub bad_shards: Vec<FileError>,
}

/// Checks each shard's checksums, and each sample's targets against the rules.
pub fn verify<G: Game>(data: &Dataset, progress: &dyn Progress) -> Result<Verified, DatasetError> {
    let mut verified = Verified::default();
    for_each_file::<DatasetError>(&data.shards, "Verifying", progress, |shard| {
        match verified_samples::<G>(shard) {
            Ok(samples) => {
                verified.good_shards += 1;
                verified.samples += samples;
            }
            Err(error) => verified.bad_shards.push(error),
        }
        Ok(())
    })?;
    Ok(verified)
}

fn verified_samples<G: Game>(shard: &Path) -> Result<u64, FileError> {
    let samples = read_shard::<G>(shard)?;
    let flawed = samples.par_iter().enumerate().find_map_first(|(place, sample)| {
        let flaw = sample.verify().err()?;
        Some(FileError::new(shard, format!("sample {}: {flaw}", place + 1)))
    });
    flawed.map_or(Ok(samples.len() as u64), Err)
}
