//! A network's prediction for one sample, held against the targets.

use std::sync::Arc;

use pathozero_data::{MoveTarget, Sample};
use pathozero_device::{Device, DeviceError};
use pathozero_inference::{CpuEvaluator, Evaluation, Evaluator, Leaf};
use pathozero_rules::{Game, MoverValue};
use pathozero_weights::Weights;
use rayon::prelude::*;

/// Enough to fill a GPU, and few enough that an interruption is noticed soon, even with search.
pub(super) const SAMPLES_AT_ONCE: usize = 1024;

/// Keeps the loss finite where a predicted score has rounded to 0 or 1.
const LEAST_PROBABILITY: f64 = 1e-8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Judgement {
    /// Unless the sample has no policy target.
    pub policy: Option<PolicyJudgement>,
    pub value_loss: f64,
    pub predicted: MoverValue,
    /// The points that the mover got.
    pub observed: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PolicyJudgement {
    pub loss: f64,
    pub top_move_is_right: bool,
}

/// A network, ready to predict on its device.
pub(super) enum Predictor<G: Game> {
    OnEachThread(Box<CpuEvaluator<G>>),
    InBatches(Box<dyn Evaluator<G>>),
}

impl<G: Game> Predictor<G> {
    pub fn new(weights: &Arc<Weights>, device: &Device) -> Self {
        if device.is_gpu() {
            Self::InBatches(device.evaluator(weights))
        } else {
            Self::OnEachThread(Box::new(CpuEvaluator::new(Arc::clone(weights))))
        }
    }

    /// Judges the samples in parallel, and keeps their order.
    pub fn judge_all(&mut self, samples: &[Sample<G>]) -> Result<Vec<Judgement>, DeviceError> {
        match self {
            Self::OnEachThread(evaluator) => {
                let worker = || (evaluator.clone(), Evaluation::default());
                let judged =
                    samples.par_iter().map_init(worker, |(evaluator, evaluation), sample| {
                        let moves = sample.position.legal_moves();
                        evaluator.evaluate_one(&sample.position, &moves, evaluation);
                        judge(sample, &moves, evaluation)
                    });
                Ok(judged.collect())
            }
            Self::InBatches(evaluator) => {
                let moves: Vec<_> =
                    samples.par_iter().map(|sample| sample.position.legal_moves()).collect();
                let leaves: Vec<_> = (samples.iter().zip(&moves))
                    .map(|(sample, moves)| Leaf { position: &sample.position, moves })
                    .collect();
                let mut evaluations = vec![Evaluation::default(); samples.len()];
                evaluator.evaluate(&leaves, &mut evaluations);
                DeviceError::check(evaluator.as_ref())?;
                let all = (samples, &moves, &evaluations).into_par_iter();
                Ok(all
                    .map(|(sample, moves, evaluation)| judge(sample, moves, evaluation))
                    .collect())
            }
        }
    }
}

fn judge<G: Game>(sample: &Sample<G>, moves: &[G::Move], evaluation: &Evaluation) -> Judgement {
    let Evaluation { value, logits, .. } = evaluation;
    Judgement {
        policy: sample.move_target(moves).map(|target| PolicyJudgement {
            loss: policy_loss(logits, &target),
            top_move_is_right: target.is_best(top_move(logits)),
        }),
        value_loss: value_loss(*value, sample.value),
        predicted: *value,
        observed: sample.outcome.score(sample.position.mover()),
    }
}

/// The cross-entropy of a distribution, or −ln of the probability of a set of right answers.
fn policy_loss(logits: &[f32], target: &MoveTarget) -> f64 {
    let logits = logits.iter().map(|&logit| f64::from(logit));
    let log_total = log_sum_exp(logits.clone());
    match target {
        MoveTarget::Distribution(shares) => {
            logits.zip(shares).map(|(logit, &share)| f64::from(share) * (log_total - logit)).sum()
        }
        MoveTarget::AnyOf(is_right) => {
            let right = logits.zip(is_right).filter_map(|(logit, right)| right.then_some(logit));
            log_total - log_sum_exp(right)
        }
    }
}

/// The binary cross-entropy of the expected score.
fn value_loss(predicted: MoverValue, target: MoverValue) -> f64 {
    let [predicted, target] = [predicted, target].map(|value| f64::from(value.0).midpoint(1.0));
    let predicted = predicted.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
    -target * predicted.ln() - (1.0 - target) * (1.0 - predicted).ln()
}

fn log_sum_exp(logits: impl Iterator<Item = f64> + Clone) -> f64 {
    let top = logits.clone().fold(f64::NEG_INFINITY, f64::max);
    top + logits.map(|logit| (logit - top).exp()).sum::<f64>().ln()
}

/// The first of the likeliest moves.
fn top_move(logits: &[f32]) -> usize {
    (0..logits.len()).min_by(|&one, &other| logits[other].total_cmp(&logits[one])).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-5, "{actual} is not {expected}");
    }

    #[test]
    fn policy_losses_match_worked_values() {
        // The probabilities are 1/8, 2/8 and 5/8, whatever is added to all logits.
        let logits = [1.0_f32, 2.0, 5.0].map(|odds| odds.ln() + 3.0);
        let halves = MoveTarget::Distribution(vec![0.5, 0.5, 0.0]);
        assert_near(policy_loss(&logits, &halves), 2.5 * std::f64::consts::LN_2);
        let ends = MoveTarget::AnyOf(vec![true, false, true]);
        assert_near(policy_loss(&logits, &ends), -0.75_f64.ln());
        assert_near(policy_loss(&[0.0, 2000.0, -2000.0], &ends), 2000.0);
    }

    #[test]
    fn value_losses_match_worked_values() {
        assert_near(value_loss(MoverValue(0.5), MoverValue(-1.0)), 4.0_f64.ln());
        assert_near(value_loss(MoverValue(0.5), MoverValue(0.0)), -0.5 * (3.0_f64 / 16.0).ln());
        assert!(value_loss(MoverValue(1.0), MoverValue(-1.0)).is_finite());
        assert!(value_loss(MoverValue(f32::NAN), MoverValue(1.0)).is_nan());
    }
}
