//! The losses of a whole batch, on the device. They are those of [`crate::loss`].

use burn::tensor::Tensor;
use burn::tensor::activation::log_sigmoid;
use pathozero_data::{Example, MoveTarget};
use pathozero_rules::{MoverValue, PolicyIndices};

use super::tiles::Tiles;
use crate::tensors::tensor;

/// The columns of a batch's losses: the policy's, and then the value's.
pub(super) const HEADS: usize = 2;

/// The target of a move that is only padding.
const NO_MOVE: f32 = -1.0;
/// A logit with no probability. It is finite, since a shader need not honour infinities.
const EXCLUDED: f32 = -1e30;

/// What a batch's outputs should be.
pub(super) struct Targets {
    moves: Tiles,
    /// Indexed `[example][move]`: a share of the policy, or 1 for a right answer.
    policy: Vec<f32>,
    /// For each example, 1 if its policy target is a set of right answers.
    is_any_of: Vec<f32>,
    scores: Vec<f32>,
}

/// What a batch's forecasts should be, indexed `[example][output]`.
pub(super) struct Forecasts {
    came_true: Vec<f32>,
    /// Each output's share of its example's loss: 0 unless it is a forecast.
    shares: Vec<f32>,
}

impl Forecasts {
    /// For a network that has `outputs` numbers for each example.
    pub fn of(examples: &[Example], outputs: usize) -> Self {
        let [mut came_true, mut shares] = [(); 2].map(|()| vec![0.0; examples.len() * outputs]);
        for (row, Example { forecasts, .. }) in examples.iter().enumerate() {
            for &(place, truth) in forecasts {
                let place = row * outputs + place as usize;
                (came_true[place], shares[place]) =
                    (truth.into(), (forecasts.len() as f32).recip());
            }
        }
        Self { came_true, shares }
    }

    /// The sum over the examples.
    pub fn loss(self, outputs: Tensor<2>) -> Tensor<1> {
        let [came_true, shares] = [self.came_true, self.shares]
            .map(|numbers| tensor(numbers, outputs.dims(), &outputs.device()));
        (value_losses(outputs, came_true) * shares).sum()
    }
}

impl Targets {
    /// For a network that has `outputs` numbers for each example.
    pub fn of(examples: &[Example], outputs: usize) -> Self {
        let no_moves = PolicyIndices::default();
        let lists = examples
            .iter()
            .map(|example| if example.policy.is_some() { &example.moves } else { &no_moves });
        let moves = Tiles::new(&lists.collect::<Vec<_>>(), outputs);

        let mut policy = vec![NO_MOVE; examples.len() * moves.row_len];
        for (example, row) in examples.iter().zip(policy.chunks_mut(moves.row_len)) {
            match &example.policy {
                None => {}
                Some(MoveTarget::Distribution(shares)) => {
                    row[..shares.len()].copy_from_slice(shares);
                }
                Some(MoveTarget::AnyOf(right)) => {
                    row.iter_mut().zip(right).for_each(|(target, &right)| *target = right.into());
                }
            }
        }
        let each = |number: fn(&Example) -> f32| examples.iter().map(number).collect();
        Self {
            moves,
            policy,
            is_any_of: each(|example| matches!(example.policy, Some(MoveTarget::AnyOf(_))).into()),
            scores: each(|example| example.value.map_or(0.0, MoverValue::score)),
        }
    }

    /// A row of [`HEADS`] losses for each example. That of a head with no target means nothing.
    pub fn losses(self, outputs: Tensor<2>) -> Tensor<2> {
        let ([count, width], device) = (outputs.dims(), outputs.device());
        let column = |numbers| tensor(numbers, [count, 1], &device);
        let targets = tensor(self.policy, [count, self.moves.row_len], &device);
        let value_logits = outputs.clone().narrow(1, width - 1, 1);
        let policy = policy_losses(self.moves.logits(outputs), targets, column(self.is_any_of));
        Tensor::cat(vec![policy, value_losses(value_logits, column(self.scores))], 1)
    }
}

/// Which of the [`HEADS`] have a target.
pub(super) fn has_targets(example: &Example) -> [bool; HEADS] {
    [example.policy.is_some(), example.value.is_some()]
}

/// The cross-entropy of a distribution, or −ln of the probability of a set of right answers.
fn policy_losses(logits: Tensor<2>, targets: Tensor<2>, is_any_of: Tensor<2>) -> Tensor<2> {
    let legal = logits.clone().mask_fill(targets.clone().lower_scalar(0.0), EXCLUDED);
    let right = logits.clone().mask_fill(targets.clone().lower_equal_scalar(0.0), EXCLUDED);
    let log_total = log_sum_exp(legal);
    let cross_entropy = ((log_total.clone() - logits) * targets.clamp_min(0.0)).sum_dim(1);
    cross_entropy.mask_where(is_any_of.greater_scalar(0.0), log_total - log_sum_exp(right))
}

/// The binary cross-entropy of `sigmoid(logit)` against a score.
fn value_losses(logits: Tensor<2>, scores: Tensor<2>) -> Tensor<2> {
    -log_sigmoid(-logits.clone()) - scores * logits
}

/// Of each row.
fn log_sum_exp(logits: Tensor<2>) -> Tensor<2> {
    let largest = logits.clone().detach().max_dim(1);
    (logits - largest.clone()).exp().sum_dim(1).log() + largest
}
