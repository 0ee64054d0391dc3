//! `AdamW` over one flat vector of parameters.

use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};
use serde::{Deserialize, Serialize};

use crate::tensors::{tensor, values};

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.99;
/// Burn's default of 1e-5 would damp the many weights whose gradients are smaller than that.
const EPSILON: f32 = 1e-8;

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
        Self { weight_decay: 0.01, average_decay: 0.99, max_gradient_norm: 5.0, value_weight: 1.0 }
    }
}

impl OptimiserSettings {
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
        check("value_weight", self.value_weight, "from 0 to 100", |value| {
            (0.0..=100.0).contains(value)
        })
    }
}

/// What `AdamW` remembers. Clones share their tensors until one of them steps.
#[derive(Clone, Debug)]
pub(crate) struct Adam {
    steps: u64,
    /// The moving averages of the gradient and of its square.
    moments: [Tensor<1>; 2],
}

impl Adam {
    pub fn new(steps: u64, moments: [Vec<f32>; 2]) -> Self {
        Self::on(&Device::flex(), steps, moments)
    }

    pub fn on(device: &Device, steps: u64, moments: [Vec<f32>; 2]) -> Self {
        let shape = [moments[0].len()];
        Self { steps, moments: moments.map(|moment| tensor(moment, shape, device)) }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn moments(&self) -> [Vec<f32>; 2] {
        self.moments.clone().map(values)
    }

    /// The state and the parameters after one step, unless the gradient is not finite.
    pub fn step(
        &self,
        parameters: &[f32],
        gradient: Vec<f32>,
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) -> Option<(Self, Vec<f32>)> {
        let gradient = clipped(flat(gradient), settings.max_gradient_norm)?;
        let (adam, parameters) =
            self.clone().update(flat(parameters.to_vec()), gradient, learning_rate, settings);
        Some((adam, values(parameters)))
    }

    /// The same for a gradient that is clipped, on any device.
    pub fn update(
        self,
        parameters: Tensor<1>,
        gradient: Tensor<1>,
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) -> (Self, Tensor<1>) {
        let [moment_1, moment_2] = self.moments;
        let momentum = AdaptiveMomentumState::new(self.steps as usize, moment_1, moment_2);
        let optimiser = AdamWConfig::new()
            .with_beta_1(BETA_1)
            .with_beta_2(BETA_2)
            .with_epsilon(EPSILON)
            .with_weight_decay(settings.weight_decay as f32)
            .build();
        let (parameters, state) =
            optimiser.step(learning_rate, parameters, gradient, Some(AdamWState { momentum }));
        let momentum = state.expect("AdamW has a state").momentum;
        let moments = [momentum.moment_1, momentum.moment_2];
        (Self { steps: self.steps + 1, moments }, parameters)
    }
}

/// The gradient, no longer than `max_norm`, unless it is not finite.
fn clipped(gradient: Tensor<1>, max_norm: f64) -> Option<Tensor<1>> {
    let norm = gradient.clone().square().sum().into_scalar::<f64>().sqrt();
    norm.is_finite()
        .then(|| if norm > max_norm { gradient.mul_scalar(max_norm / norm) } else { gradient })
}

fn flat(values: Vec<f32>) -> Tensor<1> {
    let shape = [values.len()];
    tensor(values, shape, &Device::flex())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_gradient_is_shortened() {
        let clip = |max_norm| clipped(flat(vec![3.0, -4.0]), max_norm).map(values);
        assert_eq!(clip(6.0), Some(vec![3.0, -4.0]));
        assert_eq!(clip(2.5), Some(vec![1.5, -2.0]));
        assert!(clipped(flat(vec![f32::NAN, 1.0]), 1.0).is_none());
    }

    #[test]
    fn the_first_step_moves_each_parameter_by_the_learning_rate() {
        let settings = OptimiserSettings { weight_decay: 1.0, ..OptimiserSettings::default() };
        let adam = Adam::new(0, [vec![0.0; 3], vec![0.0; 3]]);
        let (_, moved) = adam.step(&[1.0; 3], vec![2.0, -1e-5, 0.0], 0.1, &settings).unwrap();
        for (moved, expected) in moved.into_iter().zip([0.8, 1.0, 0.9]) {
            assert!((moved - expected).abs() < 1e-3, "{moved} is not {expected}");
        }
    }

    #[test]
    fn a_setting_out_of_range_is_named() {
        let default = OptimiserSettings::default();
        assert_eq!(default.validate(), Ok(()));
        let error = OptimiserSettings { average_decay: 1.0, ..default }.validate().unwrap_err();
        assert_eq!(error.to_string(), "`average_decay` must be at least 0 and below 1, and is 1");
        assert!(OptimiserSettings { value_weight: f64::NAN, ..default }.validate().is_err());
    }
}
