//! A GPU's rates, with all threads feeding it, by the wall clock.

use std::iter::successors;

use pathozero_device::DeviceError;
use pathozero_inference::mcts::Gumbel;
use pathozero_inference::{Evaluation, Leaf};
use pathozero_jobs::Progress;
use pathozero_model::Gpu;
use pathozero_rules::{Game, Position};
use pathozero_selfplay::{SelfPlayer, Series};

use super::timer::{Tally, Timer};
use super::training::Steps;
use super::{Bench, BenchError, Clock, Measurement, Speeds, typical_samples};

/// Self-play is timed over whole games, as many as fill this many batches.
const BATCHES_OF_GAMES: u64 = 4;
/// On a slow device they are fewer: as many as need about this many times the bench's duration.
const MOST_DURATIONS: f64 = 10.0;
const TYPICAL_TURNS: u32 = 25;

impl Bench<'_> {
    pub(super) fn measure_on(
        &self,
        gpu: &Gpu,
        measurement: Measurement,
        timer: Timer<'_>,
        speeds: &mut Speeds,
    ) -> Result<(), BenchError> {
        let wall = Timer { clock: Clock::Wall, ..timer };
        match measurement {
            Measurement::Random => speeds.random_games_per_s = self.random_games(timer).rate(),
            Measurement::Evals => speeds.evals_per_s = self.batches(self.batch_size, wall)?.rate(),
            Measurement::Train => {
                speeds.train_samples_per_s = Steps::new(self)?.take_on(gpu, wall)?.rate();
            }
            Measurement::Selfplay => self.batched_selfplay(wall, speeds)?,
            Measurement::Threads => {}
        }
        Ok(())
    }

    /// Counts the leaves that are judged, `size` at a time.
    fn batches(&self, size: usize, timer: Timer<'_>) -> Result<Tally, BenchError> {
        let samples = typical_samples(self.seed)?;
        let positions = samples.iter().map(|sample| &sample.position);
        let moves: Vec<_> = positions.clone().map(Game::legal_moves).collect();
        let leaves = positions.zip(&moves).map(|(position, moves)| Leaf { position, moves });
        let leaves: Vec<_> = leaves.cycle().take(size).collect();
        let mut evaluator = self.device.evaluator::<Position>(self.weights);
        let mut evaluations = vec![Evaluation::default(); size];
        timer.repeat(|| {
            evaluator.evaluate(&leaves, &mut evaluations);
            DeviceError::check(evaluator.as_ref())?;
            Ok(size as u64)
        })
    }

    fn batched_selfplay(&self, timer: Timer<'_>, speeds: &mut Speeds) -> Result<(), BenchError> {
        // Batches shrink as the last games end, and each size may need kernels of its own.
        let mut best_rate = 0.0_f64;
        for size in successors(Some(self.batch_size), |&size| (size > 1).then_some(size / 4 + 1)) {
            let rate = self.batches(size, timer.shared(u32::MAX))?.rate();
            best_rate = best_rate.max(rate.unwrap_or_default());
        }
        let gumbel = Gumbel::default();
        let leaves = best_rate * MOST_DURATIONS * timer.duration.as_secs_f64();
        let affordable = leaves as u64 / u64::from(TYPICAL_TURNS * gumbel.simulations);
        let games = affordable.clamp(1, BATCHES_OF_GAMES * self.batch_size as u64);

        let player = SelfPlayer::Network {
            evaluator: &|| self.device.evaluator::<Position>(self.weights),
            method: gumbel.into(),
            games_at_once: self.batch_size.max(2),
        };
        let series = Series::new(player, self.seed);
        let (lap, mut samples) = (timer.start(), 0);
        series.play(0..games, &Interruption(timer.progress), |_, game| {
            samples += game.len() as u64;
            Ok(())
        })?;
        speeds.selfplay_games_per_s = lap.tally(games).rate();
        speeds.selfplay_samples_per_s = lap.tally(samples).rate();
        Ok(())
    }
}

/// Passes on nothing but an interruption.
struct Interruption<'a>(&'a dyn Progress);

impl Progress for Interruption<'_> {
    fn interrupted(&self) -> bool {
        self.0.interrupted()
    }
}
