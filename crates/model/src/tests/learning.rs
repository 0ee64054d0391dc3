//! The learner, through its public methods.

use std::fs;
use std::path::Path;

use pathozero_data::{Example, MoveTarget};
use pathozero_rules::toys::{DotsAndBoxes, TicTacToe};
use pathozero_weights::{HeadLosses, Weights};

use super::{LEARNING_RATE, examples, trained, untrained};
use crate::{Learner, OptimiserSettings, StepError};

/// The whole state, bit for bit.
fn checkpoint(learner: &Learner) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    learner.save(&path).unwrap();
    fs::read(path).unwrap()
}

fn losses(weights: &Weights, batch: &[Example]) -> Vec<HeadLosses> {
    Learner::new(weights).step(batch, 0.0, &OptimiserSettings::default()).unwrap()
}

#[test]
fn both_losses_of_the_playing_weights_fall() {
    let batch = examples::<TicTacToe>(64);
    let start = untrained::<TicTacToe>();
    let [before, after] = [0, 100]
        .map(|steps| losses(&trained(start.clone(), &batch, steps).playing_weights(), &batch));
    for head in [|loss: &HeadLosses| loss.policy, |loss: &HeadLosses| loss.value] {
        let [before, after] =
            [&before, &after].map(|losses| losses.iter().filter_map(head).sum::<f32>());
        assert!(after < 0.5 * before, "{before} became {after}");
    }
    for (example, loss) in batch.iter().zip(after) {
        assert_eq!(example.policy.is_some(), loss.policy.is_some());
        assert_eq!(example.value.is_some(), loss.value.is_some());
    }
}

#[test]
fn the_playing_weights_lag_behind_the_newest_unless_the_average_is_off() {
    let batch = examples::<TicTacToe>(8);
    let start = trained(untrained::<TicTacToe>(), &batch, 20);
    let [newest, blend] = [0.0, 0.25].map(|average_decay| {
        let settings = OptimiserSettings { average_decay, ..OptimiserSettings::default() };
        let mut learner = start.clone();
        learner.step(&batch, LEARNING_RATE, &settings).unwrap();
        learner.playing_weights()
    });
    let old = start.playing_weights();
    assert_ne!(newest.fingerprint(), blend.fingerprint());
    for ((old, newest), blend) in
        old.parameters().iter().zip(newest.parameters()).zip(blend.parameters())
    {
        assert!((0.25 * old + 0.75 * newest - blend).abs() < 1e-6);
    }
}

#[test]
fn a_checkpoint_of_version_1_still_opens_and_trains() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/checkpoint-v1.safetensors");
    let learner = Learner::load::<TicTacToe>(&path).unwrap();
    assert_eq!(trained(learner, &examples::<TicTacToe>(8), 1).steps(), 4);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let batch = examples::<DotsAndBoxes>(200);
    let [one, several] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        checkpoint(&pool.install(|| trained(untrained::<DotsAndBoxes>(), &batch, 50)))
    });
    assert!(one == several);
}

#[test]
fn a_checkpoint_or_a_clone_goes_on_bit_for_bit() {
    let batch = examples::<DotsAndBoxes>(40);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let halfway = trained(untrained::<DotsAndBoxes>(), &batch, 5);
    halfway.save(&path).unwrap();

    let unbroken = checkpoint(&trained(untrained::<DotsAndBoxes>(), &batch, 10));
    for resumed in [halfway.clone(), halfway, Learner::load::<DotsAndBoxes>(&path).unwrap()] {
        assert_eq!(resumed.steps(), 5);
        assert!(checkpoint(&trained(resumed, &batch, 5)) == unbroken);
    }
    assert!(Learner::load::<TicTacToe>(&path).unwrap_err().cause.contains("dots-and-boxes"));
}

#[test]
fn a_step_that_fails_changes_nothing() {
    let batch = examples::<TicTacToe>(8);
    let mut learner = trained(untrained::<TicTacToe>(), &batch, 2);
    let before = checkpoint(&learner);
    let mut step =
        |batch: &[Example], rate| learner.step(batch, rate, &OptimiserSettings::default());

    let mut unanswerable = batch.clone();
    unanswerable[0].policy = Some(MoveTarget::AnyOf(vec![false; 9]));
    assert_eq!(step(&unanswerable, LEARNING_RATE), Err(StepError::NotFinite("a loss")));
    let mut unreadable = batch.clone();
    unreadable[0].inputs.pack(&[f32::NAN], &[]);
    (unreadable[0].policy, unreadable[0].value) = (None, None);
    assert_eq!(step(&unreadable, LEARNING_RATE), Err(StepError::NotFinite("the gradient")));
    assert_eq!(step(&batch, f64::INFINITY), Err(StepError::NotFinite("a weight")));
    assert_eq!(step(&[], LEARNING_RATE), Err(StepError::EmptyBatch));
    assert!(checkpoint(&learner) == before);
}
