//! Training and evaluation on a GPU, with Burn's own operations.
//!
//! Only `adapter` knows which back end there is, so the rest is built and tested without one.

#[cfg(any(feature = "gpu", feature = "cuda"))]
mod adapter;
mod batch;
mod evaluator;
mod learner;
mod loss;
mod tiles;

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use burn::tensor::{Device, StreamId, Tensor};

pub(crate) use batch::{Batch, prefetched};
pub use evaluator::GpuEvaluator;
pub(crate) use learner::GpuLearner;

/// A device that is open, and has been seen to compute. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: Device,
    description: String,
}

/// Why there is no GPU to use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoGpu {
    /// The named interface has no driver, or its driver has no device.
    #[error("no {0} device was found")]
    NotFound(&'static str),
    /// All that there is runs on the CPU, more slowly than our own kernels do.
    #[error("the only graphics adapter is a software one")]
    OnlySoftware,
    /// There is one, but it does not work.
    #[error(transparent)]
    Broken(#[from] GpuError),
}

/// The device refused its work or was lost. Running out of memory is the usual cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the GPU failed: {0}")]
pub struct GpuError(String);

impl Gpu {
    /// Runs the GPU's code on Burn's CPU back end, for tests.
    pub fn emulated() -> Self {
        Self { device: Device::flex(), description: "an emulated GPU".to_owned() }
    }

    /// Queues work on the device.
    ///
    /// Burn would give each thread a stream with a memory pool of its own, which it never frees.
    fn work<T, E: From<GpuError>>(
        &self,
        job: impl FnOnce(&Device) -> Result<T, E>,
    ) -> Result<T, E> {
        without_panic(|| StreamId { value: 0 }.executes(|| job(&self.device)))?
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.description.fmt(formatter)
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

/// Burn reports most failures of a device by panicking.
fn without_panic<T>(job: impl FnOnce() -> T) -> Result<T, GpuError> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|payload| GpuError::of_panic(&*payload))
}

/// Waits for a tensor, and copies it from the device.
fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, GpuError> {
    tensor.try_into_vec_as().map_err(GpuError::new)
}
