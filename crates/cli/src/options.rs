//! Options that several commands share.

use std::fmt;
use std::num::NonZeroUsize;

/// Arguments that parse but make no sense together. The exit status is 2.
#[derive(Debug)]
pub struct BadUsage(pub String);

impl fmt::Display for BadUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for BadUsage {}

#[derive(clap::Args)]
pub struct Threads {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Sizes the thread pool on which all parallel work runs.
    pub fn install(&self) -> anyhow::Result<()> {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.threads.map_or(cores, usize::from);
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }
}

#[derive(clap::Args)]
pub struct Device {
    /// Where the network runs
    #[arg(long, value_enum, default_value_t = DeviceKind::Auto)]
    device: DeviceKind,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum DeviceKind {
    Auto,
    Cpu,
    Gpu,
}

impl Device {
    /// Refuses a device that this build cannot use, and never falls back in silence.
    pub fn check(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.device != DeviceKind::Gpu,
            "this build has no GPU support; use `--device cpu`"
        );
        Ok(())
    }
}
