//! When a run stops. The clock decides nothing else.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use cpu_time::ProcessTime;
use pathozero_jobs::Progress;
use serde::{Deserialize, Serialize};

/// Totals for the whole run, over all resumptions. The first that is reached stops it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    /// Wall-clock time.
    pub minutes: Option<f64>,
    /// Processor time, summed over the threads.
    pub cpu_minutes: Option<f64>,
    /// Finished generations.
    pub generations: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Spent {
    pub seconds: f64,
    pub cpu_seconds: f64,
}

/// Passes progress on, and interrupts once the time is up.
pub(super) struct Clock<'a> {
    earlier: Spent,
    started: (Instant, ProcessTime),
    limits: Limits,
    listener: &'a dyn Progress,
    is_stopped: AtomicBool,
}

impl<'a> Clock<'a> {
    pub fn start(earlier: Spent, limits: Limits, listener: &'a dyn Progress) -> Self {
        let started = (Instant::now(), ProcessTime::now());
        Self { earlier, started, limits, listener, is_stopped: false.into() }
    }

    /// Interrupts all that listens to it, from now on.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    /// Begins a stage of a generation.
    pub fn stage(&self, generation: u32, name: &str, total: u64) {
        self.begin(&format!("generation {generation}: {name}"), total);
    }

    pub fn spent(&self) -> Spent {
        Spent {
            seconds: self.earlier.seconds + self.started.0.elapsed().as_secs_f64(),
            cpu_seconds: self.earlier.cpu_seconds + self.started.1.elapsed().as_secs_f64(),
        }
    }
}

impl Progress for Clock<'_> {
    fn begin(&self, stage: &str, total: u64) {
        self.listener.begin(stage, total);
    }

    fn advance(&self, units: u64) {
        self.listener.advance(units);
    }

    fn note(&self, line: &str) {
        self.listener.note(line);
    }

    fn interrupted(&self) -> bool {
        let Limits { minutes, cpu_minutes, .. } = self.limits;
        self.is_stopped.load(Ordering::Relaxed)
            || self.listener.interrupted()
            || minutes.is_some_and(|minutes| self.spent().seconds >= 60.0 * minutes)
            || cpu_minutes.is_some_and(|minutes| self.spent().cpu_seconds >= 60.0 * minutes)
    }
}
