//! A GPU against the CPU. The emulated one runs Burn's operations. Our own kernels need an adapter,
//! such as the software one that `.ci/gpu` sets up.

use std::sync::Arc;

use pathozero_data::{
    Heads, Mixer, Policy, Sample, Schedule, SearchTarget, Source, Split, samples_of_game,
    write_shard,
};
use pathozero_inference::{Backend, Batch, Cpu};
use pathozero_rules::toys::{DotsAndBoxes, TicTacToe, random_game};
use pathozero_rules::{Encoder, Game, PackedInputs, Position, seeded_rng};
use pathozero_weights::{Architecture, Head, HeadLosses, Weights};
use rand::RngExt;

use super::{ARCHITECTURE, assert_close, examples, positions, trained, untrained};
use crate::{BatchError, Gpu, Learner, OptimiserSettings, Steps, Trainer};

/// Samples with targets of every kind.
fn samples<G: Game>() -> Vec<Sample<G>> {
    let games = (0..6).map(random_game::<G>).flat_map(|game| {
        let searches = game.steps().map(|(position, played)| SearchTarget {
            policy: vec![(played, 0.75), (position.legal_moves()[0], 0.25)],
            value: None,
        });
        samples_of_game(&game, &searches.collect::<Vec<_>>(), 1.0)
    });
    let vary = |(number, mut sample): (usize, Sample<G>)| {
        match number % 4 {
            0 => sample.policy = Policy::None,
            1 => {
                sample.policy =
                    Policy::AnyOf(sample.position.legal_moves().into_iter().step_by(3).collect());
            }
            _ => {}
        }
        sample
    };
    games.enumerate().map(vary).collect()
}

/// Takes a step at each rate, on batches of which half has no value.
fn steps<G: Game>(
    gpu: Option<&Gpu>,
    start: &Learner,
    batch_size: usize,
    rates: &[f64],
    settings: &OptimiserSettings,
) -> Result<(Learner, Vec<HeadLosses>), BatchError> {
    let folder = tempfile::tempdir().unwrap();
    let shard = folder.path().join("all.shard");
    write_shard(&shard, &samples::<G>()).unwrap();
    let sources = [true, false].map(|value| Source {
        name: value.to_string(),
        shards: vec![shard.clone()],
        weight: Schedule::Constant(1.0),
        heads: Heads { policy: true, value },
        whole: true,
    });
    let mut mixer =
        Mixer::<G>::new(sources.into(), Split { validation_share: 0.0 }, 1, batch_size)?;
    let (mut trainer, mut losses) = (Trainer::new(start.clone(), 0), Vec::new());
    for (first, rates) in (0..).zip([&rates[..1], &rates[1..]]) {
        let Some(&rate) = rates.first() else { break };
        let steps = Steps {
            numbers: first..first + rates.len() as u64,
            learning_rate: &Schedule::Constant(rate),
            settings,
        };
        losses
            .extend(trainer.learn(gpu, &mut mixer, &steps, || true)?.into_iter().map(|(_, it)| it));
    }
    Ok((trainer.latest, losses))
}

/// A network in which every parameter matters, as it would take long to train one.
fn scrambled<G: Game>(architecture: Architecture, seed: u64) -> Weights {
    let (weights, mut rng) = (Weights::random::<G>(architecture, seed), seeded_rng(&[seed]));
    weights.with_parameters(
        weights.parameters().iter().map(|it| it + rng.random_range(-0.02..0.02)).collect(),
    )
}

fn training_agrees<G: Game>(gpu: &Gpu, start: &Learner, max_gradient_norm: f64, tolerance: f32) {
    let settings = OptimiserSettings {
        max_gradient_norm,
        value_weight: 0.7,
        optimism: 2.5,
        ..Default::default()
    };
    let [(learner, losses), (twin, expected)] = [Some(gpu), None]
        .map(|gpu| steps::<G>(gpu, start, 45, &[1e-3, 2e-3, 2e-3], &settings).unwrap());

    for head in Head::ALL {
        let [found, expected] = [&losses, &expected]
            .map(|all| all.iter().map(|losses| losses[head].unwrap_or(-1.0)).collect::<Vec<_>>());
        assert_close(head.name(), &found, &expected, 10.0 * tolerance);
    }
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

fn training_agrees_for_each_game(gpu: &Gpu) {
    fn warm<G: Game>() -> Learner {
        trained(untrained::<G>(), &examples::<G>(20), 5)
    }
    training_agrees::<TicTacToe>(gpu, &warm::<TicTacToe>(), 0.05, 1e-5);
    training_agrees::<DotsAndBoxes>(gpu, &warm::<DotsAndBoxes>(), 100.0, 1e-5);
    // Among this many rectifiers, rounding may put one on the other side of zero.
    training_agrees::<Position>(gpu, &warm::<Position>(), 5.0, 5e-4);
}

/// Two networks of different sizes take turns in one batch, on inputs of which some are not bits.
fn evaluations_agree<G: Game>(gpu: &Gpu, count: usize) {
    let wide = Architecture { blocks: 1, channels: 37, hidden: 70 };
    let networks =
        [(ARCHITECTURE, 1), (wide, 2)].map(|(size, seed)| Arc::new(scrambled::<G>(size, seed)));
    let mut batch = Batch::default();
    for (number, position) in positions::<G>(count).iter().enumerate() {
        let (mut planes, mut globals) = PackedInputs::of(position).unpacked();
        for value in planes.iter_mut().chain(&mut globals).step_by(7).take(200 * (number % 3)) {
            *value -= 0.3;
        }
        batch.push_with(&networks[number % 2], |inputs| {
            *inputs = PackedInputs::new(G::ENCODING);
            inputs.pack(&planes, &globals);
        });
    }
    batch_agrees(gpu, &batch);
}

fn encodings_share_a_batch(gpu: &Gpu) {
    let networks = [Encoder::of(TicTacToe::OLD_ENCODING), Encoder::CURRENT]
        .map(|encoder| Arc::new(Weights::random_for::<TicTacToe>(encoder, ARCHITECTURE, 1)));
    let mut batch = Batch::default();
    for (position, network) in positions::<TicTacToe>(7).iter().zip(networks.iter().cycle()) {
        batch.push(network, position);
    }
    batch_agrees(gpu, &batch);
}

fn batch_agrees(gpu: &Gpu, batch: &Batch) {
    let count = batch.positions().len();
    let [found, expected] = [gpu as &dyn Backend, &Cpu].map(|backend| {
        let mut evaluator = backend.evaluator();
        evaluator.submit(batch).and_then(|()| evaluator.wait()).unwrap();
        (0..count).flat_map(|place| evaluator.outputs(place).0.to_vec()).collect::<Vec<_>>()
    });
    assert_close("outputs", &found, &expected, 1e-4);
}

fn evaluations_agree_for_each_game(gpu: &Gpu) {
    evaluations_agree::<TicTacToe>(gpu, 130);
    evaluations_agree::<DotsAndBoxes>(gpu, 1);
    evaluations_agree::<Position>(gpu, 9);
}

fn divergence_is_found(gpu: &Gpu) {
    let start = untrained::<TicTacToe>();
    let error = |rates: &[f64]| {
        steps::<TicTacToe>(Some(gpu), &start, 8, rates, &OptimiserSettings::default())
            .unwrap_err()
            .to_string()
    };
    assert!(error(&[1e-3, f64::INFINITY]).contains("a weight is not finite"));
    assert!(error(&[1e-3, 1e30, 1e30, 1e30]).contains("a loss is not finite"));
}

#[test]
fn burn_s_steps_are_the_cpu_s() {
    training_agrees_for_each_game(&Gpu::emulated());
    divergence_is_found(&Gpu::emulated());
}

#[test]
fn burn_s_evaluations_are_the_cpu_s() {
    evaluations_agree_for_each_game(&Gpu::emulated());
    encodings_share_a_batch(&Gpu::emulated());
}

#[cfg(feature = "gpu")]
mod on_lavapipe {
    use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

    use super::*;

    /// A process can open it only once, and the tests count its work.
    fn adapter() -> MutexGuard<'static, Gpu> {
        static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Gpu::open(true).unwrap().into());
        GPU.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[test]
    #[ignore = "needs lavapipe"]
    fn our_steps_are_the_cpu_s() {
        let gpu = adapter();
        training_agrees_for_each_game(&gpu);
        // Its hidden layer is wider than it is tall, and its channels exceed one staging.
        let wide = scrambled::<TicTacToe>(Architecture { blocks: 1, channels: 37, hidden: 90 }, 1);
        training_agrees::<TicTacToe>(&gpu, &Learner::new(&wide), 5.0, 1e-4);
        divergence_is_found(&gpu);
    }

    #[test]
    #[ignore = "needs lavapipe"]
    fn our_evaluations_are_the_cpu_s_in_one_launch() {
        let gpu = adapter();
        let before = gpu.traffic().unwrap().launches;
        evaluations_agree_for_each_game(&gpu);
        assert_eq!(gpu.traffic().unwrap().launches - before, 3);
        encodings_share_a_batch(&gpu);
        assert_eq!(gpu.traffic().unwrap().launches - before, 3 + 2);
    }

    #[test]
    #[ignore = "needs lavapipe"]
    fn a_batch_that_exceeds_a_buffer_goes_in_parts() {
        let start = Learner::new(&scrambled::<Position>(
            Architecture { blocks: 1, channels: 8, hidden: 8 },
            1,
        ));
        // A position takes over 26 kB, and lavapipe's buffers hold 128 MiB.
        let (gpu, settings) = (adapter(), OptimiserSettings::default());
        let before = gpu.traffic().unwrap().launches;
        let [found, expected] = [Some(&*gpu), None].map(|gpu| {
            steps::<Position>(gpu, &start, 5500, &[1e-3], &settings).unwrap().0.optimiser.moments()
        });
        assert_close("the gradient", &found[0], &expected[0], 1e-3);
        assert_eq!(gpu.traffic().unwrap().launches - before, 18 + 5);
    }

    #[test]
    #[ignore = "needs lavapipe"]
    fn burn_s_operations_run_there_too() {
        let gpu = adapter().without_our_kernels();
        evaluations_agree::<TicTacToe>(&gpu, 5);
        let start = Learner::new(&scrambled::<TicTacToe>(
            Architecture { blocks: 1, channels: 8, hidden: 8 },
            1,
        ));
        training_agrees::<TicTacToe>(&gpu, &start, 5.0, 1e-4);
    }
}
