//! Training and evaluation on a GPU: by our own kernels, or else by Burn's operations.

#[cfg(feature = "cube")]
mod adapter;
#[cfg(any(feature = "gpu", test))]
mod assignment;
#[cfg(feature = "cube")]
mod cube;
mod evaluator;
mod stock;
mod training;

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use burn::tensor::{Device, StreamId, Tensor};
use pathozero_inference::{Backend, BatchEvaluator, DeviceError, GPU_BATCH_SIZE};

use evaluator::GpuEvaluator;

/// A device that is open, and has been seen to compute. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    device: Device,
    description: String,
    is_software: bool,
    batch_size: usize,
    #[cfg(feature = "cube")]
    cube: Option<std::sync::Arc<cube::Cube>>,
}

/// What our own kernels have asked of a device since it was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// The kernels that were launched.
    pub launches: u64,
    /// The bytes that were copied to it.
    pub bytes_sent: u64,
}

/// Why there is no GPU to use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoGpu {
    /// The named interface has no driver, or its driver has no device.
    #[error("no {0} device was found")]
    NotFound(&'static str),
    /// There is a device, but nothing to compile its kernels with.
    #[error("the CUDA toolkit was not found in a usual place, and `CUDA_PATH` names no other")]
    NoToolkit,
    /// All that there is runs on the CPU, more slowly than our own kernels do.
    #[error("the only graphics adapter is a software one")]
    OnlySoftware,
    /// A variable of the environment, which has this value, gives this process none that can be told apart.
    #[error("{0} is `{1}`, which is not the number of a GPU that Vulkan sees")]
    NotAssigned(&'static str, String),
    /// There is one, but it does not work.
    #[error(transparent)]
    Broken(#[from] GpuError),
}

/// The device refused its work or was lost. Running out of memory is the usual cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the GPU failed: {0}")]
pub struct GpuError(String);

impl Gpu {
    /// Burn's CPU back end in the place of a GPU, for tests.
    pub fn emulated() -> Self {
        Self::stock(Device::flex(), "an emulated GPU".to_owned())
    }

    /// The same device, with another size of batch for evaluations.
    pub fn with_batch_size(&self, batch_size: usize) -> Self {
        Self { batch_size, ..self.clone() }
    }

    /// Whether it only runs on the CPU.
    pub const fn is_software(&self) -> bool {
        self.is_software
    }

    /// The work so far, unless our kernels cannot run here.
    pub fn traffic(&self) -> Option<Traffic> {
        cfg_select! {
            feature = "cube" => { self.cube.as_ref().map(|cube| cube.traffic()) }
            _ => { None }
        }
    }

    #[cfg(all(test, feature = "gpu"))]
    pub(crate) fn without_our_kernels(&self) -> Self {
        Self { cube: None, ..self.clone() }
    }

    fn stock(device: Device, description: String) -> Self {
        Self {
            device,
            description,
            is_software: true,
            batch_size: GPU_BATCH_SIZE,
            #[cfg(feature = "cube")]
            cube: None,
        }
    }

    /// Our kernels, if they can hold a game of this encoding.
    #[cfg(feature = "cube")]
    fn kernels_for(&self, encoding: pathozero_rules::Encoding) -> Option<&cube::Cube> {
        self.cube.as_deref().filter(|_| cube::Cube::holds(encoding))
    }
}

impl Backend for Gpu {
    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn evaluator(&self) -> Box<dyn BatchEvaluator + '_> {
        Box::new(GpuEvaluator::new(self))
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl From<GpuError> for DeviceError {
    fn from(error: GpuError) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.description)
    }
}

impl GpuError {
    fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string().trim_end().to_owned())
    }

    fn of_panic(payload: &dyn Any) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        Self::new(formatted.or(payload.downcast_ref().copied()).unwrap_or("its driver gave up"))
    }
}

/// Queues work on a stream of the device. Burn would give each thread one, with a pool of memory
/// that it never frees.
fn on_stream<T, E: From<GpuError>>(
    stream: u64,
    job: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    without_panic(|| StreamId { value: stream }.executes(job))?
}

/// Burn reports most failures of a device by panicking.
fn without_panic<T>(job: impl FnOnce() -> T) -> Result<T, GpuError> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|payload| GpuError::of_panic(&*payload))
}

/// Waits for a tensor, and copies it from the device.
fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, GpuError> {
    tensor.try_into_vec_as().map_err(GpuError::new)
}
