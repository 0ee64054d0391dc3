//! `bench`: how fast this machine plays, judges and learns, on the code that `run` uses.

#[cfg(feature = "train")]
mod gpu;
mod inference;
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
use pathozero_inference::CpuEvaluator;
use pathozero_rules::{Game, Position, seeded_rng};
use pathozero_weights::Weights;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use serde::Serialize;

pub use positions::typical_samples;
pub use timer::Clock;

use crate::Progress;
use crate::device::{Device, DeviceError};
use crate::selfplay::SelfPlayError;
use timer::{Tally, Timer};

/// Two rates that are compared take turns this often, so that a drift in the machine hits both.
const ROUNDS: u32 = 4;

/// One part of a [`Bench`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measurement {
    /// Games that are uniform at each decision.
    Random,
    /// The network, on one position at a time.
    Evals,
    /// Training steps.
    Train,
    /// Self-play, and the network's share of it.
    Selfplay,
    /// Self-play and training on several threads, against one.
    Threads,
}

impl Measurement {
    /// Each one, in the order in which they are made.
    pub const ALL: [Self; 5] =
        [Self::Random, Self::Evals, Self::Train, Self::Selfplay, Self::Threads];

    /// What the command line calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Evals => "evals",
            Self::Train => "train",
            Self::Selfplay => "selfplay",
            Self::Threads => "threads",
        }
    }
}

/// What to measure, and how.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    /// The one measurement to make, unless all are wanted.
    pub only: Option<Measurement>,
    /// The network.
    pub weights: &'a Arc<Weights>,
    /// The wall-clock time that each rate is measured for.
    pub duration: Duration,
    /// What the rates on one thread are divided by.
    pub clock: Clock,
    /// The threads to compare with one.
    pub threads: usize,
    /// Samples in a training step. On a GPU, also the leaves in a batch.
    pub batch_size: usize,
    /// Shards to train on, in place of a few generated games.
    pub data: Option<&'a Path>,
    /// Decides the games.
    pub seed: u64,
    /// Where the network runs. The global thread pool feeds a GPU.
    pub device: &'a Device,
}

/// What a [`Bench`] found. Each rate is for one thread or one GPU, and what was not measured is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Speeds {
    /// Random games, each from a new terrain and set-up.
    pub random_games_per_s: Option<f64>,
    /// Positions that are encoded and judged, with a logit for each move.
    pub evals_per_s: Option<f64>,
    /// The network's layers alone, on inputs that are ready.
    pub forward_passes_per_s: Option<f64>,
    /// Samples that are drawn, encoded and learnt from.
    pub train_samples_per_s: Option<f64>,
    /// Games of Gumbel search, turned into samples.
    pub selfplay_games_per_s: Option<f64>,
    /// The samples of those games: one for each move.
    pub selfplay_samples_per_s: Option<f64>,
    /// The share of self-play's time that its forward passes take.
    pub selfplay_network_share: Option<f64>,
    /// Self-play on [`Bench::threads`] threads, as a multiple of one.
    pub selfplay_speedup: Option<f64>,
    /// The same for training.
    pub train_speedup: Option<f64>,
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
                _ if let Some(gpu) = self.device.gpu() => {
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
        let evaluator = || CpuEvaluator::new(Arc::clone(self.weights));
        match measurement {
            Measurement::Random => speeds.random_games_per_s = self.random_games(timer).rate(),
            Measurement::Evals => {
                let samples = typical_samples(self.seed)?;
                speeds.evals_per_s = inference::evals(evaluator(), &samples, timer).rate();
                speeds.forward_passes_per_s =
                    inference::forward_passes(evaluator(), &samples, timer).rate();
            }
            #[cfg(feature = "train")]
            Measurement::Train => {
                speeds.train_samples_per_s = training::Steps::new(self)?.take(timer)?.rate();
            }
            #[cfg(not(feature = "train"))]
            Measurement::Train => {}
            Measurement::Selfplay => {
                let pace = selfplay::Games::new(self.weights, self.seed).play(timer)?;
                speeds.selfplay_games_per_s = pace.games.rate();
                speeds.selfplay_samples_per_s = pace.samples.rate();
                speeds.selfplay_network_share = Some(pace.network_share);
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
        let mut games = selfplay::Games::new(self.weights, self.seed);
        speeds.selfplay_speedup = self.speedup(timer, |timer| Ok(games.play(timer)?.leaves))?;
        #[cfg(feature = "train")]
        {
            let mut steps = training::Steps::new(self)?;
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
