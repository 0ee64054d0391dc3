//! Training against the clock: from shards to new weights.

use pathozero_data::{Heads, Mixer, Schedule, Source, Split, shards_in, write_shard};
use pathozero_files::AtPath;
use pathozero_model::{BatchError, Gpu, Learner, OptimiserSettings, Trainer};
use pathozero_rules::Position;
use tempfile::TempDir;

use super::timer::{Tally, Timer};
use super::{Bench, BenchError, typical_samples};

const LEARNING_RATE: f64 = 1e-4;
/// A GPU's steps between two readings of the learner. They double up to this many, so that a
/// slow device does not overrun the time.
const MOST_STEPS_AT_ONCE: u64 = 256;

/// One training, of which each lap takes the next few steps.
pub(super) struct Steps {
    trainer: Trainer,
    mixer: Mixer<Position>,
    batch_size: u64,
    _scratch: TempDir,
}

impl Steps {
    pub fn new(bench: &Bench<'_>) -> Result<Self, BenchError> {
        let scratch = tempfile::tempdir().at(std::env::temp_dir())?;
        if bench.data.is_none() {
            write_shard(&scratch.path().join("typical.shard"), &typical_samples(bench.seed)?)?;
        }
        let data = bench.data.unwrap_or(scratch.path());
        let source = Source {
            name: data.display().to_string(),
            shards: shards_in(data)?,
            weight: Schedule::Constant(1.0),
            heads: Heads::BOTH,
            whole: true,
        };
        let split = Split { validation_share: 0.0 };
        let mixer = Mixer::new(vec![source], split, bench.seed, bench.batch_size)
            .map_err(BatchError::from)?;
        Ok(Self {
            trainer: Trainer::new(Learner::new(bench.weights), 0),
            mixer,
            batch_size: bench.batch_size as u64,
            _scratch: scratch,
        })
    }

    /// Counts the samples that are learnt from, on all threads.
    pub fn take(&mut self, timer: Timer<'_>) -> Result<Tally, BenchError> {
        let settings = OptimiserSettings::default();
        timer.repeat(|| {
            Ok(self.trainer.step(&mut self.mixer, LEARNING_RATE, &settings)?.len() as u64)
        })
    }

    /// Counts the samples that a GPU learns from.
    pub fn take_on(&mut self, gpu: &Gpu, timer: Timer<'_>) -> Result<Tally, BenchError> {
        let (settings, rate) = (OptimiserSettings::default(), Schedule::Constant(LEARNING_RATE));
        let Self { trainer, mixer, batch_size, .. } = self;
        let mut count = 1;
        timer.repeat(|| {
            count = MOST_STEPS_AT_ONCE.min(2 * count);
            trainer
                .steps_on(gpu, mixer, count, &rate, &settings, || !timer.progress.interrupted())?;
            Ok(count * *batch_size)
        })
    }
}
