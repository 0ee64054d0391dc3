//! How a training talks to the program that started it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pathozero_jobs::Progress;

type Log = Box<dyn Fn(&str) + Send + Sync>;

#[derive(Default)]
pub(super) struct Listener {
    pub log: Option<Log>,
    pub stop: Arc<AtomicBool>,
}

impl Progress for Listener {
    fn note(&self, line: &str) {
        if let Some(log) = &self.log {
            log(line);
        }
    }

    fn interrupted(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
