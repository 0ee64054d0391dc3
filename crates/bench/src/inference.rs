//! The network on one position at a time, as search on a CPU calls it.

use std::convert::Infallible;
use std::hint::black_box;
use std::sync::Arc;

use pathozero_data::Sample;
use pathozero_inference::{Backend, Batch, Cpu, Evaluation, Evaluator, Network};
use pathozero_rules::{Game, Position};
use pathozero_weights::Weights;

use super::timer::{Tally, Timer};

/// Few enough inputs to stay in the cache, as inputs that were just encoded do.
const READY_INPUTS: usize = 8;

/// From a position and its moves to the value and the moves' logits.
pub(super) fn evals(
    mut evaluator: Network,
    samples: &[Sample<Position>],
    timer: Timer<'_>,
) -> Tally {
    let positions = samples.iter().map(|sample| &sample.position);
    let leaves: Vec<_> = positions.map(|position| (position, position.legal_moves())).collect();
    let mut evaluation = Evaluation::default();
    cycle(&leaves, timer, |(position, moves)| {
        evaluator.evaluate(*position, moves, black_box(&mut evaluation));
    })
}

/// From packed inputs to outputs.
pub(super) fn forward_passes(
    weights: &Arc<Weights>,
    samples: &[Sample<Position>],
    timer: Timer<'_>,
) -> Tally {
    let chosen = samples.iter().step_by(samples.len().div_ceil(READY_INPUTS));
    let batch_of = |sample: &Sample<Position>| {
        let mut batch = Batch::default();
        batch.push(weights, &sample.position);
        batch
    };
    let mut evaluator = Cpu.evaluator();
    cycle(&chosen.map(batch_of).collect::<Vec<_>>(), timer, |batch| {
        drop(black_box(evaluator.submit(batch)));
    })
}

fn cycle<T>(items: &[T], timer: Timer<'_>, mut work: impl FnMut(&T)) -> Tally {
    let mut helpings = items.chunks(READY_INPUTS).cycle();
    let Ok(tally) = timer.repeat(|| {
        let helping = helpings.next().unwrap_or_default();
        helping.iter().for_each(&mut work);
        Ok::<_, Infallible>(helping.len() as u64)
    });
    tally
}
