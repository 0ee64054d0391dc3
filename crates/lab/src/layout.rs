//! Where `run` and `train` leave their networks. `rate` reads them in builds that cannot train.

use std::path::{Path, PathBuf};

/// The weights to play with.
pub(crate) const BEST: &str = "best.safetensors";
/// The folder with each generation's network.
pub(crate) const NETWORKS: &str = "networks";

const PREFIX: &str = "generation-";
const SUFFIX: &str = ".safetensors";

pub(crate) fn network_name(generation: u32) -> String {
    format!("{PREFIX}{generation:04}")
}

pub(crate) fn network_path(run: &Path, generation: u32) -> PathBuf {
    run.join(NETWORKS).join(network_name(generation) + SUFFIX)
}

/// The inverse of [`network_path`].
pub(crate) fn generation_of(network: &Path) -> Option<u32> {
    network.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?.parse().ok()
}
