//! The parameters' gradients, from the activations and the slopes that the two passes left.
//!
//! A cube does one job for one slice of the positions. Each slice has a whole gradient of its own,
//! and the optimiser adds them up in order, so nothing depends on how the cubes are scheduled.

use cubecl::prelude::*;

use super::Shape;
use super::board::{Quad, stage};

/// The input channels of a job of [`of_convolutions`].
pub const JOB_CHANNELS: usize = 4;
const JOB_WORDS: usize = 7;

/// A part of one tensor's gradient.
#[derive(CubeType, Clone, Copy, Debug)]
pub struct Job {
    /// Where the layer's input is in a position's memory.
    pub source: usize,
    /// Its channels, or 0 for a bias.
    pub inputs: usize,
    /// Where the gradient of the layer's sums is.
    pub slopes: usize,
    pub rows: usize,
    pub outputs: usize,
    /// Where the tensor is among the parameters.
    pub tensor: usize,
    /// The job's first input channel of a convolution, or its first number of any other tensor.
    pub first: usize,
}

impl Job {
    pub fn words(self) -> [u32; JOB_WORDS] {
        let Self { source, inputs, slopes, rows, outputs, tensor, first } = self;
        [source, inputs, slopes, rows, outputs, tensor, first].map(|word| word as u32)
    }
}

#[cube]
fn own_job(jobs: &[u32]) -> Job {
    let at = CUBE_POS_X as usize * JOB_WORDS;
    Job {
        source: jobs[at] as usize,
        inputs: jobs[at + 1] as usize,
        slopes: jobs[at + 2] as usize,
        rows: jobs[at + 3] as usize,
        outputs: jobs[at + 4] as usize,
        tensor: jobs[at + 5] as usize,
        first: jobs[at + 6] as usize,
    }
}

/// Adds to the `slices` of `len` numbers each, which hold the gradient of so many `earlier`
/// positions. A unit is an output channel.
#[cube(launch_unchecked)]
pub fn of_convolutions(
    jobs: &[u32],
    memory: &[f32],
    slices: &mut [f32],
    earlier: usize,
    positions: usize,
    stride: usize,
    len: usize,
    #[comptime] shape: Shape,
) {
    let (cells, quads, job) = (comptime!(shape.cells()), comptime!(shape.quads()), own_job(jobs));
    let output = min(UNIT_POS as usize, job.outputs - 1);
    let count = min(job.inputs - job.first, JOB_CHANNELS);
    let mut staged = Shared::<[Quad]>::new_slice(comptime!(JOB_CHANNELS * quads));
    let mut sums = Array::<f32>::new(comptime!(JOB_CHANNELS * 9));
    #[unroll]
    for place in 0..comptime!(JOB_CHANNELS * 9) {
        sums[place] = 0.0;
    }
    for position in range_stepped(CUBE_POS_Y as usize, positions, CUBE_COUNT_Y as usize) {
        let own = position * stride;
        stage(
            &mut staged,
            memory,
            own + job.source + job.first,
            count,
            job.inputs,
            JOB_CHANNELS,
            shape,
        );
        let mut slopes = Array::<f32>::new(cells);
        #[unroll]
        for cell in 0..cells {
            slopes[cell] = memory[own + job.slopes + cell * job.outputs + output];
        }
        #[unroll]
        for place in 0..comptime!(JOB_CHANNELS * quads) {
            let four = staged[place];
            #[unroll]
            for lane in 0..4usize {
                let value = four.extract(lane);
                #[unroll]
                for tap in 0..9usize {
                    let cell = comptime!(shape.reached(place % quads * 4 + lane, tap));
                    let weight = comptime!(place / quads * 9 + tap);
                    if comptime!(cell < cells) {
                        sums[weight] = fma(value, slopes[cell], sums[weight]);
                    }
                }
            }
        }
    }
    let first = CUBE_POS_Y as usize * len + job.tensor + job.first * 9 * job.outputs + output;
    let weights = select((UNIT_POS as usize) < job.outputs, count * 9, 0usize);
    #[unroll]
    for weight in 0..comptime!(JOB_CHANNELS * 9) {
        if weight < weights {
            accumulate(slices, first + weight * job.outputs, sums[weight], earlier);
        }
    }
}

/// The same for dense layers and for all biases. A unit is one parameter.
#[cube(launch_unchecked)]
pub fn of_the_rest(
    jobs: &[u32],
    memory: &[f32],
    slices: &mut [f32],
    earlier: usize,
    positions: usize,
    stride: usize,
    len: usize,
) {
    let job = own_job(jobs);
    let place = job.first + UNIT_POS as usize;
    if place < max(job.inputs, 1usize) * job.outputs {
        let (input, output) = (place / job.outputs, place % job.outputs);
        let mut sum = 0.0f32;
        for position in range_stepped(CUBE_POS_Y as usize, positions, CUBE_COUNT_Y as usize) {
            let own = position * stride;
            for row in 0..job.rows {
                let value = memory[own + job.source + row * job.inputs + input];
                let slope = memory[own + job.slopes + row * job.outputs + output];
                sum = fma(select(job.inputs == 0, 1.0f32, value), slope, sum);
            }
        }
        accumulate(slices, CUBE_POS_Y as usize * len + job.tensor + place, sum, earlier);
    }
}

/// Before the first position, the slices may hold anything.
#[cube]
fn accumulate(slices: &mut [f32], place: usize, sum: f32, earlier: usize) {
    let mut total = sum;
    if earlier != 0 {
        total += slices[place];
    }
    slices[place] = total;
}
