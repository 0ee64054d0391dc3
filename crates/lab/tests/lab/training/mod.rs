//! `run` and `train`, from recipe to weights.

mod recipes;
mod run;
mod train;

use std::sync::atomic::{AtomicU64, Ordering};

use pathozero_lab::Progress;

/// Interrupts a job once it has done this many units of work.
struct StopAfter(AtomicU64);

impl StopAfter {
    fn new(units: u64) -> Self {
        Self(units.into())
    }
}

impl Progress for StopAfter {
    fn advance(&self, units: u64) {
        self.0.update(Ordering::Relaxed, Ordering::Relaxed, |left| left.saturating_sub(units));
    }

    fn interrupted(&self) -> bool {
        self.0.load(Ordering::Relaxed) == 0
    }
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
