//! `--device`

use pathozero_device::{self as device, DeviceChoice};

use super::BadUsage;
use crate::terminal::note;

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
