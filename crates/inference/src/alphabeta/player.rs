//! Iterative deepening, within a depth and a time.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use pathozero_rules::{Game, History, MoverValue, Rng, derive_seed, seeded_rng};
use rand::seq::SliceRandom;

use super::Heuristic;
use super::score::Score;
use super::search::{Best, OutOfTime, Search, win_in_one};
use crate::memory::promote;
use crate::{Choice, Player, PlayerError};

/// The share of its time that a search uses. The rest is for clearing up and answering.
const TIME_USED: f64 = 0.97;

/// When the search for a move stops: at whichever limit comes first, or at a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How many turns to look ahead, counting both sides'. A win on the turn after is seen too.
    pub depth: Option<u8>,
    /// How long to think.
    pub time: Option<Duration>,
}

/// Plays by alpha-beta search, and breaks ties by its seed.
#[derive(Debug)]
pub struct AlphaBeta<H> {
    heuristic: H,
    limits: Limits,
    clock: Option<Duration>,
    stop: Arc<AtomicBool>,
    rng: Rng,
}

impl<H> AlphaBeta<H> {
    /// A player that judges its leaves by `heuristic`.
    pub fn new(heuristic: H, limits: Limits) -> Self {
        Self { heuristic, limits, clock: None, stop: Arc::default(), rng: seeded_rng(&[]) }
    }

    fn deadline(&self) -> Option<Instant> {
        let allowed = self.limits.time.into_iter().chain(self.clock).min()?;
        Instant::now().checked_add(allowed.mul_f64(TIME_USED))
    }
}

impl<G: Game, H: Heuristic<G>> Player<G> for AlphaBeta<H> {
    fn new_game(&mut self, seed: u64) {
        self.rng = seeded_rng(&[seed]);
        self.heuristic.reseed(derive_seed(&[seed, 1]));
    }

    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError> {
        let (position, deadline) = (game.current(), self.deadline());
        let best = win_in_one(position).unwrap_or_else(|| {
            let mut moves = position.legal_moves();
            moves.shuffle(&mut self.rng);
            let mut best = Best { chosen: moves[0], score: Score::estimated(MoverValue(0.0)) };
            let search = Search::new(&mut self.heuristic, deadline, &self.stop);
            // An unfinished iteration still counts: it began with the last one's best move.
            deepen(search, position, &mut moves, self.limits.depth.unwrap_or(u8::MAX), &mut best)
                .ok();
            best
        });
        Ok(Choice { value: Some(best.score.value()), ..Choice::bare(best.chosen) })
    }

    fn limit_time(&mut self, per_move: Option<Duration>) {
        self.clock = per_move;
    }

    fn stop_when(&mut self, signal: Arc<AtomicBool>) {
        self.stop = signal;
    }
}

fn deepen<G: Game, H: Heuristic<G>>(
    mut search: Search<'_, G, H>,
    position: &G,
    moves: &mut [G::Move],
    max_depth: u8,
    best: &mut Best<G::Move>,
) -> Result<(), OutOfTime> {
    for depth in 1..=max_depth {
        if depth == 2 {
            search.order(position, moves)?;
        }
        promote(moves, best.chosen);
        search.root(position, moves, depth, best)?;
        if best.score.is_decisive() || moves.len() == 1 {
            break;
        }
    }
    Ok(())
}
