//! A network's prediction for one sample, held against the targets.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;

use pathozero_data::{Heads, Sample};
use pathozero_inference::{Backend, DeviceError, Driver};
use pathozero_jobs::Progress;
use pathozero_rules::{Game, MoverValue};
use pathozero_weights::{HeadLosses, Outputs, Weights};

#[derive(Clone, Copy, Debug)]
pub(super) struct Judgement {
    pub losses: HeadLosses,
    /// Unless the sample has no policy target.
    pub top_move_is_right: Option<bool>,
    pub predicted: MoverValue,
    /// The points that the mover got.
    pub observed: f32,
}

/// Judges the samples on all threads, and keeps their order. An interruption cuts the list short.
pub(super) fn judge_all<G: Game>(
    weights: &Arc<Weights>,
    samples: &[Sample<G>],
    backend: &dyn Backend,
    progress: &dyn Progress,
) -> Result<Vec<Judgement>, DeviceError> {
    let mut judgements = Vec::with_capacity(samples.len());
    let ControlFlow::<Infallible>::Continue(()) = Driver::new(backend).in_order(
        samples.iter(),
        progress,
        |_| (),
        async |(), sample, batcher| {
            let example = sample.example_for(weights.encoder(), 0, Heads::BOTH);
            let row = batcher.evaluate_with(weights, |old| old.clone_from(&example.inputs)).await;
            let outputs = Outputs(&row);
            let top = || top_move(example.moves.logits(outputs.policy()));
            Some(Judgement {
                losses: example.losses(outputs),
                top_move_is_right: example.policy.as_ref().map(|target| target.is_best(top())),
                predicted: outputs.value(),
                observed: sample.outcome.score(sample.position.mover()),
            })
        },
        |judgement| {
            judgements.push(judgement);
            ControlFlow::Continue(())
        },
    )?;
    Ok(judgements)
}

/// The first of the likeliest moves.
fn top_move(logits: impl Iterator<Item = f32>) -> usize {
    let likeliest = logits.enumerate().min_by(|(_, one), (_, other)| other.total_cmp(one));
    likeliest.map_or(0, |(place, _)| place)
}
