//! The data crate, as its users see it.

mod examples;
mod mixing;
mod npz;
mod shards;
mod sizes;
mod validation;

use std::path::{Path, PathBuf};

use pathozero_data::{Heads, Sample, Schedule, ShardWriter, Source, Split, samples_of_game};
use pathozero_rules::Game;
use pathozero_rules::toys::random_game;

const SPLIT: Split = Split { validation_share: 0.25 };

/// The samples of one random game for each seed.
fn random_games<G: Game>(seeds: std::ops::Range<u64>) -> Vec<Vec<Sample<G>>> {
    seeds.map(|seed| samples_of_game(&random_game(seed), &[], 1.0)).collect()
}

/// Writes the games as shards of about 50 samples.
fn write_games<G: Game>(folder: &Path, games: &[Vec<Sample<G>>]) -> Vec<PathBuf> {
    let mut writer = ShardWriter::new(folder).unwrap().with_shard_samples(50);
    for game in games {
        writer.push_game(game.clone()).unwrap();
    }
    writer.finish().unwrap()
}

fn source(name: &str, shards: &[PathBuf], weight: f64) -> Source {
    Source {
        name: name.to_owned(),
        shards: shards.to_vec(),
        weight: Schedule::Constant(weight),
        heads: Heads::BOTH,
        whole: false,
    }
}
