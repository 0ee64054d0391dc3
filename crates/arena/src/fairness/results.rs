//! The results of a player's games against itself.

use pathozero_rules::{Outcome, Seat};
use rustc_hash::FxHashSet;

use super::ScoreRange;
use crate::matches::WinsDrawsLosses;
use crate::stats::Pentanomial;

/// How one game ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub(super) outcome: Outcome,
    /// A key of the last position, which its symmetric forms share.
    pub(super) key: u64,
}

/// Games from one start, seen from the first seat.
#[derive(Clone, Debug, Default)]
pub(super) struct Results {
    counts: WinsDrawsLosses,
    endings: FxHashSet<u64>,
}

impl Results {
    pub(super) fn add(&mut self, ending: Ending) {
        self.counts.add(ending.outcome, Seat::First);
        self.endings.insert(ending.key);
    }

    pub(super) fn games(&self) -> u64 {
        self.counts.games()
    }

    pub(super) fn distinct_games(&self) -> u64 {
        self.endings.len() as u64
    }

    /// Whether at least half of the games ended in different positions.
    pub(super) fn is_varied(&self) -> bool {
        2 * self.distinct_games() >= self.games()
    }

    pub(super) fn score(&self) -> f64 {
        self.counts.score()
    }

    /// The 95% interval of a match, with single games in the place of pairs.
    pub(super) fn interval(&self) -> (f64, f64) {
        let WinsDrawsLosses { wins, draws, losses } = self.counts;
        Pentanomial::from([losses, 0, draws, 0, wins].map(|count| count as u32)).score_interval()
    }

    /// Whether it is still possible, and plausible, that the score of `total` games is in `range`.
    pub(super) fn may_reach(&self, range: ScoreRange, total: u32) -> bool {
        let (points, total) = (self.counts.points(), f64::from(total));
        let left = total - self.games() as f64;
        range.meets((points / total, (points + left) / total))
            && (range.contains(self.score()) || range.meets(self.interval()))
    }
}
