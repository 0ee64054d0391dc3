//! Training steps on a GPU, with their batches made ready while it works.

use std::sync::mpsc::{self, sync_channel};
use std::thread;

use pathozero_data::{Example, Mixer};
use pathozero_rules::{Encoder, Game};
use pathozero_weights::HeadLosses;

use super::{Gpu, on_stream};
use crate::gradient::Gradient;
use crate::operations::Stock;
use crate::{BatchError, Learner, StepError, Steps};

/// The learner after some steps, and each of their examples' source and losses.
type Learnt = (Learner, Vec<(usize, HeadLosses)>);

impl Gpu {
    /// Takes the steps, or as many as `go_on` allows when it is asked after each.
    pub(crate) fn learn<G: Game>(
        &self,
        start: &Learner,
        mixer: &mut Mixer<G>,
        steps: &Steps<'_>,
        go_on: impl FnMut() -> bool,
    ) -> Result<Learnt, BatchError> {
        let (settings, encoder) = (steps.settings, start.weights.encoder());
        #[cfg(feature = "cube")]
        if let Some(cube) = self.kernels_for(encoder.encoding()) {
            use super::cube::{CubeLearner, TrainingBatch};

            let mut learner =
                on_stream(0, || CubeLearner::new(cube, start)).map_err(StepError::Gpu)?;
            let pack = |examples: Vec<_>| TrainingBatch::new(&examples, &start.weights);
            let step = |batch, rate| learner.step(batch, rate, settings);
            let sources = prefetched(mixer, encoder, steps, pack, step, go_on)?;
            let (learner, losses) = on_stream(0, || learner.finish())?;
            return Ok((learner, sources.into_iter().zip(losses).collect()));
        }
        // Only the layers are on the device, which on a large board are nearly all the work.
        let (mut learner, mut losses) = (start.clone(), Vec::new());
        let step = |batch: Vec<Example>, rate| {
            let gradient = Gradient::on::<Stock>(
                &self.device,
                &learner.weights,
                &batch,
                batch.len(),
                settings,
            );
            losses.extend(learner.follow(gradient, rate, settings)?);
            Ok(())
        };
        let sources = prefetched(mixer, encoder, steps, |examples| examples, step, go_on)?;
        Ok((learner, sources.into_iter().zip(losses).collect()))
    }
}

/// Hands `step` each batch, with its learning rate. Gives the source of each example that it was
/// handed.
///
/// Each of the pool's threads encodes and `pack`s whole batches ahead of it. Were they to share one
/// batch, all would wait for any that self-play had pushed off its core.
fn prefetched<G: Game, B: Send>(
    mixer: &mut Mixer<G>,
    encoder: &Encoder<G>,
    steps: &Steps<'_>,
    pack: impl Fn(Vec<Example>) -> B + Sync,
    mut step: impl FnMut(B, f64) -> Result<(), StepError>,
    mut go_on: impl FnMut() -> bool,
) -> Result<Vec<usize>, BatchError> {
    let (ordered, orders) = sync_channel(rayon::current_num_threads());
    let pack = &pack;
    let order_all = move || {
        rayon::in_place_scope_fifo(|pool| {
            steps.numbers.clone().all(|number| {
                let (done, batch) = mpsc::channel();
                let order = mixer.batch(number).map(|draws| {
                    let sources: Vec<_> = draws.iter().map(|draw| draw.source).collect();
                    pool.spawn_fifo(move |_| {
                        let examples = draws.iter().map(|draw| draw.example(encoder));
                        drop(done.send(pack(examples.collect())));
                    });
                    (sources, batch)
                });
                ordered.send(order).is_ok()
            })
        })
    };
    thread::scope(|scope| {
        scope.spawn(order_all);
        let mut all = Vec::new();
        for (number, order) in steps.numbers.clone().zip(orders) {
            let (sources, batch) = order?;
            let batch = batch.recv().expect("no thread has panicked");
            on_stream(0, || step(batch, steps.learning_rate.at(number as f64)))?;
            all.extend(sources);
            if !go_on() {
                break;
            }
        }
        Ok(all)
    })
}
