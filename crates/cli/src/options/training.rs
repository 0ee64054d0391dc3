//! The options that `run` and `train` share.

use std::path::PathBuf;
use std::sync::Arc;

use pathozero_inference::load_network;
use pathozero_weights::Weights;

use super::{Device, Threads};

#[derive(clap::Args)]
pub struct Training {
    /// Start from this weights file, or `net` for the bundled network, and take their size in place of the recipe's
    #[arg(long, value_name = "WEIGHTS")]
    init: Option<PathBuf>,
    /// Use this seed in place of the recipe's
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub device: Device,
    #[command(flatten)]
    threads: Threads,
}

impl Training {
    /// Readies the threads, overrides the recipe's seed if asked to, and loads the given weights.
    pub fn prepare(&self, seed: &mut u64) -> anyhow::Result<Option<Weights>> {
        self.threads.install()?;
        let init = self.init.as_deref().map(load_network).transpose()?.map(Arc::unwrap_or_clone);
        *seed = self.seed.unwrap_or(*seed);
        Ok(init)
    }
}
