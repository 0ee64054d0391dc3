//! The logistic Elo scale, on which 400 points multiply the odds by ten.

use std::f64::consts::LN_10;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Elo points in one unit of log-odds.
pub(super) const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// A difference in Elo, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EloEstimate {
    /// The best estimate.
    pub elo: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl EloEstimate {
    /// Stands for infinity, at an end of a match's interval that its games do not bound.
    pub const LIMIT: f64 = 3000.0;

    pub(super) fn around(elo: f64, margin: f64) -> Self {
        Self { elo, low: elo - margin, high: elo + margin }
    }
}

/// Whole points, as in `+35 [-12, +83]`.
impl fmt::Display for EloEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [elo, low, high] = [self.elo, self.low, self.high].map(|elo| elo.round() as i64);
        write!(f, "{elo:+} [{low:+}, {high:+}]")
    }
}

/// The expected score of a player who is `elo` points stronger.
pub(super) fn score_from_elo(elo: f64) -> f64 {
    logistic(elo / ELO_PER_LOGIT)
}

/// The inverse of [`score_from_elo`], kept within [`EloEstimate::LIMIT`].
pub(super) fn elo_from_score(score: f64) -> f64 {
    (ELO_PER_LOGIT * (score / (1.0 - score)).ln()).clamp(-EloEstimate::LIMIT, EloEstimate::LIMIT)
}

pub(super) fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}
