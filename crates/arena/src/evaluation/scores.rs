//! Proper scoring rules: only the true chances score best, so neither gloom nor caution pays.

use serde::Serialize;

/// Keeps the log loss finite where a prediction has rounded to 0 or 1.
const LEAST_PROBABILITY: f64 = 1e-8;

/// How far predicted scores, from 0 to 1, were from the games' outcomes. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ProperScores {
    /// The mean squared error.
    pub brier: f32,
    /// The mean binary cross-entropy, in nats.
    pub log_loss: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ScoreTally {
    count: u64,
    squared_error: f64,
    log_loss: f64,
    observed: f64,
    observed_squared: f64,
}

impl ScoreTally {
    pub fn add(&mut self, predicted: f64, observed: f64) {
        self.count += 1;
        self.squared_error += (predicted - observed).powi(2);
        self.log_loss += log_loss(predicted, observed);
        self.observed += observed;
        self.observed_squared += observed.powi(2);
    }

    pub fn of_predictions(&self) -> Option<ProperScores> {
        let brier = self.mean(self.squared_error)? as f32;
        Some(ProperScores { brier, log_loss: self.mean(self.log_loss)? as f32 })
    }

    /// Those of always predicting the mean outcome, which is the best that a constant can do.
    pub fn of_constant_guess(&self) -> Option<ProperScores> {
        let guess = self.mean(self.observed)?;
        let brier = (self.mean(self.observed_squared)? - guess.powi(2)) as f32;
        Some(ProperScores { brier, log_loss: log_loss(guess, guess) as f32 })
    }

    fn mean(&self, sum: f64) -> Option<f64> {
        (self.count > 0).then(|| sum / self.count as f64)
    }
}

fn log_loss(predicted: f64, observed: f64) -> f64 {
    let predicted = predicted.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
    -observed * predicted.ln() - (1.0 - observed) * (1.0 - predicted).ln()
}
