//! How a training talks to the program that started it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use pathozero_jobs::Progress;

type Log = Box<dyn Fn(&str) + Send + Sync>;
type Bar = Box<dyn Fn(&str, u64, u64) + Send + Sync>;

#[derive(Default)]
pub(super) struct Listener {
    pub log: Option<Log>,
    pub bar: Option<Bar>,
    pub stop: Arc<AtomicBool>,
    /// Its name, and its units of work that are done and in all.
    stage: Mutex<(String, u64, u64)>,
}

impl Progress for Listener {
    fn begin(&self, stage: &str, total: u64) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (stage.to_owned(), 0, total);
        self.advance(0);
    }

    fn advance(&self, units: u64) {
        if let Some(bar) = &self.bar {
            let (stage, done, total) =
                &mut *self.stage.lock().unwrap_or_else(PoisonError::into_inner);
            *done += units;
            bar(stage, *done, *total);
        }
    }

    fn note(&self, line: &str) {
        if let Some(log) = &self.log {
            log(line);
        }
    }

    fn interrupted(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
