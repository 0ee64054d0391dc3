//! One side's clock under Canadian byo-yomi, and its share for each move.

use std::time::Duration;

/// Main time is spread as if this many moves were always still to come.
const MOVES_TO_COME: u32 = 15;
/// The part of a move's share that is spent. The rest covers overrun and delay.
const SAFETY: f64 = 0.8;

/// Time in which a number of moves must be made.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Period {
    pub time: Duration,
    pub moves: u32,
}

impl Period {
    fn per_move(self) -> Duration {
        self.time.checked_div(self.moves).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    /// What is left. With no moves to make, it is main time.
    pub left: Period,
    pub overtime: Period,
}

impl Clock {
    /// `None` for the settings that mean no limit: overtime with no moves, or no time at all.
    pub fn new(main: Duration, overtime: Period) -> Option<Self> {
        let is_limited = if overtime.time.is_zero() { !main.is_zero() } else { overtime.moves > 0 };
        is_limited.then_some(Self { left: Period { time: main, moves: 0 }, overtime })
    }

    /// How long the next move may take.
    pub fn allowance(self) -> Duration {
        let share = match self.left {
            Period { time, moves: 0 } => time / MOVES_TO_COME + self.overtime.per_move(),
            period => period.per_move(),
        };
        share.mul_f64(SAFETY)
    }

    /// Keeps time for a controller that sends no `time_left`.
    pub fn spend(&mut self, mut spent: Duration) {
        if self.left.moves == 0 && spent >= self.left.time {
            spent = spent.saturating_sub(self.left.time);
            self.left = self.overtime;
        }
        self.left = match self.left {
            Period { moves: 1, .. } => self.overtime,
            Period { time, moves } => {
                Period { time: time.saturating_sub(spent), moves: moves.saturating_sub(1) }
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_time_gives_way_to_periods_that_renew() {
        let seconds = Duration::from_secs;
        let mut clock = Clock::new(seconds(15), Period { time: seconds(20), moves: 2 }).unwrap();
        let mut allowances = vec![clock.allowance()];
        for spent in [15 + 5, 1, 10] {
            clock.spend(seconds(spent));
            allowances.push(clock.allowance());
        }
        assert_eq!(allowances, [1 + 10, 15, 10, 10].map(|share| seconds(share).mul_f64(SAFETY)));
    }
}
