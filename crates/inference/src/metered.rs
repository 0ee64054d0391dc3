//! Keeping count of what a backend does.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use pathozero_weights::Outputs;

use crate::{Backend, Batch, BatchEvaluator, DeviceError, SharedRow};

/// Another backend, with a count of its work.
pub struct Metered<'a> {
    backend: &'a dyn Backend,
    leaves: AtomicU64,
    cache_hits: AtomicU64,
    batches: AtomicU64,
    nanos: AtomicU64,
}

/// The work that a backend has done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// The positions that it judged.
    pub leaves: u64,
    /// The leaves that it was spared, since an earlier search had had them judged.
    pub cache_hits: u64,
    /// The batches that the positions came in.
    pub batches: u64,
    /// The mean batch, as a share of the size that it likes, if there was any.
    pub batch_fill: Option<f64>,
    /// The time that submitting them took, summed over the threads. The CPU does its work then.
    pub time: Duration,
}

impl<'a> Metered<'a> {
    /// Counts from zero.
    pub fn new(backend: &'a dyn Backend) -> Self {
        Self { backend, leaves: 0.into(), cache_hits: 0.into(), batches: 0.into(), nanos: 0.into() }
    }

    /// The work since this was last asked.
    pub fn take(&self) -> Usage {
        let [leaves, cache_hits, batches, nanos] =
            [&self.leaves, &self.cache_hits, &self.batches, &self.nanos]
                .map(|count| count.swap(0, Ordering::Relaxed));
        let room = batches * self.batch_size() as u64;
        let batch_fill = (room > 0).then(|| (leaves as f64 / room as f64).min(1.0));
        Usage { leaves, cache_hits, batches, batch_fill, time: Duration::from_nanos(nanos) }
    }
}

impl Backend for Metered<'_> {
    fn batch_size(&self) -> usize {
        self.backend.batch_size()
    }

    fn evaluator(&self) -> Box<dyn BatchEvaluator + '_> {
        Box::new(Counting { evaluator: self.backend.evaluator(), meter: self })
    }
}

struct Counting<'a> {
    evaluator: Box<dyn BatchEvaluator + 'a>,
    meter: &'a Metered<'a>,
}

impl BatchEvaluator for Counting<'_> {
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError> {
        let started = Instant::now();
        self.evaluator.submit(batch)?;
        self.meter.nanos.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        self.meter.leaves.fetch_add(batch.positions().len() as u64, Ordering::Relaxed);
        self.meter.cache_hits.fetch_add(batch.cache_hits, Ordering::Relaxed);
        self.meter.batches.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn wait(&mut self) -> Result<(), DeviceError> {
        self.evaluator.wait()
    }

    fn outputs(&self, place: usize) -> Outputs<'_> {
        self.evaluator.outputs(place)
    }

    fn share(&self, place: usize) -> Option<SharedRow> {
        self.evaluator.share(place)
    }
}
