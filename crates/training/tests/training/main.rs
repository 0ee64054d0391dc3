//! `run` and `train`, from recipe to weights.

mod encoders;
mod golden;
mod gpu;
mod recipes;
mod reference;
mod run;
mod sources;
mod train;

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use pathozero_device::Device;
use pathozero_jobs::Progress;
use pathozero_training::recipe::{Defaults, RecipeText};
use pathozero_training::{Request, TrainingError};

/// The recipe of a job in `out`, given this text and these keys of `--set`.
fn resolve<R: Defaults>(
    text: Option<&RecipeText>,
    overrides: &[&str],
    out: Option<&Path>,
) -> Result<R, TrainingError> {
    let overrides: &Vec<_> = &overrides.iter().map(|line| line.parse().unwrap()).collect();
    Request { text, overrides, seed: None, init: None, out, device: Device::CPU }.resolve()
}

/// A recipe as if it were in a file in `folder`.
fn written_in(folder: &Path, text: &str) -> RecipeText {
    RecipeText { text: text.to_owned(), file: Some(folder.join("given.toml")) }
}

fn read<R: Defaults>(file: &Path) -> Result<R, TrainingError> {
    resolve(Some(&RecipeText::read(file)?), &[], None)
}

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
