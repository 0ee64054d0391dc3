//! Wald's sequential probability ratio test, generalised to pairs of unknown distribution.

use serde::{Deserialize, Serialize};

use super::Pentanomial;
use super::elo::score_from_elo;
use super::likelihood::likelihood_drop;

/// Hypotheses further from equality than this cannot be told apart by playing.
const LARGEST_ELO: f64 = 1000.0;

/// A test of "the player is `elo0` stronger" (H0) against "it is `elo1` stronger" (H1), which
/// may be asked for its verdict after every pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sprt {
    /// The Elo difference under H0.
    pub elo0: f64,
    /// The Elo difference under H1, which is greater.
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

/// Which hypothesis a finished test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The player is not `elo1` stronger.
    H0,
    /// The player is more than `elo0` stronger.
    H1,
}

/// The settings of an [`Sprt`] make no sense.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SprtError {
    /// `elo0` or `elo1` is out of range.
    #[error("an SPRT's Elo must be between -{LARGEST_ELO} and {LARGEST_ELO}, not {0:?}")]
    EloOutOfRange(f64),
    /// `elo0` is not below `elo1`.
    #[error("an SPRT's elo0 ({0}) must be less than its elo1 ({1})")]
    Unordered(f64, f64),
    /// `alpha` or `beta` is out of range.
    #[error("an SPRT's alpha and beta must be above 0 and below 0.5, not {0:?}")]
    ErrorRate(f64),
}

impl Sprt {
    /// Checks the settings, on which the other methods rely.
    pub fn validate(&self) -> Result<(), SprtError> {
        for elo in [self.elo0, self.elo1] {
            if !(-LARGEST_ELO..=LARGEST_ELO).contains(&elo) {
                return Err(SprtError::EloOutOfRange(elo));
            }
        }
        if self.elo0 >= self.elo1 {
            return Err(SprtError::Unordered(self.elo0, self.elo1));
        }
        for rate in [self.alpha, self.beta] {
            if !(rate > 0.0 && rate < 0.5) {
                return Err(SprtError::ErrorRate(rate));
            }
        }
        Ok(())
    }

    /// The log-likelihood ratio of H1 to H0, each with the distribution of pairs that suits it best.
    pub fn llr(&self, results: &Pentanomial) -> f64 {
        let drop = |elo| likelihood_drop(results.counts(), score_from_elo(elo));
        drop(self.elo0) - drop(self.elo1)
    }

    /// The ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        (self.beta.ln() - (-self.alpha).ln_1p(), (-self.beta).ln_1p() - self.alpha.ln())
    }

    /// The hypothesis to accept, or `None` while more pairs are needed.
    pub fn verdict(&self, results: &Pentanomial) -> Option<Verdict> {
        let (lower, upper) = self.bounds();
        match self.llr(results) {
            llr if llr <= lower => Some(Verdict::H0),
            llr if llr >= upper => Some(Verdict::H1),
            _ => None,
        }
    }
}
