//! Evaluation by Burn's own operations, for a game whose board our kernels cannot hold.

use std::sync::Arc;

use burn::tensor::Device;
use pathozero_inference::{Batch, BatchEvaluator, DeviceError};
use pathozero_weights::{Outputs, Weights};

use super::{GpuError, on_stream, read};
use crate::network::Network;
use crate::operations::Stock;

/// Burn may compile and tune kernels anew for each size of batch, so one is padded to a multiple of this.
const SIZE_STEP: usize = 64;

pub(super) struct StockEvaluator<'a> {
    device: &'a Device,
    /// Those of the last batch.
    networks: Vec<(Arc<Weights>, Network)>,
    outputs: Vec<f32>,
    width: usize,
}

impl<'a> StockEvaluator<'a> {
    pub const fn new(device: &'a Device) -> Self {
        Self { device, networks: Vec::new(), outputs: Vec::new(), width: 0 }
    }

    fn judge(&mut self, batch: &Batch) -> Result<(), GpuError> {
        let mut known = std::mem::take(&mut self.networks);
        self.width = Outputs::width(batch.networks()[0].encoding());
        self.outputs.resize(batch.positions().len() * self.width, 0.0);
        for (number, weights) in batch.networks().iter().enumerate() {
            let network = known.extract_if(.., |(own, _)| Arc::ptr_eq(own, weights)).next();
            let network = network.map_or_else(|| Network::new(weights, self.device), |(_, it)| it);
            let own =
                || batch.positions().iter().enumerate().filter(move |(_, (it, _))| *it == number);
            let padded = own().cycle().take(own().count().next_multiple_of(SIZE_STEP));
            let rows = read(network.forward::<Stock>(padded.map(|(_, (_, inputs))| inputs)))?;
            for ((place, _), row) in own().zip(rows.chunks(self.width)) {
                self.outputs[place * self.width..][..self.width].copy_from_slice(row);
            }
            self.networks.push((Arc::clone(weights), network));
        }
        Ok(())
    }
}

impl BatchEvaluator for StockEvaluator<'_> {
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError> {
        Ok(on_stream(0, || self.judge(batch))?)
    }

    fn outputs(&self, place: usize) -> Outputs<'_> {
        Outputs(&self.outputs[place * self.width..][..self.width])
    }
}
