//! Batches that mix several sources.

mod pool;
mod schedule;
mod source;

use pathozero_files::FileError;
use pathozero_rules::{Encoder, Game, seeded_rng};
use rand::RngExt;

use crate::{Example, Heads, Sample, ShardCache, ShareError, Split};
use pool::Pool;
pub use schedule::{Schedule, ScheduleError};
pub use source::Source;

/// Draws training batches. A batch follows from the sources, the pool's size, the seed and the step,
/// whatever was drawn before, so there is no state to save.
#[derive(Debug)]
pub struct Mixer<G: Game> {
    pools: Vec<Pool<G>>,
    seed: u64,
    batch_size: usize,
}

/// One member of a batch.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw<G: Game> {
    /// Its source's place in the mixer's list.
    pub source: usize,
    /// The sample as it is stored.
    pub sample: Sample<G>,
    /// The symmetry under which it is shown.
    pub symmetry: usize,
    /// Its source's loss mask.
    pub heads: Heads,
}

impl<G: Game> Draw<G> {
    /// The network's inputs and targets.
    pub fn example(&self, encoder: &Encoder<G>) -> Example {
        self.sample.example_for(encoder, self.symmetry, self.heads)
    }
}

/// Why there is no batch.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MixError {
    /// A shard is bad.
    #[error(transparent)]
    Shard(#[from] FileError),
    /// The split is out of range.
    #[error(transparent)]
    Split(#[from] ShareError),
    /// The named source's weight makes no sense.
    #[error("source `{0}`: {1}")]
    Weight(String, ScheduleError),
    /// The named source has weight, and nothing to draw.
    #[error("source `{0}` has weight but no training samples: it is empty, or all held out")]
    NoSamples(String),
    /// All the weights are zero at this step.
    #[error("no source has any weight at step {0}")]
    NoWeight(u64),
}

impl<G: Game> Mixer<G> {
    /// Checks every shard, and prepares to draw from the training side of `split`.
    pub fn new(
        sources: Vec<Source>,
        split: Split,
        seed: u64,
        batch_size: usize,
    ) -> Result<Self, MixError> {
        Self::with_cache(sources, split, seed, batch_size, &ShardCache::default())
    }

    /// Like [`new`](Self::new), reading through a cache and with its options.
    pub fn with_cache(
        sources: Vec<Source>,
        split: Split,
        seed: u64,
        batch_size: usize,
        cache: &ShardCache<G>,
    ) -> Result<Self, MixError> {
        split.validate()?;
        for source in &sources {
            source.weight.validate().map_err(|flaw| MixError::Weight(source.name.clone(), flaw))?;
        }
        let mut rng = seeded_rng(&[seed]);
        let mut pools = Vec::new();
        for source in sources {
            let pool = Pool::new(source, split, cache, &mut rng)?;
            if pool.len() == 0 && pool.source().weight.is_ever_positive() {
                return Err(MixError::NoSamples(pool.source().name.clone()));
            }
            pools.push(pool);
        }
        cache.sweep();
        Ok(Self { pools, seed, batch_size })
    }

    /// The sources, in the order to which [`Draw::source`] refers.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = &Source> {
        self.pools.iter().map(Pool::source)
    }

    /// How many samples each source can be drawn from: none if it never has any weight.
    pub fn training_samples(&self) -> Vec<usize> {
        self.pools.iter().map(Pool::len).collect()
    }

    /// How many decoded samples the sources' pools hold now.
    pub fn samples_held(&self) -> usize {
        self.pools.iter().map(Pool::samples_held).sum()
    }

    /// The batch for a step, which is also the x of the schedules. Its draws are in source order.
    pub fn batch(&mut self, step: u64) -> Result<Vec<Draw<G>>, MixError> {
        let weights: Vec<f64> =
            self.sources().map(|source| source.weight.at(step as f64)).collect();
        let counts = apportion(&weights, self.batch_size, step).ok_or(MixError::NoWeight(step))?;
        let mut rng = seeded_rng(&[self.seed, step]);
        let mut batch = Vec::with_capacity(self.batch_size);
        for (source, (pool, count)) in self.pools.iter_mut().zip(counts).enumerate() {
            pool.slide_to(u128::from(step) * self.batch_size as u128);
            for _ in 0..count {
                let sample = pool.draw(&mut rng)?;
                let symmetry = rng.random_range(0..G::SYMMETRIES);
                batch.push(Draw { source, sample, symmetry, heads: pool.source().heads });
            }
        }
        Ok(batch)
    }
}

/// Divides `seats` by weight, each count within one of its exact share, unless there is no weight.
///
/// This is systematic sampling. Its offset follows the golden-ratio sequence, so that over any
/// stretch of steps the roundings cancel.
fn apportion(weights: &[f64], seats: usize, step: u64) -> Option<Vec<usize>> {
    const GOLDEN_FRACTION: u32 = 0x9E37_79B9;
    let offset = f64::from((step as u32).wrapping_mul(GOLDEN_FRACTION)) / (1_u64 << 32) as f64;
    let total: f64 = weights.iter().sum();
    let (mut weight_so_far, mut seats_so_far) = (0.0, 0);
    let count = |weight: &f64| {
        weight_so_far += weight;
        let boundary = ((weight_so_far / total * seats as f64 + offset) as usize).min(seats);
        boundary - std::mem::replace(&mut seats_so_far, boundary)
    };
    (total > 0.0).then(|| weights.iter().map(count).collect())
}
