//! Where networks run. Without a GPU feature, and so without Burn, that is always the CPU.

use std::fmt;

use pathozero_inference::{Backend, Cpu, DeviceError};
#[cfg(feature = "train")]
use pathozero_model::Gpu;

/// The device that a user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceChoice {
    /// A GPU if there is a real one that works, and else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// A GPU, even if it is a software adapter.
    Gpu,
}

/// The CPU, or a GPU that is open. It displays as a line for the user.
#[derive(Clone, Debug, Default)]
pub struct Device {
    #[cfg(feature = "train")]
    gpu: Option<Gpu>,
    /// Why [`DeviceChoice::Auto`] came to the CPU, in a build that could have used a GPU.
    excuse: Option<String>,
}

impl Device {
    /// The CPU.
    pub const CPU: &'static Self = &Self {
        #[cfg(feature = "train")]
        gpu: None,
        excuse: None,
    };

    /// Finds the device. A process can open a GPU only once.
    #[cfg(any(feature = "gpu", feature = "cuda"))]
    pub fn open(choice: DeviceChoice) -> Result<Self, DeviceError> {
        if choice == DeviceChoice::Cpu {
            return Ok(Self::default());
        }
        let insists = choice == DeviceChoice::Gpu;
        match Gpu::open(insists) {
            Ok(gpu) => Ok(gpu.into()),
            Err(cause) if insists => Err(DeviceError(format!(
                "{cause}; install or update the GPU's driver (see docs/gpu.md), or use `--device cpu`"
            ))),
            Err(cause) => Ok(Self { gpu: None, excuse: Some(cause.to_string()) }),
        }
    }

    /// Finds the device, which in this build can only be the CPU.
    #[cfg(not(any(feature = "gpu", feature = "cuda")))]
    pub fn open(choice: DeviceChoice) -> Result<Self, DeviceError> {
        if choice != DeviceChoice::Gpu {
            return Ok(Self::default());
        }
        Err(DeviceError(
            "this build has no GPU support; install it again with `--features gpu` (Vulkan, Metal) or `--features cuda`, or use `--device cpu`".to_owned(),
        ))
    }

    /// The GPU, unless this is the CPU.
    #[cfg(feature = "train")]
    pub const fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    /// Whether it is a GPU.
    pub const fn is_gpu(&self) -> bool {
        cfg_select! {
            feature = "train" => { self.gpu.is_some() }
            _ => { false }
        }
    }

    /// What evaluates networks on it.
    pub fn backend(&self) -> &dyn Backend {
        #[cfg(feature = "train")]
        if let Some(gpu) = &self.gpu {
            return gpu;
        }
        &Cpu
    }
}

#[cfg(feature = "train")]
impl From<Gpu> for Device {
    fn from(gpu: Gpu) -> Self {
        Self { gpu: Some(gpu), excuse: None }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "train")]
        if let Some(gpu) = &self.gpu {
            return gpu.fmt(formatter);
        }
        match &self.excuse {
            Some(excuse) => write!(formatter, "CPU, since {excuse}"),
            None => write!(formatter, "CPU"),
        }
    }
}
