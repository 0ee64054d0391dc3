//! Where `run` and `train` leave their networks. `rate` reads them in builds that cannot train.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use pathozero_files::{FileError, files_in};

/// The weights to play with.
pub const BEST: &str = "best.safetensors";
/// The folder with each generation's network.
pub const NETWORKS: &str = "networks";

const PREFIX: &str = "generation-";
const SUFFIX: &str = ".safetensors";

/// What a generation's network is called.
pub fn network_name(generation: u32) -> String {
    format!("{PREFIX}{generation:04}")
}

/// Where a run keeps it.
pub fn network_path(run: &Path, generation: u32) -> PathBuf {
    run.join(NETWORKS).join(network_name(generation) + SUFFIX)
}

/// The generations whose networks a run holds, oldest first.
pub fn stored_generations(run: &Path) -> Result<Vec<u32>, FileError> {
    let generation_of = |file: PathBuf| {
        let number = file.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?;
        number.parse().ok().filter(|&generation| file == network_path(run, generation))
    };
    let folder = run.join(NETWORKS);
    let files = if folder.exists() { files_in(&folder)? } else { Vec::new() };
    let mut generations: Vec<_> = files.into_iter().filter_map(generation_of).collect();
    generations.sort_unstable();
    Ok(generations)
}

/// The newest of ascending `generations`, and then those that the highest powers of two divide.
/// They are well spread, and most of them are chosen again when the run has grown.
pub fn spread(mut generations: Vec<u32>, most: usize) -> Vec<u32> {
    let newest = generations.last().copied();
    generations.sort_by_key(|&it| Reverse((Some(it) == newest, it.trailing_zeros(), Reverse(it))));
    generations.truncate(most);
    generations
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_newest_and_round_numbers() {
        assert_eq!(spread((1..=35).collect(), 6), [35, 32, 16, 8, 24, 4]);
        assert_eq!(spread((1..=41).collect(), 6), [41, 32, 16, 8, 24, 40]);
        assert_eq!(spread(vec![0, 1], 1), [1]);
        assert_eq!(spread(vec![1, 2, 3], 9).len(), 3);
    }
}
