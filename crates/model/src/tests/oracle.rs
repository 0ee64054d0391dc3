//! Our kernels and losses against Burn's own operations, on trained weights.

use std::sync::Arc;

use burn::tensor::activation::{log_sigmoid, log_softmax};
use burn::tensor::{Device, Tensor};
use pathozero_data::{Example, MoveTarget};
use pathozero_inference::{self as inference, Evaluation, Evaluator};
use pathozero_rules::toys::{DotsAndBoxes, TicTacToe};
use pathozero_rules::{Game, MoverValue, Position};
use pathozero_weights::Head;

use super::{assert_close, examples, positions, trained, untrained};
use crate::OptimiserSettings;
use crate::gradient::Gradient;
use crate::network::Network;
use crate::operations::{Fused, Stock};
use crate::tensors::{tensor, values};

/// More than one micro-batch, and not a whole number of them.
const COUNT: usize = 45;
const VALUE_WEIGHT: f32 = 0.7;
const FORECAST_WEIGHT: f32 = 1.6;
const OPTIMISM: f32 = 2.5;

fn binary_cross_entropy(row: &Tensor<2>, place: usize, truth: f32) -> Tensor<1> {
    let logit = row.clone().narrow(1, place, 1).sum();
    -(log_sigmoid(logit.clone()) * truth + log_sigmoid(-logit) * (1.0 - truth))
}

fn forecast_loss(example: &Example, row: &Tensor<2>) -> Tensor<1> {
    let losses = example.forecasts.iter().map(|&(place, came_true)| {
        binary_cross_entropy(row, place as usize, came_true.into()) / example.forecasts.len() as f32
    });
    losses.fold(row.clone().sum() * 0.0, |sum, loss| sum + loss)
}

/// An example's policy loss, from its row of outputs, with nothing but Burn's operations.
fn policy_loss(example: &Example, row: &Tensor<2>) -> Tensor<1> {
    let ([_, width], device) = (row.dims(), row.device());
    let count = example.moves.moves().len();
    let mut sums = vec![0.0; width * count];
    for (column, places) in example.moves.moves().enumerate() {
        for &place in places {
            sums[place as usize * count + column] += 1.0;
        }
    }
    let log_policy = log_softmax(row.clone().matmul(tensor(sums, [width, count], &device)), 1);
    let by_move = |shares| tensor(shares, [1, count], &device);
    match &example.policy {
        None => log_policy.sum() * 0.0,
        Some(MoveTarget::Distribution(shares)) => -(log_policy * by_move(shares.clone())).sum(),
        Some(MoveTarget::AnyOf(right)) => {
            let right = by_move(right.iter().map(|&right| f32::from(right)).collect());
            -(log_policy.exp() * right).sum().log()
        }
    }
}

fn value_loss(example: &Example, row: &Tensor<2>) -> Tensor<1> {
    match example.value.map(MoverValue::score) {
        Some(score) => binary_cross_entropy(row, row.dims()[1] - 1, score),
        None => row.clone().sum() * 0.0,
    }
}

/// No gradient flows through it.
fn emphasis(example: &Example, row: &Tensor<2>) -> Tensor<1> {
    let value = (row.clone().narrow(1, row.dims()[1] - 1, 1).sum() / 2.0).tanh().detach();
    match example.value {
        Some(target) => ((-value + target.0) * OPTIMISM).exp().clamp_max(4.0),
        None => value.ones_like(),
    }
}

fn gradients_agree<G: Game>(tolerance: f32) {
    let batch = examples::<G>(COUNT);
    let weights = trained(untrained::<G>(), &batch, 20).playing_weights();
    let settings = OptimiserSettings {
        value_weight: VALUE_WEIGHT.into(),
        forecast_weight: FORECAST_WEIGHT.into(),
        optimism: OPTIMISM.into(),
        ..OptimiserSettings::default()
    };
    let ours = Gradient::of::<Fused>(&weights, &batch, &settings).unwrap();

    let network = Network::new(&weights, &Device::flex().autodiff());
    let rows =
        network.forward::<Stock>(batch.iter().map(|example| &example.inputs)).chunk(COUNT, 0);
    let [policies, scores, forecasts, emphases] =
        [policy_loss, value_loss, forecast_loss, emphasis].map(|loss| {
            Tensor::cat(
                batch.iter().zip(&rows).map(|(example, row)| loss(example, row)).collect(),
                0,
            )
        });
    let whole = policies.clone() * emphases
        + scores.clone() * VALUE_WEIGHT
        + forecasts.clone() * FORECAST_WEIGHT;
    let expected = network.flat_gradient(whole.mean().backward());

    for (head, expected) in Head::ALL.into_iter().zip([policies, scores, forecasts]) {
        let found: Vec<_> = ours.losses.iter().map(|losses| losses[head].unwrap_or(0.0)).collect();
        assert_close(head.name(), &found, &values(expected), 1e-4);
    }
    assert_eq!(ours.slopes.len(), weights.parameters().len());
    for slot in weights.graph().tensors() {
        let range = || slot.range.clone();
        assert_close(&slot.name, &ours.slopes[range()], &expected[range()], tolerance);
    }
}

fn evaluations_agree<G: Game>() {
    let batch = examples::<G>(COUNT);
    let weights = trained(untrained::<G>(), &batch, 40).playing_weights();
    let outputs = values(
        Network::new(&weights, &Device::flex())
            .forward::<Stock>(batch.iter().map(|example| &example.inputs)),
    );
    let rows = outputs.chunks_exact(G::ENCODING.policy_len() + 1);

    let mut evaluator = inference::Network::new(Arc::new(weights));
    let mut evaluation = Evaluation::default();
    let (mut logits, mut scores) = ([vec![], vec![]], [vec![], vec![]]);
    for ((position, example), row) in positions::<G>(COUNT).iter().zip(&batch).zip(rows) {
        evaluator.evaluate(position, &position.legal_moves(), &mut evaluation);
        logits[0].extend(&evaluation.logits);
        logits[1].extend(example.moves.logits(row));
        scores[0].push(evaluation.value.score());
        scores[1].push((1.0 + (-row[row.len() - 1]).exp()).recip());
    }
    assert_close("logits", &logits[0], &logits[1], 1e-4);
    assert_close("scores", &scores[0], &scores[1], 1e-4);
}

#[test]
fn our_gradients_are_burns() {
    gradients_agree::<TicTacToe>(1e-3);
    gradients_agree::<DotsAndBoxes>(1e-3);
    // Among this many rectifiers, rounding may put one on the other side of zero.
    gradients_agree::<Position>(2e-2);
}

#[test]
fn the_cpu_evaluator_judges_as_burn_does() {
    evaluations_agree::<TicTacToe>();
    evaluations_agree::<DotsAndBoxes>();
    evaluations_agree::<Position>();
}
