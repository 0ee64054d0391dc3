use std::fs;
use std::path::Path;
use std::sync::Arc;

use pathozero_arena::evaluation::measure;
use pathozero_data::{Part, Split, read_shard};
use pathozero_device::Device;
use pathozero_inference::PlayerSpec;
use pathozero_jobs::{Progress, Silent};
use pathozero_report::metrics::{self, Event, ValidationPoint};
use pathozero_rules::Position;
use pathozero_selfplay::SelfPlayJob;
use pathozero_training::TrainingError;
use pathozero_training::recipe::{Recipe, TrainRecipe};
use pathozero_training::train::{TrainJob, TrainSummary};
use pathozero_weights::Weights;
use tempfile::TempDir;

use super::{StopAfter, Witness, resolve, written_in};

/// So few games that a network learns them by heart.
const OVERFITS: &str = "
network = { blocks = 1, channels = 16, hidden = 32 }
training = { steps = 600, batch_size = 32, learning_rate = 0.003 }
validation = { share = 0.5, every = 20, patience = 0 }
sources.few.path = 'few'
";

/// A folder that holds the data sets `few` and `random`.
pub(super) fn data() -> TempDir {
    let base = tempfile::tempdir().unwrap();
    for (name, player) in [("few", "rollout:nodes=100"), ("random", "random")] {
        let spec: PlayerSpec = player.parse().unwrap();
        let (factory, out) = (&spec.load().unwrap(), &base.path().join(name));
        SelfPlayJob {
            setup_share: 0.0,
            spec: &spec,
            factory,
            games: 24,
            seed: 1,
            lambda: 1.0,
            out,
            sgf: None,
            backend: Device::CPU.backend(),
        }
        .run(&Silent)
        .unwrap();
    }
    base
}

fn train(
    recipe: &str,
    base: &Path,
    out: &str,
    init: Option<&Weights>,
    progress: &dyn Progress,
) -> Result<TrainSummary, TrainingError> {
    let recipe = &resolve(Some(&written_in(base, recipe)), &[], None).unwrap();
    TrainJob { recipe, init, out: &base.join(out), device: Device::CPU }.run::<Position>(progress)
}

pub(super) fn points(out: &Path) -> Vec<ValidationPoint> {
    let point = |event| if let Event::Validation(point) = event { Some(point) } else { None };
    metrics::read(out).unwrap().into_iter().filter_map(point).collect()
}

#[test]
fn a_training_that_overfits_keeps_the_minimum_and_not_the_last() {
    let base = data();
    let summary = train(OVERFITS, base.path(), "out", None, &Silent).unwrap();
    let points = points(&base.path().join("out"));
    let lowest = points.iter().min_by(|a, b| a.followed.total_cmp(&b.followed)).unwrap();
    let last = points.last().unwrap();
    let training_loss = |point: &ValidationPoint| point.training["few"].value.unwrap();

    assert!(0 < lowest.step && lowest.step < last.step);
    assert!(
        last.followed > lowest.followed + 0.2 && training_loss(last) < training_loss(lowest) - 0.2
    );
    assert_eq!(summary.kept_step, lowest.step);

    // The files themselves, measured afresh on the held-out games.
    let mut held_out = read_shard::<Position>(&base.path().join("few/000000.shard")).unwrap();
    held_out
        .retain(|sample| Split { validation_share: 0.5 }.part_of(sample.game) == Part::Validation);
    for (file, point) in [("best.safetensors", lowest), ("last.safetensors", last)] {
        let weights =
            Arc::new(Weights::load::<Position>(&base.path().join("out").join(file)).unwrap());
        assert_eq!(
            measure(&weights, &held_out, Device::CPU.backend(), &Silent).unwrap().unwrap().losses,
            point.validation["few"]
        );
    }
}

#[test]
fn patience_stops_early_and_an_interruption_changes_nothing() {
    let base = data();
    let recipe = OVERFITS.replace("patience = 0", "patience = 3");
    let whole = train(&recipe, base.path(), "whole", None, &Silent).unwrap();
    assert_eq!(whole.steps, whole.kept_step + 3 * 20);

    assert_eq!(train(&recipe, base.path(), "pieces", None, &StopAfter::new(50)).unwrap().steps, 50);
    let witness = Witness::default();
    train(&recipe, base.path(), "pieces", None, &witness).unwrap();
    assert_eq!(witness.head_starts(), [50]);
    for file in ["best.safetensors", "last.safetensors", "metrics.jsonl"] {
        let [whole, pieces] =
            ["whole", "pieces"].map(|out| fs::read(base.path().join(out).join(file)).unwrap());
        assert!(whole == pieces, "{file}");
    }
}

#[test]
fn an_interruption_waits_neither_for_the_data_nor_for_a_validation() {
    /// A training's first note comes once it has read its data.
    struct StopAtNote(Witness);
    impl Progress for StopAtNote {
        fn note(&self, line: &str) {
            self.0.note(line);
        }
        fn interrupted(&self) -> bool {
            !self.0.notes.lock().unwrap().is_empty()
        }
    }
    let base = data();
    let reading = train(OVERFITS, base.path(), "out", None, &StopAfter::new(0));
    assert!(matches!(reading, Err(TrainingError::Interrupted)));
    let validating = train(OVERFITS, base.path(), "out", None, &StopAtNote(Witness::default()));
    assert_eq!(validating.unwrap().kept_loss, None);
    assert!(
        train(OVERFITS, base.path(), "out", None, &StopAfter::new(1)).unwrap().kept_loss.is_some()
    );
}

#[test]
fn weights_that_overflow_are_not_taken_for_a_minimum() {
    let base = data();
    let weights = Weights::random::<Position>(TrainRecipe::parse(OVERFITS).unwrap().network, 0);
    let huge = weights.with_parameters(vec![f32::MAX; weights.parameters().len()]);
    let error = train(OVERFITS, base.path(), "out", Some(&huge), &Silent).unwrap_err();
    assert!(error.to_string().contains("a validation loss is not finite"), "{error}");
}

#[test]
fn sources_have_their_own_masks_and_schedules_and_validation_is_apart() {
    let base = data();
    let recipe = "
        network = { blocks = 1, channels = 8, hidden = 8 }
        training.steps = 20
        validation = { share = 0.5, every = 10, follow = 'judge.value' }
        sources.few = { path = 'few', weight = [[10, 0], [10, 1]] }
        sources.noise = { path = 'random', policy = false }
        validation_sources.judge.path = 'few'
    ";
    let first = train(recipe, base.path(), "out", None, &Silent).unwrap();
    let [_, early, late] = &points(&base.path().join("out"))[..] else { panic!("three points") };
    assert_eq!(early.training.keys().collect::<Vec<_>>(), ["noise"]);
    assert_eq!(
        (late.training["noise"].policy, late.training["few"].policy.is_some()),
        (None, true)
    );
    assert_eq!(late.validation.keys().collect::<Vec<_>>(), ["judge"]);
    assert_eq!(Some(late.followed), late.validation["judge"].value);

    let weights = Weights::load::<Position>(&first.best).unwrap();
    train(recipe, base.path(), "onward", Some(&weights), &Silent).unwrap();
    assert_eq!(Some(points(&base.path().join("onward"))[0].followed), first.kept_loss);
}

#[test]
fn a_training_with_nothing_held_out_is_refused_before_it_writes() {
    let base = data();
    let error =
        train(&OVERFITS.replace("share = 0.5", "share = 0"), base.path(), "out", None, &Silent);
    assert!(matches!(error, Err(TrainingError::NothingToValidate(_))));
    assert!(!base.path().join("out").exists());
}
