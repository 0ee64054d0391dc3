//! One example's losses, and their gradient with respect to the network's outputs.
//!
//! Training, validation and `evaluate` all use these. Only the GPU's fused kernel has its own.

use pathozero_kernels::softmax;
use pathozero_weights::{Head, HeadLosses, Outputs};

use crate::{Example, MoveTarget};

impl Example {
    /// The most that [optimism](Self::emphasis) makes a policy target count for.
    pub const MOST_EMPHASIS: f32 = 4.0;

    /// What the policy target counts for, given how much better the position turned out than these
    /// outputs say.
    ///
    /// A search most needs the prior of a move that changes its mind. This is advantage-weighted
    /// regression (Peng and others, 2019), to the end of `KataGo`'s optimistic policy.
    pub fn emphasis(&self, outputs: Outputs<'_>, optimism: f32) -> f32 {
        let advantage = self.value.map_or(0.0, |target| target.0 - outputs.value().0);
        (optimism * advantage).exp().min(Self::MOST_EMPHASIS)
    }

    /// Whether there is anything for this head to learn.
    pub fn has_target(&self, head: Head) -> bool {
        match head {
            Head::Policy => self.policy.is_some(),
            Head::Value => self.value.is_some(),
            Head::Forecast => !self.forecasts.is_empty(),
        }
    }

    /// How far a network's outputs are from the targets.
    pub fn losses(&self, outputs: Outputs<'_>) -> HeadLosses {
        self.differentiate(outputs, |_| 0.0, |_, _| ())
    }

    /// The same, and tells `slope` each term of the gradient of their weighted sum, with its place.
    pub fn differentiate(
        &self,
        outputs: Outputs<'_>,
        weight: impl Fn(Head) -> f32,
        mut slope: impl FnMut(usize, f32),
    ) -> HeadLosses {
        HeadLosses::from_fn(|head| match head {
            Head::Policy => {
                let target = self.policy.as_ref()?;
                let logits: Vec<f32> = self.moves.logits(outputs.policy()).collect();
                let (loss, slopes) = policy_loss(&logits, target);
                for (places, of_move) in self.moves.moves().zip(slopes) {
                    for &place in places {
                        slope(place as usize, weight(head) * of_move);
                    }
                }
                Some(loss)
            }
            Head::Value => {
                let (loss, of_logit) = logistic_loss(outputs.value_logit(), self.value?.score());
                slope(Outputs::value_place(outputs.0.len()), weight(head) * of_logit);
                Some(loss)
            }
            Head::Forecast => {
                let count = self.forecasts.len() as f32;
                let losses = self.forecasts.iter().map(|&(place, came_true)| {
                    let (loss, of_logit) =
                        logistic_loss(outputs.policy()[place as usize], came_true.into());
                    slope(place as usize, weight(head) / count * of_logit);
                    loss / count
                });
                losses.reduce(|sum, loss| sum + loss)
            }
        })
    }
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
fn logistic_loss(logit: f32, score: f32) -> (f32, f32) {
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
        assert_near(logistic_loss(3.0_f32.ln(), 1.0).0, -0.75_f32.ln());
    }

    #[test]
    fn extreme_logits_do_not_overflow() {
        let (loss, slopes) = policy_loss(&[300.0, -200.0], &MoveTarget::AnyOf(vec![false, true]));
        assert_eq!((loss, slopes), (500.0, vec![1.0, -1.0]));
        assert_eq!(logistic_loss(-200.0, 1.0), (200.0, -1.0));
    }
}
