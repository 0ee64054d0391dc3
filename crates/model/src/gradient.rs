//! The gradient of a batch's mean loss.

use std::hint::black_box;
use std::sync::Once;

use pathozero_data::Example;
use pathozero_weights::Weights;
use rayon::prelude::*;

use crate::inputs::Inputs;
use crate::loss::{LossWeights, differentiate};
use crate::network::Network;
use crate::operations::Operations;
use crate::tensors::{tensor, values};
use crate::{ExampleLoss, OptimiserSettings};

/// The examples that one thread takes at a time. It is fixed, and so is the order of the sum, so
/// that the result does not depend on the number of threads.
const MICRO_BATCH: usize = 32;

pub(crate) struct Gradient {
    /// A number for each parameter.
    pub slopes: Vec<f32>,
    /// The losses of each example.
    pub losses: Vec<ExampleLoss>,
}

impl Gradient {
    /// Differentiates the mean of the weighted losses, unless there are no examples.
    pub fn of<O: Operations>(
        weights: &Weights,
        batch: &[Example],
        settings: &OptimiserSettings,
    ) -> Option<Self> {
        keep_freed_memory();
        let loss_weights = LossWeights::of(settings, batch.len());
        let parts = batch
            .par_chunks(MICRO_BATCH)
            .map(|part| Self::of_part::<O>(weights, part, loss_weights));
        parts.collect::<Vec<_>>().into_iter().reduce(Self::add)
    }

    fn of_part<O: Operations>(
        weights: &Weights,
        examples: &[Example],
        loss_weights: LossWeights,
    ) -> Self {
        let network = Network::new(weights);
        let outputs = network.forward::<O>(Inputs::of(examples));
        let shape @ [count, width] = outputs.dims();
        let mut seed = vec![0.0; count * width];
        let losses = (examples.iter().zip(values(outputs.clone()).chunks_exact(width)))
            .zip(seed.chunks_exact_mut(width))
            .map(|((example, row), slopes)| differentiate(example, row, loss_weights, slopes))
            .collect();
        // This sum has the same gradient as the loss, which is all that the backward pass needs.
        let seed = tensor(seed, shape, &outputs.device());
        Self { slopes: network.flat_gradient((outputs * seed).sum().backward()), losses }
    }

    fn add(mut self, other: Self) -> Self {
        for (sum, slope) in self.slopes.iter_mut().zip(other.slopes) {
            *sum += slope;
        }
        self.losses.extend(other.losses);
        self
    }
}

/// Stops glibc from returning a step's tensors to the system, only to fault them in again for the
/// next step. It keeps twice the size of the largest block that has been freed: see
/// `M_MMAP_THRESHOLD` in mallopt(3). This block is never touched, so it costs nothing.
fn keep_freed_memory() {
    static DONE: Once = Once::new();
    DONE.call_once(|| drop(black_box(Vec::<u8>::with_capacity(16 << 20))));
}
