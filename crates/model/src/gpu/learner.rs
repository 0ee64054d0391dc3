//! A learner whose state is on the device.

use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use pathozero_weights::Weights;

use super::loss::HEADS;
use super::{Batch, Gpu, GpuError, read};
use crate::learner::warmed_up;
use crate::loss::LossWeights;
use crate::network::Network;
use crate::operations::Stock;
use crate::optimiser::Optimiser;
use crate::tensors::tensor;
use crate::{ExampleLoss, Learner, OptimiserSettings, StepError};

/// The CPU waits for the device after this many steps. Else it would queue batches without end,
/// and an interruption would wait for them all.
const MOST_QUEUED_STEPS: u64 = 16;

/// A copy of a [`Learner`] that takes steps without reading anything back. So it is only at the
/// [`finish`](Self::finish) that it is known to have diverged.
pub(crate) struct GpuLearner<'a> {
    gpu: &'a Gpu,
    /// Only the shape of the network is used.
    shape: Arc<Weights>,
    parameters: Tensor<1>,
    average: Tensor<1>,
    optimiser: Optimiser,
    /// Sums over the steps so far, indexed `[source][head]`.
    losses: Tensor<2>,
    counts: Vec<[f64; HEADS]>,
    /// Clipping would hide a gradient that overflows, but this sum does not.
    gradient_norms: Tensor<1>,
}

impl<'a> GpuLearner<'a> {
    /// For batches that are drawn from this many sources.
    pub fn new(gpu: &'a Gpu, learner: &Learner, sources: usize) -> Result<Self, StepError> {
        gpu.work(|device| {
            let copy = |values: &[f32]| tensor(values.to_vec(), [values.len()], device);
            Ok(Self {
                gpu,
                shape: Arc::clone(&learner.weights),
                parameters: copy(learner.weights.parameters()),
                average: copy(&learner.average),
                optimiser: Optimiser::on(device, learner.steps(), learner.optimiser.moments()),
                losses: Tensor::zeros([sources, HEADS], device),
                counts: vec![[0.0; HEADS]; sources],
                gradient_norms: Tensor::zeros([1], device),
            })
        })
    }

    /// Queues one step.
    pub fn step(
        mut self,
        batch: Batch,
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) -> Result<Self, StepError> {
        self.gpu.work(|device| {
            let gradient = self.gradient(batch, settings, device);
            let norm = gradient.clone().square().sum().sqrt();
            let excess = (norm.clone() / settings.max_gradient_norm).clamp_min(1.0);
            self.gradient_norms = self.gradient_norms + norm;

            let kept = warmed_up(settings.average_decay, self.optimiser.steps()) as f32;
            (self.optimiser, self.parameters) = self.optimiser.update(
                &self.shape.layout(),
                &self.parameters,
                gradient / excess,
                learning_rate,
                settings,
            );
            self.average = self.average * kept + self.parameters.clone() * (1.0 - kept);
            if self.optimiser.steps().is_multiple_of(MOST_QUEUED_STEPS) {
                device.sync().map_err(GpuError::new)?;
            }
            Ok(self)
        })
    }

    /// Waits for the steps, and returns the learner after them with each source's mean losses.
    pub fn finish(self) -> Result<(Learner, Vec<ExampleLoss>), StepError> {
        self.gpu.work(|_| {
            let losses = finite(self.losses, "a loss")?;
            finite(self.gradient_norms, "the gradient")?;
            let parameters = finite(self.parameters, "a weight")?;
            let learner = Learner {
                weights: Arc::new(self.shape.with_parameters(parameters)),
                average: finite(self.average, "a weight")?.into(),
                optimiser: Optimiser::new(self.optimiser.steps(), self.optimiser.moments()),
            };
            let means = losses.chunks(HEADS).zip(self.counts).map(|(sums, counts)| {
                let [policy, value] = std::array::from_fn(|head| {
                    (counts[head] > 0.0).then(|| sums[head] / counts[head] as f32)
                });
                ExampleLoss { policy, value }
            });
            Ok((learner, means.collect()))
        })
    }

    /// Of the mean of the weighted losses. The losses are added to the sums.
    fn gradient(
        &mut self,
        batch: Batch,
        settings: &OptimiserSettings,
        device: &Device,
    ) -> Tensor<1> {
        let Batch { inputs, targets, forecasts, counted } = batch;
        let (sources, examples) = (self.counts.len(), inputs.count);
        for (counts, counted) in self.counts.iter_mut().zip(counted.chunks(examples * HEADS)) {
            for (place, &counted) in counted.iter().enumerate() {
                counts[place % HEADS] += f64::from(counted);
            }
        }

        let device = device.clone().autodiff();
        let network = Network::from_flat(&self.shape, &self.parameters.clone().autodiff());
        let outputs = network.forward::<Stock>(inputs);
        let losses = targets.losses(outputs.clone());
        let counted = tensor(counted, [sources, examples, HEADS], &device);
        let sums = (counted * losses.unsqueeze()).sum_dim(1).reshape([sources, HEADS]);
        self.losses = self.losses.clone() + sums.clone().without_autodiff();

        let LossWeights { policy, value, forecast } = LossWeights::of(settings, examples);
        let objective = (sums * tensor(vec![policy, value], [1, HEADS], &device)).sum()
            + forecasts.loss(outputs) * forecast;
        Tensor::cat(network.gradients(objective.backward()), 0)
    }
}

fn finite<const D: usize>(tensor: Tensor<D>, name: &'static str) -> Result<Vec<f32>, StepError> {
    let values = read(tensor)?;
    values.iter().all(|value| value.is_finite()).then_some(values).ok_or(StepError::NotFinite(name))
}
