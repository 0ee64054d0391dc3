//! `bench`: how fast this machine plays, judges and learns, on the code that `run` uses.

#[cfg(feature = "train")]
mod gpu;
mod host;
mod inference;
mod measurement;
mod positions;
mod selfplay;
mod timer;
#[cfg(feature = "train")]
mod training;

use std::convert::Infallible;
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use pathozero_files::FileError;
use pathozero_inference::{Cpu, DeviceError, GPU_BATCH_SIZE, Network, bundled_network};
use pathozero_rules::{Game, Position, seeded_rng};
use pathozero_weights::Weights;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

pub use measurement::{Measurement, Speeds};
pub use positions::typical_samples;
pub use timer::Clock;

use pathozero_device::Device;
use pathozero_jobs::Progress;
use pathozero_selfplay::SelfPlayError;
use selfplay::{games_of, play};
use timer::{Tally, Timer};

/// Two rates that are compared take turns this often, so that a drift in the machine hits both.
const ROUNDS: u32 = 4;

/// What to measure, and how.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    /// The one measurement to make, unless all are wanted.
    pub only: Option<Measurement>,
    /// The network.
    pub weights: &'a Arc<Weights>,
    /// Whether it has been trained. If not, the bundled one gives [`Measurement::Host`] its answers.
    pub is_trained: bool,
    /// The wall-clock time that each rate is measured for.
    pub duration: Duration,
    /// What the rates on one thread are divided by.
    pub clock: Clock,
    /// The threads to compare with one.
    pub threads: usize,
    /// Samples in a training step, and leaves in a batch, unless each is to be what `run` has.
    pub batch_size: Option<usize>,
    /// Shards to train on, in place of a few generated games.
    pub data: Option<&'a Path>,
    /// Decides the games.
    pub seed: u64,
    /// Where the network runs. The global thread pool feeds a GPU.
    pub device: &'a Device,
}

/// Why a measurement failed.
#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    /// A file is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// Self-play failed.
    #[error(transparent)]
    SelfPlay(#[from] SelfPlayError),
    /// Training did.
    #[cfg(feature = "train")]
    #[error(transparent)]
    Training(#[from] pathozero_model::BatchError),
    /// The GPU did.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// The system gave too few threads.
    #[error(transparent)]
    Threads(#[from] ThreadPoolBuildError),
}

impl Bench<'_> {
    /// Makes the measurements. They mean nothing if `progress` is interrupted.
    pub fn run(&self, progress: &dyn Progress) -> Result<Speeds, BenchError> {
        let wanted =
            Measurement::ALL.into_iter().filter(|&each| self.only.is_none_or(|only| only == each));
        let timer = Timer { duration: self.duration, clock: self.clock, progress };
        let (alone, mut speeds) = (pool(1)?, Speeds::default());
        progress.begin("measuring", wanted.clone().count() as u64);
        for measurement in wanted.take_while(|_| !progress.interrupted()) {
            match measurement {
                #[cfg(feature = "train")]
                Measurement::Evals
                | Measurement::Train
                | Measurement::Selfplay
                | Measurement::Threads
                    if let Some(gpu) = self.device.gpu() =>
                {
                    self.measure_on(gpu, measurement, timer, &mut speeds)?;
                }
                _ => alone.install(|| self.measure(measurement, timer, &mut speeds))?,
            }
            progress.advance(1);
        }
        Ok(speeds)
    }

    fn measure(
        &self,
        measurement: Measurement,
        timer: Timer<'_>,
        speeds: &mut Speeds,
    ) -> Result<(), BenchError> {
        match measurement {
            Measurement::Random => speeds.random_games_per_s = self.random_games(timer).rate(),
            Measurement::Evals => {
                let samples = typical_samples(self.seed)?;
                let network = Network::new(Arc::clone(self.weights));
                speeds.evals_per_s = inference::evals(network, &samples, timer).rate();
                speeds.forward_passes_per_s =
                    inference::forward_passes(self.weights, &samples, timer).rate();
            }
            #[cfg(feature = "train")]
            Measurement::Train => {
                speeds.train_samples_per_s =
                    training::Training::new(self, None)?.take(timer)?.rate();
            }
            #[cfg(not(feature = "train"))]
            Measurement::Train => {}
            Measurement::Selfplay => {
                let pace = play(games_of(self.weights, 0), self.seed, &Cpu, timer, 1)?;
                speeds.selfplay_games_per_s = pace.games.rate();
                speeds.selfplay_samples_per_s = pace.samples.rate();
                speeds.selfplay_network_share = Some(pace.network_share);
            }
            Measurement::Host => {
                let network =
                    if self.is_trained { Arc::clone(self.weights) } else { bundled_network() };
                let size = self.batch_size.unwrap_or(GPU_BATCH_SIZE);
                let pace = host::measure(&network, self.seed, size, timer)?;
                speeds.host_cache_share =
                    Some(pace.usage.cache_hits as f64 / pace.leaves.units.max(1) as f64);
                (speeds.host_leaves_per_s, speeds.batch_fill) =
                    (pace.leaves.rate(), pace.usage.batch_fill);
            }
            Measurement::Threads => self.speedups(timer, speeds)?,
        }
        Ok(())
    }

    fn random_games(&self, timer: Timer<'_>) -> Tally {
        const GAMES: u64 = 50;
        let mut rng = seeded_rng(&[self.seed]);
        let Ok(tally) = timer.repeat(|| {
            for _ in 0..GAMES {
                black_box(Position::start(&mut rng).playout(&mut rng));
            }
            Ok::<_, Infallible>(GAMES)
        });
        tally
    }

    fn speedups(&self, timer: Timer<'_>, speeds: &mut Speeds) -> Result<(), BenchError> {
        if self.threads == 1 {
            return Ok(());
        }
        let mut played = 0;
        speeds.selfplay_speedup = self.speedup(timer, |timer| {
            let pace = play(games_of(self.weights, played), self.seed, &Cpu, timer, 1)?;
            played += pace.games.units;
            Ok(pace.leaves)
        })?;
        #[cfg(feature = "train")]
        {
            let mut steps = training::Training::new(self, None)?;
            speeds.train_speedup = self.speedup(timer, |timer| steps.take(timer))?;
        }
        Ok(())
    }

    /// The rate of `work` on all the threads, as a multiple of its rate on this one.
    fn speedup(
        &self,
        timer: Timer<'_>,
        mut work: impl FnMut(Timer<'_>) -> Result<Tally, BenchError> + Send,
    ) -> Result<Option<f64>, BenchError> {
        let (team, timer) = (pool(self.threads)?, Timer { clock: Clock::Wall, ..timer });
        let (mut alone, mut together) = (Tally::default(), Tally::default());
        for _ in 0..ROUNDS {
            alone += work(timer.shared(ROUNDS))?;
            together += team.install(|| work(timer.shared(ROUNDS)))?;
        }
        Ok(together.against(alone))
    }
}

fn pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    ThreadPoolBuilder::new().num_threads(threads).build()
}
