//! Options that several commands share.

use std::fmt;
use std::num::NonZeroUsize;

use pathozero_lab::device::{self, DeviceChoice};

use crate::terminal::note;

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
    pub threads: Option<u16>,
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
    /// A GPU if this build has a real one to use, and else the CPU
    Auto,
    /// The CPU
    Cpu,
    /// A GPU, or else an error
    Gpu,
}

impl Device {
    /// Opens the device, and says which it is.
    pub fn open(&self) -> anyhow::Result<device::Device> {
        let device = device::Device::open(match self.device {
            DeviceKind::Auto => DeviceChoice::Auto,
            DeviceKind::Cpu => DeviceChoice::Cpu,
            DeviceKind::Gpu => DeviceChoice::Gpu,
        })?;
        note(format_args!("device: {device}"));
        Ok(device)
    }

    /// For work that cannot use a GPU, for the reason given. Asking for one is bad usage.
    pub fn cpu_only(&self, reason: &str) -> anyhow::Result<device::Device> {
        if self.device == DeviceKind::Gpu {
            return Err(BadUsage(format!("{reason}; leave out `--device gpu`")).into());
        }
        Self { device: DeviceKind::Cpu }.open()
    }
}
