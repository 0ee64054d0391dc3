//! How a long job talks to whoever started it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const RELAY_INTERVAL: Duration = Duration::from_millis(20);

/// Hears how a job is going, and can ask it to stop. Worker threads share it.
pub trait Progress: Sync {
    /// A stage with this many units of work begins.
    fn begin(&self, _stage: &str, _total: u64) {}

    /// This many more units are done.
    fn advance(&self, _units: u64) {}

    /// Something happened that deserves a line of its own.
    fn note(&self, _line: &str) {}

    /// Whether the job should save what it can and return.
    fn interrupted(&self) -> bool {
        false
    }
}

/// Ignores all progress, and never interrupts.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {}

/// Sleeps, but not for long after an interruption.
pub fn pause(length: Duration, progress: &dyn Progress) {
    let started = Instant::now();
    while let Some(left) = length.checked_sub(started.elapsed())
        && !progress.interrupted()
    {
        thread::sleep(left.min(RELAY_INTERVAL));
    }
}

/// Sets `signal` as soon as `progress` is interrupted, for `work` that has only that to look at.
pub fn relaying<T>(progress: &dyn Progress, signal: &AtomicBool, work: impl FnOnce() -> T) -> T {
    let relay = || signal.fetch_or(progress.interrupted(), Ordering::Relaxed);
    relay();
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            while done.recv_timeout(RELAY_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                relay();
            }
        });
        work()
    })
}
