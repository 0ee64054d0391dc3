//! Sends each encoding's part of a batch to the evaluator that suits it.

use pathozero_inference::{Batch, BatchEvaluator, DeviceError, SharedRow};
use pathozero_rules::Encoding;
use pathozero_weights::Outputs;

use super::Gpu;
use super::stock::StockEvaluator;

pub(super) struct GpuEvaluator<'a> {
    gpu: &'a Gpu,
    parts: Vec<Part<'a>>,
    /// Each position's part, and its place there.
    places: Vec<(usize, usize)>,
}

/// A kernel is compiled for one encoding.
struct Part<'a> {
    encoding: Encoding,
    evaluator: Box<dyn BatchEvaluator + 'a>,
    batch: Batch,
}

impl<'a> GpuEvaluator<'a> {
    pub const fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, parts: Vec::new(), places: Vec::new() }
    }

    fn part_for(&mut self, encoding: Encoding) -> usize {
        self.parts.iter().position(|part| part.encoding == encoding).unwrap_or_else(|| {
            let evaluator: Box<dyn BatchEvaluator> =
                Box::new(StockEvaluator::new(&self.gpu.device));
            #[cfg(feature = "cube")]
            let evaluator = self
                .gpu
                .kernels_for(encoding)
                .map_or(evaluator, |cube| Box::new(super::cube::CubeEvaluator::new(cube)));
            self.parts.push(Part { encoding, evaluator, batch: Batch::default() });
            self.parts.len() - 1
        })
    }
}

impl BatchEvaluator for GpuEvaluator<'_> {
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError> {
        let networks = batch.networks();
        let parts: Vec<_> = networks.iter().map(|it| self.part_for(it.encoding())).collect();
        self.places.clear();
        if parts.iter().all(|&part| part == parts[0]) {
            self.places.extend((0..batch.positions().len()).map(|place| (parts[0], place)));
            return self.parts[parts[0]].evaluator.submit(batch);
        }
        self.parts.iter_mut().for_each(|part| part.batch.clear());
        for &(network, ref inputs) in batch.positions() {
            let own = &mut self.parts[parts[network]].batch;
            let place = own.push_with(&networks[network], |old| old.clone_from(inputs));
            self.places.push((parts[network], place));
        }
        let mut needed = self.parts.iter_mut().filter(|part| !part.batch.positions().is_empty());
        needed.try_for_each(|part| part.evaluator.submit(&part.batch))
    }

    fn wait(&mut self) -> Result<(), DeviceError> {
        self.parts.iter_mut().try_for_each(|part| part.evaluator.wait())
    }

    fn outputs(&self, place: usize) -> Outputs<'_> {
        let (part, place) = self.places[place];
        self.parts[part].evaluator.outputs(place)
    }

    fn share(&self, place: usize) -> Option<SharedRow> {
        let (part, place) = self.places[place];
        self.parts[part].evaluator.share(place)
    }
}
