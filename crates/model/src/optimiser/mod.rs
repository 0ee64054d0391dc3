//! Muon for the inner layers' weights and `AdamW` for the rest, over one flat vector of parameters.

mod settings;

use burn::optim::decay::WeightDecayConfig;
use burn::optim::momentum::MomentumConfig;
use burn::optim::{
    AdamW, AdamWConfig, AdamWState, AdaptiveMomentumState, AdjustLrFn, Muon, MuonConfig, Optimizer,
};
use burn::tensor::{Device, Tensor};
use pathozero_weights::{Slot, Weights};

pub use settings::{OptimiserSettings, SettingError};

use crate::tensors::{tensor, values};

pub(crate) const BETA_1: f32 = 0.9;
pub(crate) const BETA_2: f32 = 0.99;
/// Burn's default of 1e-5 would damp the many weights whose gradients are smaller than that.
pub(crate) const EPSILON: f32 = 1e-8;
/// Muon's learning rate, as a multiple of `AdamW`'s.
const MUON_RATE: f64 = 1.5;
/// The usual 5 train no better here.
pub(crate) const NEWTON_SCHULZ_STEPS: usize = 3;
/// The coefficients of each such step, and the length below which a direction is not stretched.
pub(crate) const NEWTON_SCHULZ: (f32, f32, f32) = (3.4445, -4.775, 2.0315);
pub(crate) const LEAST_NORM: f32 = 1e-7;

/// What the optimiser remembers. Clones share their tensors until one of them steps.
#[derive(Clone, Debug)]
pub(crate) struct Optimiser {
    steps: u64,
    /// The moving averages of the gradient and of its square.
    moments: [Tensor<1>; 2],
}

impl Optimiser {
    pub fn new(steps: u64, moments: [Vec<f32>; 2]) -> Self {
        Self { steps, moments: moments.map(flat) }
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
        weights: &Weights,
        gradient: Vec<f32>,
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) -> Option<(Self, Vec<f32>)> {
        let gradient = clipped(flat(gradient), settings.max_gradient_norm)?;
        let parameters = flat(weights.parameters().to_vec());
        let [moment_1, moment_2] = self.moments.clone();
        let momentum = AdaptiveMomentumState::new(self.steps as usize, moment_1, moment_2);
        let state = Some(AdamWState { momentum });
        let (mut moved, state) =
            adam(settings).step(learning_rate, parameters.clone(), gradient.clone(), state);
        let momentum = state.expect("AdamW has a state").momentum;

        // Nesterov's momentum, from the average that `AdamW` keeps anyway.
        let direction = momentum.moment_1.clone() * BETA_1 + gradient * (1.0 - BETA_1);
        let muon = muon(settings);
        for slot in weights.graph().tensors().filter(|slot| slot.is_inner) {
            let [weights, direction] = [&parameters, &direction].map(|flat| matrix(flat, slot));
            let (weights, _) = muon.step(MUON_RATE * learning_rate, weights, direction, None);
            moved = moved.slice_assign(slot.range.clone(), weights.flatten(0, 1));
        }
        let moments = [momentum.moment_1, momentum.moment_2];
        Some((Self { steps: self.steps + 1, moments }, values(moved)))
    }
}

fn adam(settings: &OptimiserSettings) -> AdamW {
    AdamWConfig::new()
        .with_beta_1(BETA_1)
        .with_beta_2(BETA_2)
        .with_epsilon(EPSILON)
        .with_weight_decay(settings.weight_decay as f32)
        .build()
}

/// Moves a matrix equally far along each singular direction (Jordan and others, *Muon*, 2024). This
/// one has no momentum of its own, and so no state.
fn muon(settings: &OptimiserSettings) -> Muon {
    MuonConfig::new()
        .with_momentum(MomentumConfig { momentum: 0.0, dampening: 0.0, nesterov: false })
        .with_weight_decay(Some(WeightDecayConfig::new((settings.weight_decay / MUON_RATE) as f32)))
        .with_ns_coefficients(NEWTON_SCHULZ)
        .with_epsilon(LEAST_NORM)
        .with_ns_steps(NEWTON_SCHULZ_STEPS)
        .with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW)
        .build()
}

/// How far [`muon`] moves a matrix along an orthogonal direction, as a multiple of the learning rate.
#[cfg(feature = "cube")]
pub(crate) fn muon_rate(slot: &Slot) -> f32 {
    let [rows, columns] = slot.matrix();
    (MUON_RATE * 0.2 * (rows.max(columns) as f64).sqrt()) as f32
}

/// A tensor's part of a flat vector, with a column for each output.
fn matrix(flat: &Tensor<1>, slot: &Slot) -> Tensor<2> {
    flat.clone().narrow(0, slot.range.start, slot.range.len()).reshape(slot.matrix())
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
    use pathozero_rules::toys::TicTacToe;
    use pathozero_weights::Architecture;

    use super::*;

    #[test]
    fn only_a_long_gradient_is_shortened() {
        let clip = |max_norm| clipped(flat(vec![3.0, -4.0]), max_norm).map(values);
        assert_eq!(clip(6.0), Some(vec![3.0, -4.0]));
        assert_eq!(clip(2.5), Some(vec![1.5, -2.0]));
        assert!(clipped(flat(vec![f32::NAN, 1.0]), 1.0).is_none());
    }

    /// The change of each parameter in a first step at the rate 0.1, with no decay.
    fn first_step(weights: &Weights, gradient: Vec<f32>) -> Vec<f32> {
        let settings = OptimiserSettings { weight_decay: 0.0, ..OptimiserSettings::default() };
        let optimiser = Optimiser::new(0, [(); 2].map(|()| vec![0.0; gradient.len()]));
        let (_, moved) = optimiser.step(weights, gradient, 0.1, &settings).unwrap();
        moved.iter().zip(weights.parameters()).map(|(new, old)| new - old).collect()
    }

    #[test]
    fn a_first_step_is_about_as_long_for_a_weak_gradient_as_for_a_strong_one() {
        let weights = Weights::random::<TicTacToe>(Architecture::default(), 1);
        let graph = weights.graph();
        let start = |name| graph.tensors().find(|slot| slot.name == name).unwrap().range.start;
        let (bias, corner) = (start("hidden.bias"), start("hidden.weight"));
        let diagonal = corner + weights.architecture().hidden + 1;
        let mut gradient = vec![0.0; weights.parameters().len()];
        for (place, slope) in [(bias, 2.0), (bias + 1, -1e-5), (corner, 1.0), (diagonal, -0.1)] {
            gradient[place] = slope;
        }
        let change = first_step(&weights, gradient);

        assert!((change[bias] + 0.1).abs() < 1e-3 && (change[bias + 1] - 0.1).abs() < 1e-3);
        assert!(change[corner] < 0.0 && (0.5..2.0).contains(&(-change[diagonal] / change[corner])));
        assert_eq!(change.iter().filter(|&&change| change != 0.0).count(), 4);
    }
}
