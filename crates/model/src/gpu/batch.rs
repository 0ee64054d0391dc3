//! Training batches, made ready on the CPU while the device works.

use std::ops::Range;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use pathozero_data::{Draw, Example, MixError, Mixer};
use pathozero_rules::{Encoding, Game};
use rayon::prelude::*;

use super::loss::{Forecasts, HEADS, Targets, has_targets};
use crate::inputs::Inputs;

/// How many batches may wait for the device.
const AHEAD: usize = 3;

/// A batch in the form in which it is copied to the device.
pub(crate) struct Batch {
    pub(super) inputs: Inputs,
    pub(super) targets: Targets,
    pub(super) forecasts: Forecasts,
    /// Indexed `[source][example][head]`: 1 where the example is from the source and has a target.
    pub(super) counted: Vec<f32>,
}

impl Batch {
    /// `origins` has each example's source, out of `sources`.
    pub fn new(
        examples: &[Example],
        origins: impl Iterator<Item = usize>,
        sources: usize,
        encoding: Encoding,
    ) -> Self {
        let mut counted = vec![[0.0; HEADS]; sources * examples.len()];
        for (place, (example, source)) in examples.iter().zip(origins).enumerate() {
            counted[source * examples.len() + place] = has_targets(example).map(f32::from);
        }
        let outputs = encoding.policy_len() + 1;
        let ((inputs, forecasts), targets) = rayon::join(
            || (Inputs::of(examples), Forecasts::of(examples, outputs)),
            || Targets::of(examples, outputs),
        );
        Self { inputs, targets, forecasts, counted: counted.into_flattened() }
    }

    fn draw<G: Game>(mixer: &mut Mixer<G>, step: u64) -> Result<Self, MixError> {
        let draws = mixer.batch(step)?;
        let examples: Vec<_> = draws.par_iter().map(Draw::example).collect();
        let origins = draws.iter().map(|draw| draw.source);
        Ok(Self::new(&examples, origins, mixer.sources().len(), G::ENCODING))
    }
}

/// Hands `consume` the batches of these steps, which other threads make ahead of it.
pub(crate) fn prefetched<G: Game, T>(
    mixer: &mut Mixer<G>,
    mut steps: Range<u64>,
    consume: impl FnOnce(Receiver<Result<Batch, MixError>>) -> T,
) -> T {
    let (sender, batches) = sync_channel(AHEAD);
    thread::scope(|scope| {
        scope.spawn(move || steps.all(|step| sender.send(Batch::draw(mixer, step)).is_ok()));
        consume(batches)
    })
}
