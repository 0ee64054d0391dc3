//! Training against the clock: from shards to new weights.

use pathozero_data::{Heads, Mixer, Schedule, Source, Split, shards_in, write_shard};
use pathozero_files::AtPath;
use pathozero_model::{BatchError, Gpu, Learner, OptimiserSettings, Steps, Trainer};
use pathozero_rules::Position;
use tempfile::TempDir;

use super::timer::{Tally, Timer};
use super::{Bench, BenchError, typical_samples};

const LEARNING_RATE: f64 = 1e-4;
/// A GPU's steps between two readings of the learner. They double up to this many, so that a
/// slow device does not overrun the time.
const MOST_STEPS_AT_ONCE: u64 = 256;

/// One training, of which each lap takes the next few steps.
pub(super) struct Training<'a> {
    gpu: Option<&'a Gpu>,
    trainer: Trainer,
    mixer: Mixer<Position>,
    pub batch_size: usize,
    _scratch: TempDir,
}

impl<'a> Training<'a> {
    pub fn new(bench: &Bench<'_>, gpu: Option<&'a Gpu>) -> Result<Self, BenchError> {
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
        let batch_size = bench.batch_size.unwrap_or(if gpu.is_some() { 512 } else { 64 });
        let mixer =
            Mixer::new(vec![source], split, bench.seed, batch_size).map_err(BatchError::from)?;
        Ok(Self {
            trainer: Trainer::new(Learner::new(bench.weights), 0),
            mixer,
            gpu,
            batch_size,
            _scratch: scratch,
        })
    }

    /// Counts the samples that are learnt from.
    pub fn take(&mut self, timer: Timer<'_>) -> Result<Tally, BenchError> {
        let (mut count, most) = (1, if self.gpu.is_some() { MOST_STEPS_AT_ONCE } else { 4 });
        timer.repeat(|| {
            count = most.min(2 * count);
            self.take_steps(count, timer)
        })
    }

    /// Gives the number of their samples.
    pub fn take_steps(&mut self, count: u64, timer: Timer<'_>) -> Result<u64, BenchError> {
        let first = self.trainer.standing.step;
        let steps = Steps {
            numbers: first..first + count,
            learning_rate: &Schedule::Constant(LEARNING_RATE),
            settings: &OptimiserSettings::default(),
        };
        let go_on = || !timer.progress.interrupted();
        Ok(self.trainer.learn(self.gpu, &mut self.mixer, &steps, go_on)?.len() as u64)
    }
}
