//! A range of scores.

use std::fmt;
use std::str::FromStr;

/// The scores from `low` to `high`, both included, written as in `0.4,0.6`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoreRange {
    low: f64,
    high: f64,
}

/// Text that is not a [`ScoreRange`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected LOW,HIGH with 0 <= LOW <= HIGH <= 1, such as 0.4,0.6")]
pub struct ParseRangeError;

impl ScoreRange {
    /// Whether `score` is in the range.
    pub fn contains(self, score: f64) -> bool {
        self.meets((score, score))
    }

    /// Whether some number of wins out of `games` is a score in the range.
    pub fn is_reachable_in(self, games: u32) -> bool {
        let wins = (self.middle() * f64::from(games)).round();
        self.contains(wins / f64::from(games))
    }

    pub(super) fn middle(self) -> f64 {
        self.low.midpoint(self.high)
    }

    pub(super) fn meets(self, (low, high): (f64, f64)) -> bool {
        low <= self.high && self.low <= high
    }

    pub(super) fn widened(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }
}

impl FromStr for ScoreRange {
    type Err = ParseRangeError;

    fn from_str(text: &str) -> Result<Self, ParseRangeError> {
        let (low, high) = text.split_once(',').ok_or(ParseRangeError)?;
        match (low.trim().parse(), high.trim().parse()) {
            (Ok(low), Ok(high)) if [0.0, low, high, 1.0].is_sorted() => Ok(Self { low, high }),
            _ => Err(ParseRangeError),
        }
    }
}

impl fmt::Display for ScoreRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.low, self.high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_ordered_and_within_0_and_1() {
        for text in ["", "0.5", "0.6,0.4", "-0.1,0.5", "0.5,1.1", "NaN,0.5", "0.1,0.2,0.3"] {
            assert_eq!(text.parse::<ScoreRange>(), Err(ParseRangeError), "{text}");
        }
        let narrow: ScoreRange = "0.41, 0.45".parse().unwrap();
        assert!(narrow.is_reachable_in(20) && !narrow.is_reachable_in(10));
    }
}
