//! The `[optimiser]` table of a recipe.

use pathozero_weights::Head;
use serde::{Deserialize, Serialize};

/// How a gradient becomes a change of the weights. The learning rate is given at each step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OptimiserSettings {
    /// Each step shrinks the weights by this times the learning rate.
    pub weight_decay: f64,
    /// The share of the playing weights that each step keeps. At 0 they are the newest weights.
    pub average_decay: f64,
    /// A longer gradient is scaled down to this length.
    pub max_gradient_norm: f64,
    /// What the value loss counts for, beside the policy loss.
    pub value_weight: f64,
    /// What the loss of the forecasts of a game's end counts for.
    pub forecast_weight: f64,
    /// The policy learns more from a position that turned out better than the network expected, and
    /// less from one that turned out worse. Its weight is e to this times the difference, and 4 at most.
    pub optimism: f64,
}

/// A setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` must be {range}, and is {value}")]
pub struct SettingError {
    key: &'static str,
    range: &'static str,
    value: f64,
}

impl Default for OptimiserSettings {
    fn default() -> Self {
        Self {
            weight_decay: 0.01,
            average_decay: 0.98,
            max_gradient_norm: 5.0,
            value_weight: 1.0,
            forecast_weight: 3.0,
            optimism: 0.0,
        }
    }
}

impl OptimiserSettings {
    /// What one example's loss counts for in the mean over a batch of so many.
    pub(crate) fn loss_weight(&self, head: Head, examples: usize) -> f32 {
        let weight = match head {
            Head::Policy => 1.0,
            Head::Value => self.value_weight,
            Head::Forecast => self.forecast_weight,
        };
        (weight / examples as f64) as f32
    }

    /// Checks that each setting is in range.
    pub fn validate(&self) -> Result<(), SettingError> {
        let check = |key, value: f64, range, holds: fn(&f64) -> bool| {
            holds(&value).then_some(()).ok_or(SettingError { key, range, value })
        };
        check("weight_decay", self.weight_decay, "from 0 to 10", |value| {
            (0.0..=10.0).contains(value)
        })?;
        check("average_decay", self.average_decay, "at least 0 and below 1", |value| {
            (0.0..1.0).contains(value)
        })?;
        check("max_gradient_norm", self.max_gradient_norm, "finite and above 0", |value| {
            value.is_finite() && *value > 0.0
        })?;
        let is_weight = |value: &f64| (0.0..=100.0).contains(value);
        check("value_weight", self.value_weight, "from 0 to 100", is_weight)?;
        check("forecast_weight", self.forecast_weight, "from 0 to 100", is_weight)?;
        check("optimism", self.optimism, "from 0 to 10", |value| (0.0..=10.0).contains(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_out_of_range_is_named() {
        let default = OptimiserSettings::default();
        assert_eq!(default.validate(), Ok(()));
        let error = OptimiserSettings { average_decay: 1.0, ..default }.validate().unwrap_err();
        assert_eq!(error.to_string(), "`average_decay` must be at least 0 and below 1, and is 1");
        assert!(OptimiserSettings { value_weight: f64::NAN, ..default }.validate().is_err());
    }
}
