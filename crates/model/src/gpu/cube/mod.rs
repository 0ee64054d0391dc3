//! Our own kernels, in `CubeCL`: one launch for an evaluation, and a few for a training step.

#![allow(unsafe_code, reason = "kernels are launched without bounds checks")]

mod evaluator;
mod kernels;
mod learner;
mod optimiser;
mod program;
mod targets;

use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, Weak};

use cubecl::bytes::Bytes;
use cubecl::prelude::{BufferArg, Client, CubeCount, CubeDim, CubeElement};
use cubecl::server::{Handle, ServerError};
use pathozero_rules::Encoding;

pub(super) use evaluator::CubeEvaluator;
pub(crate) use learner::{CubeLearner, TrainingBatch};

use super::{GpuError, Traffic};
use evaluator::Resident;
use kernels::Shape;

/// Kernels count in 32 bits.
const LARGEST_BUFFER: usize = 1 << 31;

/// A device, as our kernels see it.
pub(crate) struct Cube {
    client: Client,
    launches: AtomicU64,
    bytes_sent: AtomicU64,
    evaluators: AtomicU64,
    /// The networks that evaluators hold, so that all share one copy in the device's cache.
    residents: Mutex<Vec<Weak<Resident>>>,
}

/// Words of 32 bits on the device.
#[derive(Clone)]
struct Buffer {
    handle: Handle,
    len: usize,
}

/// A copy from the device that is under way.
struct Download(Pin<Box<dyn Future<Output = Result<Vec<Bytes>, ServerError>> + Send>>);

impl Cube {
    pub(super) fn new(client: Client) -> Self {
        let (launches, bytes_sent, evaluators, residents) = Default::default();
        Self { client, launches, bytes_sent, evaluators, residents }
    }

    /// Whether the kernels can hold a board and a row of outputs of this size.
    pub(super) fn holds(encoding: Encoding) -> bool {
        Shape::new(encoding, 1).fits()
    }

    pub(super) fn traffic(&self) -> Traffic {
        let [launches, bytes_sent] =
            [&self.launches, &self.bytes_sent].map(|it| it.load(Ordering::Relaxed));
        Traffic { launches, bytes_sent }
    }

    /// The most words that one buffer can have.
    fn room(&self) -> usize {
        (self.client.properties().memory.max_page_size as usize).min(LARGEST_BUFFER) / 4
    }

    fn bytes(&self, len: usize) -> Result<usize, GpuError> {
        if len <= self.room() {
            return Ok(4 * len);
        }
        let [wanted, most] = [len, self.room()].map(|words| words >> 18);
        Err(GpuError::new(format!(
            "this needs a buffer of {wanted} MiB, and its largest is {most} MiB"
        )))
    }

    fn empty(&self, len: usize) -> Result<Buffer, GpuError> {
        Ok(Buffer { handle: self.client.empty(self.bytes(len)?), len })
    }

    fn upload<Word: CubeElement>(&self, words: Vec<Word>) -> Result<Buffer, GpuError> {
        let len = words.len();
        self.bytes_sent.fetch_add(self.bytes(len)? as u64, Ordering::Relaxed);
        Ok(Buffer { handle: self.client.create(Bytes::from_elems(words)), len })
    }

    fn download(&self, buffer: &Buffer) -> Download {
        let (client, handle) = (self.client.clone(), buffer.handle.clone());
        let mut reading = Box::pin(async move { client.read_async(vec![handle]).await });
        // The first poll queues the copy, right behind the work that it waits for.
        match reading.as_mut().poll(&mut std::task::Context::from_waker(std::task::Waker::noop())) {
            std::task::Poll::Ready(read) => Download(Box::pin(std::future::ready(read))),
            std::task::Poll::Pending => Download(reading),
        }
    }

    /// Every launch goes through here, to be counted.
    fn launch(
        &self,
        [x, y]: [usize; 2],
        units: usize,
        kernel: impl FnOnce(&Client, CubeCount, CubeDim),
    ) {
        self.launches.fetch_add(1, Ordering::Relaxed);
        kernel(
            &self.client,
            CubeCount::Static(x as u32, y as u32, 1),
            CubeDim::new_1d(units as u32),
        );
    }
}

impl Buffer {
    fn arg(&self) -> BufferArg {
        // SAFETY: the handle was made for `len` words, and every kernel's elements are words.
        unsafe { BufferArg::from_raw_parts(self.handle.clone(), self.len) }
    }
}

impl Download {
    fn wait(self) -> Result<Bytes, GpuError> {
        Ok(cubecl::future::block_on(self.0).map_err(|error| root_cause(&error))?.remove(0))
    }

    fn numbers(self) -> Result<Vec<f32>, GpuError> {
        Ok(f32::from_bytes(&self.wait()?).to_vec())
    }
}

/// A failed read tells of all the work that it waited for, and ends in backtraces.
fn root_cause(error: &ServerError) -> GpuError {
    match error {
        ServerError::Several { errors, .. } if let Some(first) = errors.first() => {
            root_cause(first)
        }
        ServerError::Unwritten { root, .. } => root_cause(root),
        ServerError::Io(cause) => {
            GpuError::new(cause.to_string().lines().next().unwrap_or_default())
        }
        _ => GpuError::new(error),
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error;

    use cubecl::server::IoError;

    use super::*;
    use crate::StepError;

    #[test]
    #[allow(clippy::default_trait_access, reason = "a backtrace's type is in a crate of its own")]
    fn memory_that_runs_out_is_named_once_in_one_line() {
        let root = IoError::OutOfMemory { size: 4096, backtrace: Default::default() };
        let (root, (failure, claimed, chain, backtrace)) =
            (Box::new(root.into()), Default::default());
        let errors = vec![ServerError::Unwritten { failure, claimed, chain, root, backtrace }];
        let error = root_cause(&ServerError::Several { errors, backtrace: Default::default() });
        assert_eq!(error.to_string(), "the GPU failed: out of device memory allocating 4096 bytes");
        assert!(StepError::from(error).source().is_none());
    }
}
