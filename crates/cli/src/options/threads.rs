//! `--threads`

use std::num::NonZeroUsize;

#[derive(clap::Args)]
pub struct Threads {
    /// Use this many worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Threads {
    /// Sizes the thread pool on which all parallel work runs.
    pub fn install(&self) -> anyhow::Result<()> {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.threads.map_or(cores, usize::from);
        let started = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
        started.map_err(|cause| {
            anyhow::anyhow!("cannot start {threads} threads; lower --threads: {cause}")
        })
    }
}
