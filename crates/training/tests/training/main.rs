//! `run` and `train`, from recipe to weights.

mod golden;
mod gpu;
mod recipes;
mod run;
mod train;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use pathozero_jobs::Progress;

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

/// Writes down the notes, and the units that each stage began with, since they were done before.
#[derive(Default)]
struct Witness {
    notes: Mutex<Vec<String>>,
    head_starts: Mutex<Vec<Option<u64>>>,
}

impl Progress for Witness {
    fn begin(&self, _stage: &str, _total: u64) {
        self.head_starts.lock().unwrap().push(None);
    }

    fn advance(&self, units: u64) {
        self.head_starts.lock().unwrap().last_mut().unwrap().get_or_insert(units);
    }

    fn note(&self, line: &str) {
        self.notes.lock().unwrap().push(line.to_owned());
    }
}

impl Witness {
    /// Those of the stages that had any work.
    fn head_starts(&self) -> Vec<u64> {
        self.head_starts.lock().unwrap().iter().copied().flatten().collect()
    }
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
