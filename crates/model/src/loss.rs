//! One example's losses, and their gradient with respect to the network's outputs.
//!
//! Lists of moves differ too much in length to be padded into a tensor, so this step is written out.

use pathozero_data::{Example, MoveTarget};
use pathozero_kernels::softmax;

use crate::OptimiserSettings;

/// The losses of one example, in nats. A head without a target has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExampleLoss {
    /// The policy's loss over the legal moves.
    pub policy: Option<f32>,
    /// The binary cross-entropy of the expected score.
    pub value: Option<f32>,
}

impl ExampleLoss {
    pub(crate) fn is_finite(self) -> bool {
        self.policy.into_iter().chain(self.value).all(f32::is_finite)
    }
}

/// What each head's loss is multiplied by in the objective.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LossWeights {
    pub policy: f32,
    pub value: f32,
    pub forecast: f32,
}

impl LossWeights {
    /// For the mean over a batch of this many examples.
    pub fn of(settings: &OptimiserSettings, examples: usize) -> Self {
        let share = |weight: f64| (weight / examples as f64) as f32;
        Self {
            policy: share(1.0),
            value: share(settings.value_weight),
            forecast: share(settings.forecast_weight),
        }
    }
}

/// Adds to `gradient` that of the weighted losses. `outputs` is the policy vector and then the
/// value's logit.
pub(crate) fn differentiate(
    example: &Example,
    outputs: &[f32],
    weights: LossWeights,
    gradient: &mut [f32],
) -> ExampleLoss {
    let policy = example.policy.as_ref().map(|target| {
        let logits: Vec<f32> = example.moves.logits(outputs).collect();
        let (loss, slopes) = policy_loss(&logits, target);
        for (places, slope) in example.moves.moves().zip(slopes) {
            for &place in places {
                gradient[place as usize] += weights.policy * slope;
            }
        }
        loss
    });
    let value = example.value.map(|target| {
        let place = outputs.len() - 1;
        let (loss, slope) = value_loss(outputs[place], target.score());
        gradient[place] += weights.value * slope;
        loss
    });
    let weight = weights.forecast / example.forecasts.len() as f32;
    for &(place, came_true) in &example.forecasts {
        let error = sigmoid(outputs[place as usize]) - f32::from(came_true);
        gradient[place as usize] += weight * error;
    }
    ExampleLoss { policy, value }
}

/// The loss, and its derivative by each logit.
fn policy_loss(logits: &[f32], target: &MoveTarget) -> (f32, Vec<f32>) {
    let mut slopes = logits.to_vec();
    let log_total = softmax(&mut slopes);
    let (loss, wanted) = match target {
        MoveTarget::Distribution(shares) => {
            let surprises = logits.iter().map(|logit| log_total - logit);
            (surprises.zip(shares).map(|(surprise, share)| share * surprise).sum(), shares.clone())
        }
        MoveTarget::AnyOf(right) => {
            let only_right = |(&logit, &right)| if right { logit } else { f32::NEG_INFINITY };
            let mut shares: Vec<_> = logits.iter().zip(right).map(only_right).collect();
            (log_total - softmax(&mut shares), shares)
        }
    };
    assert_eq!(wanted.len(), logits.len(), "a target has an entry for each move");
    let mass: f32 = wanted.iter().sum();
    for (slope, wanted) in slopes.iter_mut().zip(wanted) {
        *slope = *slope * mass - wanted;
    }
    (loss, slopes)
}

/// The binary cross-entropy of `sigmoid(logit)` against `score`, and its derivative by the logit.
fn value_loss(logit: f32, score: f32) -> (f32, f32) {
    let softplus = logit.max(0.0) + (-logit.abs()).exp().ln_1p();
    (softplus - score * logit, sigmoid(logit) - score)
}

fn sigmoid(logit: f32) -> f32 {
    (1.0 + (-logit).exp()).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: f32, expected: f32) {
        assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
    }

    #[test]
    fn losses_have_their_worked_values() {
        let logits = [1.0_f32, 2.0, 5.0].map(f32::ln);
        let distribution = MoveTarget::Distribution(vec![0.5, 0.5, 0.0]);
        assert_near(policy_loss(&logits, &distribution).0, 8.0_f32.ln().midpoint(4.0_f32.ln()));
        let either = MoveTarget::AnyOf(vec![true, false, true]);
        assert_near(policy_loss(&logits, &either).0, -0.75_f32.ln());
        assert_near(value_loss(3.0_f32.ln(), 1.0).0, -0.75_f32.ln());
    }

    #[test]
    fn extreme_logits_do_not_overflow() {
        let (loss, slopes) = policy_loss(&[300.0, -200.0], &MoveTarget::AnyOf(vec![false, true]));
        assert_eq!((loss, slopes), (500.0, vec![1.0, -1.0]));
        assert_eq!(value_loss(-200.0, 1.0), (200.0, -1.0));
    }
}
