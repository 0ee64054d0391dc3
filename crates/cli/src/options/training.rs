//! The options that `run` and `train` share.

use std::path::PathBuf;
use std::sync::Arc;

use pathozero_inference::load_network;
use pathozero_weights::Weights;

use super::{Device, Threads};

#[derive(clap::Args)]
pub struct Training {
    /// Start from this weights file, or `net` for the bundled network. Keys that the recipe leaves out are set to suit them
    #[arg(long, value_name = "WEIGHTS")]
    init: Option<PathBuf>,
    /// Use this seed in place of the recipe's
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    pub seed: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub device: Device,
    #[command(flatten)]
    threads: Threads,
}

impl Training {
    /// Readies the threads, and loads the given weights.
    pub fn prepare(&self) -> anyhow::Result<Option<Weights>> {
        self.threads.install()?;
        Ok(self.init.as_deref().map(load_network).transpose()?.map(Arc::unwrap_or_clone))
    }
}
