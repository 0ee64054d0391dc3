//! Self-play against the clock, as `run` does it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pathozero_inference::mcts::Gumbel;
use pathozero_inference::{Backend, Driver, Metered, Usage};
use pathozero_jobs::Progress;
use pathozero_rules::Position;
use pathozero_selfplay::{Explorer, Method, SelfPlayError, Series};
use pathozero_weights::Weights;

use super::timer::{Lap, Tally, Timer};

/// What self-play got done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    /// Up to the end of the last whole game.
    pub games: Tally,
    /// Of those games.
    pub samples: Tally,
    /// Those that the backend or the cache judged, in the games that were cut short too.
    pub leaves: Tally,
    pub usage: Usage,
    /// The share of the time that passed in submitting batches, which on the CPU is its network, summed over the threads.
    pub network_share: f64,
}

/// Plays `games`, each by its network and its number, on all threads. It ends early once the time
/// is up and so many are over.
pub(super) fn play<'a>(
    games: impl Iterator<Item = (&'a Arc<Weights>, u64)> + Send,
    seed: u64,
    backend: &dyn Backend,
    timer: Timer<'_>,
    least_games: u64,
) -> Result<Pace, SelfPlayError> {
    let (meter, method) = (Metered::new(backend), Method::plain(Gumbel::default()));
    let deadline = Deadline { lap: timer.start(), has_enough: AtomicBool::new(least_games == 0) };
    let mut pace = Pace::default();
    let flow = Driver::new(&meter).in_order(
        games,
        &deadline,
        |_| Explorer::<Position>::default(),
        async |explorer, (network, index), batcher| {
            explorer.play(network, method, Series::new(seed), index, batcher).await.transpose()
        },
        |played| {
            let (_, samples) = played.map_or_else(ControlFlow::Break, ControlFlow::Continue)?;
            pace.games = deadline.lap.tally(pace.games.units + 1);
            pace.samples = deadline.lap.tally(pace.samples.units + samples.len() as u64);
            deadline.has_enough.store(pace.games.units >= least_games, Ordering::Relaxed);
            ControlFlow::Continue(())
        },
    )?;
    pace.usage = meter.take();
    pace.leaves = deadline.lap.tally(pace.usage.leaves + pace.usage.cache_hits);
    pace.network_share = pace.usage.time.div_duration_f64(deadline.lap.wall_time());
    flow.break_value().map_or(Ok(pace), Err)
}

/// Endless games of one network, from this number on.
pub(super) fn games_of(
    network: &Arc<Weights>,
    first: u64,
) -> impl Iterator<Item = (&Arc<Weights>, u64)> {
    (first..).map(move |index| (network, index))
}

struct Deadline<'a> {
    lap: Lap<'a>,
    has_enough: AtomicBool,
}

impl Progress for Deadline<'_> {
    fn interrupted(&self) -> bool {
        self.lap.is_abandoned() || self.lap.is_over() && self.has_enough.load(Ordering::Relaxed)
    }
}
