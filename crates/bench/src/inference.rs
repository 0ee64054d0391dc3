//! The network on one position at a time, as search on a CPU calls it.

use std::convert::Infallible;
use std::hint::black_box;

use pathozero_data::{Heads, Sample};
use pathozero_inference::{CpuEvaluator, Evaluation, Evaluator};
use pathozero_rules::{Game, Position};

use super::timer::{Tally, Timer};

/// Few enough inputs to stay in the cache, as inputs that were just encoded do.
const READY_INPUTS: usize = 8;

/// From a position and its moves to the value and the moves' logits.
pub(super) fn evals(
    mut evaluator: CpuEvaluator<Position>,
    samples: &[Sample<Position>],
    timer: Timer<'_>,
) -> Tally {
    let positions = samples.iter().map(|sample| &sample.position);
    let leaves: Vec<_> = positions.map(|position| (position, position.legal_moves())).collect();
    let mut evaluation = Evaluation::default();
    cycle(&leaves, timer, |(position, moves)| {
        evaluator.evaluate_one(position, moves, black_box(&mut evaluation));
    })
}

/// From input tensors to output tensors.
pub(super) fn forward_passes(
    mut evaluator: CpuEvaluator<Position>,
    samples: &[Sample<Position>],
    timer: Timer<'_>,
) -> Tally {
    let chosen = samples.iter().step_by(samples.len().div_ceil(READY_INPUTS));
    let examples: Vec<_> = chosen.map(|sample| sample.example(0, Heads::BOTH)).collect();
    cycle(&examples, timer, |example| {
        black_box(evaluator.outputs(|planes, globals| {
            planes.copy_from_slice(&example.planes);
            globals.copy_from_slice(&example.globals);
        }));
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
