//! Batches for networks that a user runs, in which our own may have positions too.

use std::ops::Range;
use std::sync::Arc;

use pathozero_rules::PackedInputs;
use pathozero_weights::{Inputs, Outputs, Pending, Weights};

use crate::cpu::Passes;
use crate::{Backend, Batch, BatchEvaluator, DeviceError, SharedRow};

/// The [CPU](crate::Cpu) with batches of this size, which an [external](Weights::external) network
/// gains by.
#[derive(Clone, Copy, Debug)]
pub struct Batched(pub usize);

impl Backend for Batched {
    fn batch_size(&self) -> usize {
        self.0.max(1)
    }

    fn evaluator(&self) -> Box<dyn BatchEvaluator + '_> {
        Box::new(HostEvaluator::default())
    }
}

/// Sends each external network its share of a batch, and meanwhile runs ours.
#[derive(Default)]
pub(crate) struct HostEvaluator {
    passes: Passes,
    /// For each network of the batch, its positions' rows, one after another.
    answers: Vec<Arc<Vec<f32>>>,
    /// For each position, its network and its row in that one's answer.
    rows: Vec<(usize, Range<usize>)>,
    pending: Vec<(usize, Pending)>,
}

impl BatchEvaluator for HostEvaluator {
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError> {
        let networks = batch.networks();
        self.answers.resize_with(networks.len(), Arc::default);
        self.rows.resize(batch.positions().len(), (0, 0..0));
        for (network, weights) in networks.iter().enumerate() {
            let own = batch.positions().iter().enumerate().filter(|(_, (it, _))| *it == network);
            let width = Outputs::width(weights.encoding());
            for (row, (place, _)) in own.clone().enumerate() {
                self.rows[place] = (network, row * width..(row + 1) * width);
            }
            let inputs = own.map(|(_, (_, inputs))| inputs);
            if let Some(pending) = submit_if_external(weights, inputs.clone()) {
                self.pending.push((network, pending));
            } else {
                let (pass, answer) =
                    (self.passes.of(weights), Arc::make_mut(&mut self.answers[network]));
                answer.clear();
                inputs.for_each(|inputs| answer.extend_from_slice(pass.run(inputs).0));
            }
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<(), DeviceError> {
        for (network, pending) in self.pending.drain(..) {
            self.answers[network] = pending().map_err(DeviceError)?.into();
        }
        Ok(())
    }

    fn outputs(&self, place: usize) -> Outputs<'_> {
        let (network, row) = self.rows[place].clone();
        Outputs(&self.answers[network][row])
    }

    fn share(&self, place: usize) -> Option<SharedRow> {
        let (network, row) = self.rows[place].clone();
        // A batch of one is better copied, so that its memory serves again.
        (self.rows.len() > 1).then(|| SharedRow(self.answers[network].clone(), row))
    }
}

pub(crate) fn submit_if_external<'a>(
    weights: &Weights,
    positions: impl Iterator<Item = &'a PackedInputs> + Clone,
) -> Option<Pending> {
    let submit = &weights.as_external()?.submit;
    Some(submit(Inputs::unpack(weights.encoding(), positions)))
}
