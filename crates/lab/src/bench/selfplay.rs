//! Self-play against the clock.

use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use pathozero_inference::mcts::Gumbel;
use pathozero_inference::{CpuEvaluator, Evaluation, Evaluator, Leaf};
use pathozero_rules::Position;
use pathozero_weights::Weights;

use super::timer::{Lap, Tally, Timer};
use crate::Progress;
use crate::selfplay::{DEFAULT_LAMBDA, SelfPlayError, SelfPlayer, Series};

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
}

impl Games {
    pub fn new(weights: &Arc<Weights>, seed: u64) -> Self {
        Self { evaluator: CpuEvaluator::new(Arc::clone(weights)), seed, played: 0 }
    }

    /// Plays on all threads until the time is up, and at least one game is over.
    pub fn play(&mut self, timer: Timer<'_>) -> Result<Pace, SelfPlayError> {
        let leaves = Arc::new(AtomicU64::new(0));
        let evaluator = || -> Box<dyn Evaluator<Position>> {
            Box::new(Counted { inner: self.evaluator.clone(), leaves: Arc::clone(&leaves) })
        };
        let method = Gumbel::default().into();
        let player = SelfPlayer::Network { evaluator: &evaluator, method, games_at_once: 1 };
        let series = Series { player, seed: self.seed, lambda: DEFAULT_LAMBDA as f32 };
        let deadline = Deadline { lap: timer.start(), has_game: AtomicBool::new(false) };
        let mut pace = Pace::default();
        series.play(self.played..u64::MAX, &deadline, |_, samples| {
            pace.games = deadline.lap.tally(pace.games.units + 1);
            pace.samples = deadline.lap.tally(pace.samples.units + samples.len() as u64);
            deadline.has_game.store(true, Ordering::Relaxed);
            Ok(())
        })?;
        pace.leaves = deadline.lap.tally(leaves.load(Ordering::Relaxed));
        self.played += pace.games.units;
        Ok(pace)
    }
}

impl AddAssign for Pace {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.samples += other.samples;
        self.leaves += other.leaves;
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

struct Counted {
    inner: CpuEvaluator<Position>,
    leaves: Arc<AtomicU64>,
}

impl Evaluator<Position> for Counted {
    fn evaluate(&mut self, leaves: &[Leaf<'_, Position>], evaluations: &mut [Evaluation]) {
        self.leaves.fetch_add(leaves.len() as u64, Ordering::Relaxed);
        self.inner.evaluate(leaves, evaluations);
    }
}
