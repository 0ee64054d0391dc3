//! How a long job talks to whoever started it.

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
