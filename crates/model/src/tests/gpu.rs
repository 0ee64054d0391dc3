//! The GPU's code against the CPU's, both on the CPU.

use std::sync::Arc;

use pathozero_data::Example;
use pathozero_inference::{CpuEvaluator, Evaluation, Evaluator, Leaf};
use pathozero_rules::toys::{DotsAndBoxes, TicTacToe};
use pathozero_rules::{Game, Position};

use super::{LEARNING_RATE, assert_close, examples, positions, trained, untrained};
use crate::gpu::{Batch, GpuLearner};
use crate::{ExampleLoss, Gpu, GpuEvaluator, Learner, OptimiserSettings, StepError};

/// The examples take turns among all of these sources but the last.
const SOURCES: usize = 3;

fn steps<G: Game>(
    learner: &Learner,
    batch: &[Example],
    rates: &[f64],
    settings: &OptimiserSettings,
) -> Result<(Learner, Vec<ExampleLoss>), StepError> {
    let gpu = Gpu::emulated();
    let mut learner = GpuLearner::new(&gpu, learner, SOURCES)?;
    for &rate in rates {
        let batch = Batch::new(batch, (0..SOURCES - 1).cycle(), SOURCES, G::ENCODING);
        learner = learner.step(batch, rate, settings)?;
    }
    learner.finish()
}

fn training_agrees<G: Game>(max_gradient_norm: f64, tolerance: f32) {
    let settings = OptimiserSettings { max_gradient_norm, value_weight: 0.7, ..Default::default() };
    let batch = examples::<G>(45);
    let mut twin = trained(untrained::<G>(), &batch, 20);
    let rates = [1e-3, 2e-3];
    let (learner, means) = steps::<G>(&twin, &batch, &rates, &settings).unwrap();
    let losses = rates.map(|rate| twin.step(&batch, rate, &settings).unwrap());

    for head in [|loss: &ExampleLoss| loss.policy, |loss: &ExampleLoss| loss.value] {
        for (source, mean) in means[..SOURCES - 1].iter().enumerate() {
            let own = losses.iter().flat_map(|step| step.iter().skip(source).step_by(SOURCES - 1));
            let own: Vec<f32> = own.filter_map(head).collect();
            let expected = own.iter().sum::<f32>() / own.len() as f32;
            assert_close("a mean loss", &[head(mean).unwrap()], &[expected], 1e-4);
        }
    }
    assert_eq!(means[SOURCES - 1], ExampleLoss::default());
    assert_eq!(learner.steps(), twin.steps());
    // Where a gradient is only rounding error, Adam makes a whole step of it.
    let [_, squares] = twin.optimiser.moments();
    let learning = |values: &[f32]| -> Vec<f32> {
        let pairs = values.iter().zip(&squares);
        pairs.filter_map(|(&value, &square)| (square > 1e-14).then_some(value)).collect()
    };
    let [found, expected] = [&learner, &twin].map(|each| learning(each.weights.parameters()));
    assert!(found.len() > squares.len() / 4);
    assert_close("weights", &found, &expected, tolerance);
    assert_close("their average", &learning(&learner.average), &learning(&twin.average), tolerance);
    for (found, expected) in learner.optimiser.moments().iter().zip(twin.optimiser.moments()) {
        assert_close("a moment", found, &expected, 10.0 * tolerance);
    }
}

fn evaluations_agree<G: Game>(count: usize) {
    let weights = trained(untrained::<G>(), &examples::<G>(30), 20).playing_weights();
    let positions = positions::<G>(count);
    let moves: Vec<_> = positions.iter().map(G::legal_moves).collect();
    let leaves: Vec<_> =
        positions.iter().zip(&moves).map(|(position, moves)| Leaf { position, moves }).collect();
    let judge = |evaluator: &mut dyn Evaluator<G>| {
        let mut evaluations = vec![Evaluation::default(); count];
        evaluator.evaluate(&leaves, &mut evaluations);
        assert_eq!(evaluator.fault(), None);
        evaluations
    };
    let on_gpu = judge(&mut GpuEvaluator::new(&Gpu::emulated(), &weights));
    for (found, expected) in on_gpu.iter().zip(judge(&mut CpuEvaluator::new(Arc::new(weights)))) {
        assert_close("logits", &found.logits, &expected.logits, 1e-3);
        assert_close("a value", &[found.value.score()], &[expected.value.score()], 1e-4);
    }
}

#[test]
fn steps_change_the_learner_as_they_do_on_the_cpu() {
    training_agrees::<TicTacToe>(0.05, 1e-5);
    training_agrees::<DotsAndBoxes>(100.0, 1e-5);
    // Among this many rectifiers, rounding may put one on the other side of zero.
    training_agrees::<Position>(5.0, 5e-4);
}

#[test]
fn a_batch_with_no_policy_target_trains_the_value() {
    let mut batch = examples::<TicTacToe>(8);
    for example in &mut batch {
        example.policy = None;
    }
    let start = untrained::<TicTacToe>();
    let (_, means) =
        steps::<TicTacToe>(&start, &batch, &[LEARNING_RATE], &OptimiserSettings::default())
            .unwrap();
    assert!(means[0].policy.is_none() && means[0].value.is_some());
}

#[test]
fn divergence_is_found_however_early_it_was() {
    let (start, mut batch) = (untrained::<TicTacToe>(), examples::<TicTacToe>(8));
    let error = |batch: &[Example], rates: &[f64]| {
        steps::<TicTacToe>(&start, batch, rates, &OptimiserSettings::default()).unwrap_err()
    };
    assert_eq!(error(&batch, &[LEARNING_RATE, f64::INFINITY]), StepError::NotFinite("a weight"));
    assert_eq!(error(&batch, &[1e30, 0.0, 0.0]), StepError::NotFinite("a loss"));
    batch[1].planes[0] = 1e25;
    assert_eq!(error(&batch, &[LEARNING_RATE]), StepError::NotFinite("the gradient"));
}

#[test]
fn a_device_that_fails_is_an_error() {
    let (start, mut batch) = (untrained::<TicTacToe>(), examples::<TicTacToe>(8));
    batch[0].planes.pop();
    let failed = steps::<TicTacToe>(&start, &batch, &[0.0], &OptimiserSettings::default());
    assert!(failed.unwrap_err().to_string().starts_with("the GPU failed: "));
}

#[test]
fn batches_of_any_size_are_judged_as_on_the_cpu() {
    evaluations_agree::<TicTacToe>(520);
    evaluations_agree::<DotsAndBoxes>(1);
    evaluations_agree::<Position>(45);
}
