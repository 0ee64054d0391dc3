//! Training steps whose state stays on the device.

use std::collections::VecDeque;

use pathozero_data::Example;
use pathozero_weights::{Head, HeadLosses, Weights};

use super::kernels::gradients::{Job, of_convolutions, of_the_rest};
use super::kernels::layers::{ENTRY_WORDS, backward, forward};
use super::kernels::loss::{self, differentiate};
use super::optimiser::CubeOptimiser;
use super::program::Plan;
use super::{Buffer, Cube, Download, Shape, targets};
use crate::{GpuError, Learner, OptimiserSettings, StepError};

/// The host waits for the step this far back, so that it never queues batches without end.
const MOST_QUEUED_STEPS: usize = 4;
/// The positions are shared among this many gradients, if those fit in so many numbers.
const MOST_SLICES: usize = 32;
const ALL_SLICES_LEN: usize = 1 << 24;
/// Vulkan promises no more cubes in a row.
const MOST_POSITIONS: usize = 65_535;

/// Examples in the form in which they travel: an entry for each, the places of the forecasts, and
/// then each one's packed inputs and [targets].
pub(crate) struct TrainingBatch {
    words: Vec<u32>,
    has_targets: Vec<[bool; Head::ALL.len()]>,
}

impl TrainingBatch {
    /// For a network of the shape of `weights`.
    pub fn new(examples: &[Example], weights: &Weights) -> Self {
        let (columns, targets) = targets::pack(examples, shape_of(weights));
        let mut words = vec![0; examples.len() * ENTRY_WORDS];
        words.push(columns.len() as u32);
        words.extend(columns);
        for (place, (example, targets)) in examples.iter().zip(targets).enumerate() {
            words[place * ENTRY_WORDS] = words.len() as u32;
            words.extend_from_slice(example.inputs.words());
            words[place * ENTRY_WORDS + 1] = words.len() as u32;
            words.extend(targets);
        }
        // The kernel reads bits two words at a time.
        words.push(0);
        let has_targets = examples.iter().map(|it| Head::ALL.map(|head| it.has_target(head)));
        Self { words, has_targets: has_targets.collect() }
    }
}

/// A copy of a [`Learner`] that queues its steps. So it is only at the [`finish`](Self::finish) that
/// it is known not to have diverged.
pub(crate) struct CubeLearner<'a> {
    cube: &'a Cube,
    start: &'a Learner,
    optimiser: CubeOptimiser<'a>,
    shape: Shape,
    /// Forward and backward.
    programs: [Buffer; 2],
    /// For the convolutions and for the rest, each with their number.
    jobs: [(Buffer, usize); 2],
    /// The memory of a position, and where the gradient of its outputs is in that.
    stride: usize,
    output_slopes: usize,
    slices: Buffer,
    len: usize,
    queued: VecDeque<(Download, Vec<[bool; Head::ALL.len()]>)>,
    losses: Vec<HeadLosses>,
}

impl<'a> CubeLearner<'a> {
    pub fn new(cube: &'a Cube, start: &'a Learner) -> Result<Self, GpuError> {
        let (graph, shape) = (start.weights.graph(), shape_of(&start.weights));
        let (plan, len) = (Plan::for_training(&graph), graph.parameter_count());
        let [convolutions, rest] = plan.gradient_jobs(shape.units).map(|jobs| {
            Ok((cube.upload(jobs.iter().copied().flat_map(Job::words).collect())?, jobs.len()))
        });
        Ok(Self {
            cube,
            start,
            optimiser: CubeOptimiser::new(cube, start, &graph)?,
            shape,
            programs: [cube.upload(plan.forward(0))?, cube.upload(plan.backward(len))?],
            jobs: [convolutions?, rest?],
            stride: 2 * plan.size,
            output_slopes: plan.output_slopes(),
            slices: cube.empty(len * (ALL_SLICES_LEN / len).clamp(1, MOST_SLICES))?,
            len,
            queued: VecDeque::new(),
            losses: Vec::new(),
        })
    }

    /// Queues one step.
    pub fn step(
        &mut self,
        batch: TrainingBatch,
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) -> Result<(), StepError> {
        let (cube, count) = (self.cube, batch.has_targets.len());
        let weights = Head::ALL.map(|head| settings.loss_weight(head, count));
        let weights = [&weights[..], &[settings.optimism as f32]].concat();
        let [examples, weights] = [cube.upload(batch.words)?, cube.upload(weights)?];
        let losses = cube.empty(count * Head::ALL.len())?;
        // A batch whose activations exceed one buffer goes in parts, whose gradients add up.
        let most = (cube.room() / self.stride).clamp(1, MOST_POSITIONS);
        let part = count.div_ceil(count.div_ceil(most));
        for first in (0..count).step_by(part) {
            self.add_gradient(
                [&examples, &weights, &losses],
                count,
                first..count.min(first + part),
            )?;
        }
        self.optimiser.step(&self.slices, self.slices_for(part), learning_rate, settings);
        self.queued.push_back((cube.download(&losses), batch.has_targets));
        self.wait_until(MOST_QUEUED_STEPS)
    }

    /// Waits for the steps, and returns the learner after them, with each example's losses.
    pub fn finish(mut self) -> Result<(Learner, Vec<HeadLosses>), StepError> {
        self.wait_until(0)?;
        Ok((self.optimiser.finish(self.start)?, self.losses))
    }

    fn slices_for(&self, positions: usize) -> usize {
        (self.slices.len / self.len).min(positions)
    }

    /// Adds that of a `part` of a batch of so many examples to the slices. The first part, which is
    /// the largest, replaces what they held.
    fn add_gradient(
        &self,
        [batch, weights, losses]: [&Buffer; 3],
        examples: usize,
        part: std::ops::Range<usize>,
    ) -> Result<(), GpuError> {
        let Self { cube, shape, stride, len, ref slices, .. } = *self;
        let (parameters, first, count) = (&self.optimiser.parameters, part.start, part.len());
        let (memory, outputs) = (cube.empty(count * stride)?, cube.empty(count * shape.outputs)?);
        let [(convolutions, convolution_jobs), (rest, other_jobs)] = &self.jobs;
        let used_slices = self.slices_for(count);

        // SAFETY: each cube has an entry, `stride` numbers of memory, which is all that the plan
        // uses, and a row of outputs.
        cube.launch([count, 1], shape.units, |client, cubes, units| unsafe {
            forward::launch_unchecked(
                client,
                cubes,
                units,
                parameters.arg(),
                self.programs[0].arg(),
                batch.arg(),
                memory.arg(),
                outputs.arg(),
                first,
                stride,
                shape,
            );
        });
        // SAFETY: as above. The targets' places were checked against the outputs as they were packed.
        cube.launch([count, 1], loss::UNITS, |client, cubes, units| unsafe {
            differentiate::launch_unchecked(
                client,
                cubes,
                units,
                batch.arg(),
                outputs.arg(),
                weights.arg(),
                memory.arg(),
                losses.arg(),
                first,
                stride,
                self.output_slopes,
                examples * ENTRY_WORDS,
                shape,
            );
        });
        // SAFETY: as for the forward pass, and the parameters are followed by their twins.
        cube.launch([count, 1], shape.units, |client, cubes, units| unsafe {
            backward::launch_unchecked(
                client,
                cubes,
                units,
                parameters.arg(),
                self.programs[1].arg(),
                memory.arg(),
                stride,
                shape,
            );
        });
        // SAFETY: each column of cubes has a job of the same plan, and each row a slice of `len`.
        cube.launch([*convolution_jobs, used_slices], shape.units, |client, cubes, units| unsafe {
            of_convolutions::launch_unchecked(
                client,
                cubes,
                units,
                convolutions.arg(),
                memory.arg(),
                slices.arg(),
                first,
                count,
                stride,
                len,
                shape,
            );
        });
        // SAFETY: as above.
        cube.launch([*other_jobs, used_slices], shape.units, |client, cubes, units| unsafe {
            of_the_rest::launch_unchecked(
                client,
                cubes,
                units,
                rest.arg(),
                memory.arg(),
                slices.arg(),
                first,
                count,
                stride,
                len,
            );
        });
        Ok(())
    }

    /// Takes the losses of the oldest steps, until so many are left.
    fn wait_until(&mut self, queued: usize) -> Result<(), StepError> {
        for (download, has_targets) in self.queued.drain(..self.queued.len().saturating_sub(queued))
        {
            for (losses, has_target) in download.numbers()?.chunks(Head::ALL.len()).zip(has_targets)
            {
                let losses = HeadLosses::from_fn(|head| {
                    has_target[head as usize].then_some(losses[head as usize])
                });
                if !losses.is_finite() {
                    return Err(StepError::NotFinite("a loss"));
                }
                self.losses.push(losses);
            }
        }
        Ok(())
    }
}

fn shape_of(weights: &Weights) -> Shape {
    Shape::new(weights.encoding(), weights.architecture().channels)
}
