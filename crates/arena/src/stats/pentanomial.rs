//! The results of pairs of games, played from one start with the sides swapped.

use serde::{Deserialize, Serialize};

use super::elo::elo_from_score;
use super::likelihood::{PAIR_SCORES, boundary, likelihood_drop};
use super::{EloEstimate, Z_95};

/// How many pairs gave a player 0, ½, 1, 1½ and 2 points.
///
/// The pair is the unit of evidence: a start that one side always wins gives 1–1, and no noise.
///
/// ```
/// use pathozero_arena::stats::Pentanomial;
///
/// let mut results = Pentanomial::from([4, 0, 30, 0, 15]);
/// results.add(2.0);
/// assert_eq!(results.pairs(), 50);
/// assert!(results.elo().low > 0.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pentanomial([u32; 5]);

impl From<[u32; 5]> for Pentanomial {
    fn from(counts: [u32; 5]) -> Self {
        Self(counts)
    }
}

impl Pentanomial {
    /// Counts a pair in which the player took this many points, from 0 to 2.
    pub fn add(&mut self, pair_score: f64) {
        debug_assert!((0.0..=2.0).contains(&pair_score));
        let count = &mut self.0[(2.0 * pair_score).round() as usize];
        *count = count.saturating_add(1);
    }

    /// The pairs of each kind, from two losses to two wins.
    pub fn counts(&self) -> [u32; 5] {
        self.0
    }

    /// How many pairs were played.
    pub fn pairs(&self) -> u64 {
        self.0.into_iter().map(u64::from).sum()
    }

    /// How many games were played.
    pub fn games(&self) -> u64 {
        2 * self.pairs()
    }

    /// The mean score of a game, from 0 to 1. With no games it is ½.
    pub fn score(&self) -> f64 {
        if self.pairs() == 0 { 0.5 } else { self.sum(|score| score) / self.pairs() as f64 }
    }

    /// The true scores that a likelihood-ratio test at 95% does not reject (Wilks's theorem).
    pub fn score_interval(&self) -> (f64, f64) {
        const EDGE: f64 = 1e-12;
        let score = self.score();
        let allowed = Z_95 * Z_95 / 2.0 * self.small_sample_factor();
        let plausible =
            |mean: f64| likelihood_drop(self.0, mean.clamp(EDGE, 1.0 - EDGE)) <= allowed;
        let end = |edge| if plausible(edge) { edge } else { boundary(score, edge, plausible) };
        (end(0.0), end(1.0))
    }

    /// The player's rating above the opponent's. It is always finite: a clean sweep is rated as
    /// if one more game had been drawn, and its interval runs to [`EloEstimate::LIMIT`].
    pub fn elo(&self) -> EloEstimate {
        let margin = 0.5 / (self.games() + 1) as f64;
        let (low, high) = self.score_interval();
        EloEstimate {
            elo: elo_from_score(self.score().clamp(margin, 1.0 - margin)),
            low: elo_from_score(low),
            high: elo_from_score(high),
        }
    }

    /// The sum of squares of the pairs' points about their mean.
    pub(super) fn scatter(&self) -> f64 {
        let mean = self.score();
        self.sum(|score| (2.0 * (score - mean)).powi(2))
    }

    /// The leading term of Bartlett's correction, `1 + kurtosis / 2n`. Without it, a match with
    /// only a handful of decisive pairs has an interval that is too narrow.
    fn small_sample_factor(&self) -> f64 {
        let mean = self.score();
        let [second, fourth] = [2, 4].map(|power| self.sum(|score| (score - mean).powi(power)));
        if second > 0.0 { 1.0 + fourth / (2.0 * second * second) } else { 1.0 }
    }

    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.0.into_iter().zip(PAIR_SCORES).map(|(n, score)| f64::from(n) * term(score)).sum()
    }
}
