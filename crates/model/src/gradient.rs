//! The gradient of a batch's mean loss.

use burn::tensor::Device;
use pathozero_data::{Example, keep_freed_memory};
use pathozero_weights::{Head, HeadLosses, Outputs, Weights};
use rayon::prelude::*;

use crate::OptimiserSettings;
use crate::network::Network;
use crate::operations::Operations;
use crate::tensors::{tensor, values};

/// The examples that one thread takes at a time. It is fixed, and so is the order of the sum, so
/// that the result does not depend on the number of threads.
const MICRO_BATCH: usize = 32;

pub(crate) struct Gradient {
    /// A number for each parameter.
    pub slopes: Vec<f32>,
    /// The losses of each example.
    pub losses: Vec<HeadLosses>,
}

impl Gradient {
    /// Differentiates the mean of the weighted losses, unless there are no examples.
    pub fn of<O: Operations>(
        weights: &Weights,
        batch: &[Example],
        settings: &OptimiserSettings,
    ) -> Option<Self> {
        keep_freed_memory();
        let part = |part| Self::on::<O>(&Device::flex(), weights, part, batch.len(), settings);
        batch.par_chunks(MICRO_BATCH).map(part).collect::<Vec<_>>().into_iter().reduce(Self::add)
    }

    /// What some `examples` add to that of a batch of this size, with the layers on any device.
    pub fn on<O: Operations>(
        device: &Device,
        weights: &Weights,
        examples: &[Example],
        batch_size: usize,
        settings: &OptimiserSettings,
    ) -> Self {
        let network = Network::new(weights, &device.clone().autodiff());
        let outputs = network.forward::<O>(examples.iter().map(|example| &example.inputs));
        let shape @ [count, width] = outputs.dims();
        let loss_weights = Head::ALL.map(|head| settings.loss_weight(head, batch_size));
        let mut seed = vec![0.0; count * width];
        let losses = (examples.iter().zip(values(outputs.clone()).chunks_exact(width)))
            .zip(seed.chunks_exact_mut(width))
            .map(|((example, row), slopes)| {
                let add = |place: usize, slope| slopes[place] += slope;
                let mut weights = loss_weights;
                weights[Head::Policy as usize] *=
                    example.emphasis(Outputs(row), settings.optimism as f32);
                example.differentiate(Outputs(row), |head| weights[head as usize], add)
            })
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
