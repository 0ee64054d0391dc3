//! Self-play against the clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use pathozero_inference::mcts::Gumbel;
use pathozero_inference::{CpuEvaluator, Evaluation, Evaluator, Leaf};
use pathozero_jobs::Progress;
use pathozero_rules::Position;
use pathozero_selfplay::{SelfPlayError, SelfPlayer, Series};
use pathozero_weights::Weights;

use super::timer::{Lap, Tally, Timer};

/// One series of games, of which each lap plays the next few.
pub(super) struct Games {
    evaluator: CpuEvaluator<Position>,
    seed: u64,
    played: u64,
}

/// What self-play got done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// Up to the end of the last whole game.
    pub games: Tally,
    /// Of those games.
    pub samples: Tally,
    /// Calls to the network, in the games that were cut short too.
    pub leaves: Tally,
    /// The share of the time that passed within the network, summed over the threads.
    pub network_share: f64,
}

impl Games {
    pub fn new(weights: &Arc<Weights>, seed: u64) -> Self {
        Self { evaluator: CpuEvaluator::new(Arc::clone(weights)).timed(), seed, played: 0 }
    }

    /// Plays on all threads until the time is up, and at least one game is over.
    pub fn play(&mut self, timer: Timer<'_>) -> Result<Pace, SelfPlayError> {
        let counts = Arc::new(Counts::default());
        let evaluator = || -> Box<dyn Evaluator<Position>> {
            Box::new(Counted { inner: self.evaluator.clone(), counts: Arc::clone(&counts) })
        };
        let method = Gumbel::default().into();
        let player = SelfPlayer::Network { evaluator: &evaluator, method, games_at_once: 1 };
        let series = Series::new(player, self.seed);
        let deadline = Deadline { lap: timer.start(), has_game: AtomicBool::new(false) };
        let mut pace = Pace::default();
        series.play(self.played..u64::MAX, &deadline, |_, samples| {
            pace.games = deadline.lap.tally(pace.games.units + 1);
            pace.samples = deadline.lap.tally(pace.samples.units + samples.len() as u64);
            deadline.has_game.store(true, Ordering::Relaxed);
            Ok(())
        })?;
        pace.leaves = deadline.lap.tally(counts.leaves.load(Ordering::Relaxed));
        let network_time = Duration::from_nanos(counts.network_nanos.load(Ordering::Relaxed));
        pace.network_share = network_time.div_duration_f64(deadline.lap.wall_time());
        self.played += pace.games.units;
        Ok(pace)
    }
}

struct Deadline<'a> {
    lap: Lap<'a>,
    has_game: AtomicBool,
}

impl Progress for Deadline<'_> {
    fn interrupted(&self) -> bool {
        self.lap.is_abandoned() || self.lap.is_over() && self.has_game.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
struct Counts {
    leaves: AtomicU64,
    network_nanos: AtomicU64,
}

struct Counted {
    inner: CpuEvaluator<Position>,
    counts: Arc<Counts>,
}

impl Evaluator<Position> for Counted {
    fn evaluate(&mut self, leaves: &[Leaf<'_, Position>], evaluations: &mut [Evaluation]) {
        let before = self.inner.network_time();
        self.inner.evaluate(leaves, evaluations);
        let nanos = self.inner.network_time().saturating_sub(before).as_nanos() as u64;
        self.counts.network_nanos.fetch_add(nanos, Ordering::Relaxed);
        self.counts.leaves.fetch_add(leaves.len() as u64, Ordering::Relaxed);
    }
}
