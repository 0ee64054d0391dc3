//! The data set that a command reads.

use std::path::PathBuf;

use pathozero_data::dataset::Dataset;

use super::Threads;

#[derive(clap::Args)]
pub struct Shards {
    /// Read these shards, or the shards in these folders
    #[arg(required = true, value_name = "DATA")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

impl Shards {
    pub fn open(&self) -> anyhow::Result<Dataset> {
        self.threads.install()?;
        Ok(Dataset::open(&self.paths)?)
    }
}
