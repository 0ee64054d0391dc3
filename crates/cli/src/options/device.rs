//! `--device`

use pathozero_device::{self as device, DeviceChoice};
use pathozero_inference::PlayerFactory;

use super::BadUsage;
use crate::terminal::note;

#[derive(clap::Args)]
pub struct Device {
    /// Choose where the network runs
    #[arg(long, value_enum, default_value_t = DeviceKind::Auto)]
    device: DeviceKind,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum DeviceKind {
    /// Use a GPU if this build can find a real one, and otherwise the CPU
    Auto,
    /// Use the CPU
    Cpu,
    /// Use a GPU, and fail if there is none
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

    /// The device for these players. If none of them can use a GPU, asking for one is bad usage.
    pub fn open_for<'a>(
        &self,
        mut players: impl Iterator<Item = &'a PlayerFactory>,
    ) -> anyhow::Result<device::Device> {
        if players.any(PlayerFactory::is_batched) {
            return self.open();
        }
        if self.device == DeviceKind::Gpu {
            return Err(BadUsage(
                "only a `net` player with a budget of nodes and one thread, such as `net:nodes=100`, \
                 can use a GPU; leave out `--device gpu`"
                    .to_owned(),
            )
            .into());
        }
        Ok(device::Device::CPU.clone())
    }
}
