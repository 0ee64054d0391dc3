//! `pathozero task`

use std::path::PathBuf;
use std::time::Duration;

use pathozero_selfplay::endgames::hasty_player;
use pathozero_training::run::Task;

use crate::options::{Device, Threads, values};
use crate::terminal::{Bar, print};

#[derive(clap::Args)]
pub struct Args {
    /// Read the recipe, the seed and the network from this run's folder
    #[arg(value_name = "DIR")]
    run: PathBuf,
    /// Make a shard of this generation, which must be the run's next or within its lag of that
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    generation: u32,
    /// Make the shard of this number. The numbers start at 0, and shards of games come before those of endgames
    #[arg(long, value_name = "N")]
    index: usize,
    /// Wait this long for the generation to begin, or for the run's files to show on this machine
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = values::wait)]
    wait: Duration,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { generation, index, wait, .. } = self;
        self.threads.install()?;
        let device = &self.device.open()?;
        let bar = Bar::new()?;
        let shard =
            Task { run: &self.run, generation, index, wait, device }.run(&hasty_player, &bar)?;
        bar.finish()?;
        Ok(print(shard.display())?)
    }
}
