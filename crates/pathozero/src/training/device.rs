//! Where a training runs.

use std::sync::{Mutex, PoisonError};

use pathozero_device::{self as device, DeviceChoice};
use pathozero_jobs::Progress;

use crate::error::OfKind;
use crate::{Error, ErrorKind};

/// Where a [`Training`](crate::Training) runs. A GPU needs the feature `gpu` or `cuda`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// A GPU if there is a real one that works, and else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// A GPU, or else an error.
    Gpu,
}

/// A process can open its GPU only once, so later trainings share it.
static OPEN_GPU: Mutex<Option<device::Device>> = Mutex::new(None);

impl Device {
    pub(super) fn open(self, progress: &dyn Progress) -> Result<device::Device, Error> {
        let mut open_gpu = OPEN_GPU.lock().unwrap_or_else(PoisonError::into_inner);
        let device = match (self, &*open_gpu) {
            (Self::Cpu, _) => device::Device::open(DeviceChoice::Cpu),
            (_, Some(gpu)) => Ok(gpu.clone()),
            (Self::Auto, None) => device::Device::open(DeviceChoice::Auto),
            (Self::Gpu, None) => device::Device::open(DeviceChoice::Gpu),
        };
        let device = device.of_kind(ErrorKind::Training)?;
        if device.is_gpu() {
            *open_gpu = Some(device.clone());
        }
        progress.note(&format!("device: {device}"));
        Ok(device)
    }
}
