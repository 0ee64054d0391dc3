//! The network's judgements of many positions at once.

use std::marker::PhantomData;
use std::sync::Arc;

use pathozero_inference::{Evaluation, Evaluator, Leaf};
use pathozero_rules::{Game, PolicyIndices};
use pathozero_weights::Weights;
use rayon::prelude::*;

use super::{Gpu, GpuError, read};
use crate::inputs::Inputs;
use crate::network::Network;
use crate::operations::Stock;
use crate::tensors::tensor;

/// Burn may compile and tune kernels anew for each size of batch, which takes seconds. So a batch
/// is padded to one of these, and one that is larger than them all is split.
const BATCH_SIZES: [usize; 3] = [32, 128, 512];

/// Judges positions with a network on a GPU, and encodes them on all threads.
///
/// Clones share the weights, and may be used by several threads at once.
#[derive(Clone)]
pub struct GpuEvaluator<G> {
    gpu: Gpu,
    network: Result<Arc<Network>, GpuError>,
    game: PhantomData<fn(G)>,
}

impl<G: Game> GpuEvaluator<G> {
    /// Copies the weights to the device.
    ///
    /// # Panics
    /// If they are for another game.
    pub fn new(gpu: &Gpu, weights: &Weights) -> Self {
        assert_eq!((weights.game(), weights.encoding()), (G::NAME, G::ENCODING));
        let network = gpu.work(|device| {
            let flat = tensor(weights.parameters().to_vec(), [weights.parameters().len()], device);
            Ok(Arc::new(Network::from_flat(weights, &flat)))
        });
        Self { gpu: gpu.clone(), network, game: PhantomData }
    }

    fn judge(
        &self,
        leaves: &[Leaf<'_, G>],
        evaluations: &mut [Evaluation],
    ) -> Result<(), GpuError> {
        let (network, inputs) = (self.network.clone()?, encode(leaves));
        let count = inputs.count;
        let outputs = self.gpu.work(|_| read(network.forward::<Stock>(inputs)))?;
        let rows = outputs.par_chunks(outputs.len() / count);
        (leaves, rows, evaluations).into_par_iter().for_each_init(
            PolicyIndices::default,
            |indices, (leaf, row, evaluation)| {
                evaluation.read(row, leaf, indices);
            },
        );
        Ok(())
    }
}

impl<G: Game> Evaluator<G> for GpuEvaluator<G> {
    fn evaluate(&mut self, leaves: &[Leaf<'_, G>], evaluations: &mut [Evaluation]) {
        let [.., most] = BATCH_SIZES;
        let mut batches = leaves.chunks(most).zip(evaluations.chunks_mut(most));
        if let Err(error) = batches.try_for_each(|(leaves, judged)| self.judge(leaves, judged)) {
            self.network = Err(error);
        }
    }

    fn fault(&self) -> Option<String> {
        self.network.as_ref().err().map(GpuError::to_string)
    }
}

fn encode<G: Game>(leaves: &[Leaf<'_, G>]) -> Inputs {
    let count = BATCH_SIZES.into_iter().find(|&size| size >= leaves.len()).unwrap_or(leaves.len());
    let mut planes = vec![0.0; count * G::ENCODING.planes_len()];
    let boards = planes.par_chunks_mut(G::ENCODING.planes_len()).zip(leaves);
    let globals = boards.flat_map_iter(|(planes, leaf)| {
        let mut globals = vec![0.0; G::ENCODING.globals];
        leaf.position.encode(planes, &mut globals);
        globals
    });
    let mut globals: Vec<f32> = globals.collect();
    globals.resize(count * G::ENCODING.globals, 0.0);
    Inputs { count, planes, globals }
}
