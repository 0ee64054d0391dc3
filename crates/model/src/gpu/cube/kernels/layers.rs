//! A whole pass through a network, forward or backward, in one launch.
//!
//! A cube is a position, and follows a program of instructions on memory of its own. In a
//! convolution a unit is a channel, whose sums for all the cells stay in registers.

use cubecl::prelude::*;

use super::Shape;
use super::board::{Quad, stage};

/// A 3×3 convolution of the source by the weights at `operand`.
pub const CONVOLVE: usize = 0;
/// Each row of the source times the weights at `operand`.
pub const MULTIPLY: usize = 1;
pub const COPY: usize = 2;
/// The source's means by channel, and then its maxima.
pub const POOL: usize = 3;
/// The gradient of the board at `operand`, if the source is that of its pooled form.
pub const UNPOOL: usize = 4;
/// The source's sums by channel.
pub const SUM_CELLS: usize = 5;

/// A batch begins with these for each position: where its words start and end, and its program.
pub const ENTRY_WORDS: usize = 3;
/// A program begins with its length, and the places of the planes, the globals and the result.
const HEADER_WORDS: usize = 4;
const INSTRUCTION_WORDS: usize = 12;
const STAGED_CHANNELS: usize = 32;

/// `target = finish(operation(source))`. Places are in a position's memory, except that those of
/// weights and of `bias` are in the parameters. A part of the finish whose place is 0 is left out.
#[derive(CubeType, Clone, Copy, Debug, Default)]
pub struct Instruction {
    pub operation: usize,
    pub source: usize,
    pub inputs: usize,
    pub operand: usize,
    pub target: usize,
    pub rows: usize,
    pub outputs: usize,
    /// Is added to each row.
    pub bias: usize,
    /// So is this.
    pub computed_bias: usize,
    /// Is added to the whole.
    pub addend: usize,
    /// The result is zero wherever this is not positive: the gradient of a rectifier.
    pub gate: usize,
    /// Unless it is 0, the result is rectified.
    pub relu: usize,
}

/// A program as the kernels read it. `places` are those of the planes, the globals and the result.
pub fn assemble(places: [usize; 3], instructions: &[Instruction]) -> Vec<u32> {
    let body = instructions.iter().flat_map(|it| -> [usize; INSTRUCTION_WORDS] {
        [
            it.operation,
            it.source,
            it.inputs,
            it.operand,
            it.target,
            it.rows,
            it.outputs,
            it.bias,
            it.computed_bias,
            it.addend,
            it.gate,
            it.relu,
        ]
    });
    [instructions.len()].into_iter().chain(places).chain(body).map(|word| word as u32).collect()
}

#[cube]
fn fetch(programs: &[u32], at: usize) -> Instruction {
    Instruction {
        operation: programs[at] as usize,
        source: programs[at + 1] as usize,
        inputs: programs[at + 2] as usize,
        operand: programs[at + 3] as usize,
        target: programs[at + 4] as usize,
        rows: programs[at + 5] as usize,
        outputs: programs[at + 6] as usize,
        bias: programs[at + 7] as usize,
        computed_bias: programs[at + 8] as usize,
        addend: programs[at + 9] as usize,
        gate: programs[at + 10] as usize,
        relu: programs[at + 11] as usize,
    }
}

/// Writes a row of `outputs` for each position of the `batch` from the `first` on. Each has
/// `stride` numbers of `memory`.
#[cube(launch_unchecked)]
pub fn forward(
    parameters: &[f32],
    programs: &[u32],
    batch: &[u32],
    memory: &mut [f32],
    outputs: &mut [f32],
    first: usize,
    stride: usize,
    #[comptime] shape: Shape,
) {
    let (width, own) = (comptime!(shape.outputs), CUBE_POS_X as usize * stride);
    let entry = (first + CUBE_POS_X as usize) * ENTRY_WORDS;
    let program = batch[entry + 2] as usize;
    let (planes, globals) =
        (own + programs[program + 1] as usize, own + programs[program + 2] as usize);
    unpack(batch, batch[entry] as usize, batch[entry + 1] as usize, memory, planes, globals, shape);
    execute(parameters, programs, program, memory, own, shape);
    let result = own + programs[program + 3] as usize;
    for place in range_stepped(UNIT_POS as usize, width, comptime!(shape.units)) {
        outputs[CUBE_POS_X as usize * width + place] = memory[result + place];
    }
}

/// Runs one more program on the memory that [`forward`] left.
#[cube(launch_unchecked)]
pub fn backward(
    parameters: &[f32],
    program: &[u32],
    memory: &mut [f32],
    stride: usize,
    #[comptime] shape: Shape,
) {
    execute(parameters, program, 0usize, memory, CUBE_POS_X as usize * stride, shape);
}

/// The twin of [`PackedInputs::unpack`](pathozero_rules::PackedInputs::unpack).
#[cube]
fn unpack(
    batch: &[u32],
    start: usize,
    end: usize,
    memory: &mut [f32],
    planes: usize,
    globals: usize,
    #[comptime] shape: Shape,
) {
    let (unit, units) = (UNIT_POS as usize, comptime!(shape.units));
    let (cells, depth) = (comptime!(shape.cells()), comptime!(shape.planes));
    let planes_len = comptime!(cells * depth);
    for place in range_stepped(unit, planes_len, units) {
        let bit = place % depth * cells + place / depth;
        memory[planes + place] = f32::cast_from((batch[start + bit / 32] >> (bit % 32) as u32) & 1);
    }
    for place in range_stepped(unit, comptime!(shape.globals), units) {
        let word = batch[start + comptime!(shape.sections[0]) + place / 16];
        memory[globals + place] = 0.5 * f32::cast_from((word >> (place % 16 * 2) as u32) & 3);
    }
    sync_storage();
    for at in
        range_stepped(start + comptime!(shape.sections[1]) + 2 * unit, end, comptime!(2 * units))
    {
        let place = batch[at] as usize;
        let target = select(place < planes_len, planes + place, globals + place - planes_len);
        memory[target] = f32::reinterpret(batch[at + 1]);
    }
    sync_storage();
}

#[cube]
fn execute(
    parameters: &[f32],
    programs: &[u32],
    program: usize,
    memory: &mut [f32],
    own: usize,
    #[comptime] shape: Shape,
) {
    for number in 0..programs[program] as usize {
        let it = fetch(programs, program + HEADER_WORDS + number * INSTRUCTION_WORDS);
        if it.operation == CONVOLVE {
            convolve(&it, parameters, memory, own, shape);
        } else {
            for place in
                range_stepped(UNIT_POS as usize, it.rows * it.outputs, comptime!(shape.units))
            {
                let sum = element(&it, parameters, &*memory, own, place, shape);
                let sum = sum + bias(&it, parameters, &*memory, own, place % it.outputs);
                memory[it.target + own + place] = finished(&it, &*memory, own + place, sum);
            }
        }
        sync_storage();
    }
}

#[cube]
fn convolve(
    it: &Instruction,
    parameters: &[f32],
    memory: &mut [f32],
    own: usize,
    #[comptime] shape: Shape,
) {
    let (cells, quads) = (comptime!(shape.cells()), comptime!(shape.quads()));
    let mut staged = Shared::<[Quad]>::new_slice(comptime!(STAGED_CHANNELS * quads));
    // Spare units help to stage, and repeat the last channel's sums.
    let channel = min(UNIT_POS as usize, it.outputs - 1);
    let start = bias(it, parameters, &*memory, own, channel);
    let mut sums = Array::<f32>::new(cells);
    #[unroll]
    for cell in 0..cells {
        sums[cell] = start;
    }
    let mut coming = Array::<f32>::new(9usize);
    load_taps(&mut coming, it, parameters, 0usize, channel);
    for first in range_stepped(0usize, it.inputs, STAGED_CHANNELS) {
        let count = min(it.inputs - first, STAGED_CHANNELS);
        stage(
            &mut staged,
            &*memory,
            own + it.source + first,
            count,
            it.inputs,
            STAGED_CHANNELS,
            shape,
        );
        for input in 0..count {
            let mut taps = Array::<f32>::new(9usize);
            #[unroll]
            for tap in 0..9usize {
                taps[tap] = coming[tap];
            }
            // The next input's weights arrive while this one's products are summed.
            load_taps(&mut coming, it, parameters, min(first + input + 1, it.inputs - 1), channel);
            #[unroll]
            for quad in 0..quads {
                let four = staged[input * quads + quad];
                #[unroll]
                for lane in 0..4usize {
                    let value = four.extract(lane);
                    #[unroll]
                    for tap in 0..9usize {
                        let cell = comptime!(shape.reached(quad * 4 + lane, tap));
                        if comptime!(cell < cells) {
                            sums[cell] = fma(value, taps[tap], sums[cell]);
                        }
                    }
                }
            }
        }
    }
    if (UNIT_POS as usize) < it.outputs {
        // A load cannot pass a store to the same buffer, so all the loads come first.
        #[unroll]
        for cell in 0..cells {
            sums[cell] = finished(it, &*memory, own + cell * it.outputs + channel, sums[cell]);
        }
        #[unroll]
        for cell in 0..cells {
            memory[it.target + own + cell * it.outputs + channel] = sums[cell];
        }
    }
}

#[cube]
fn load_taps(
    taps: &mut Array<f32>,
    it: &Instruction,
    parameters: &[f32],
    input: usize,
    channel: usize,
) {
    #[unroll]
    for tap in 0..9usize {
        taps[tap] = parameters[it.operand + (input * 9 + tap) * it.outputs + channel];
    }
}

/// One number of the result of any operation but a convolution.
#[cube]
fn element(
    it: &Instruction,
    parameters: &[f32],
    memory: &[f32],
    own: usize,
    place: usize,
    #[comptime] shape: Shape,
) -> f32 {
    let (cells, source) = (comptime!(shape.cells()), own + it.source);
    let (row, column) = (place / it.outputs, place % it.outputs);
    let per_cell = comptime!(1.0 / cells as f32);
    let mut sum = 0.0f32;
    if it.operation == MULTIPLY {
        for input in 0..it.inputs {
            let weight = parameters[it.operand + input * it.outputs + column];
            sum = fma(memory[source + row * it.inputs + input], weight, sum);
        }
    } else if it.operation == COPY {
        sum = memory[source + place];
    } else if it.operation == UNPOOL {
        let is_largest = largest_cell(memory, own + it.operand + column, it.outputs, cells) == row;
        sum = per_cell * memory[source + column];
        sum += select(is_largest, memory[source + it.outputs + column], 0.0f32);
    } else if column < it.inputs {
        for cell in 0..cells {
            sum += memory[source + cell * it.inputs + column];
        }
        sum *= select(it.operation == POOL, per_cell, 1.0f32);
    } else {
        let first = source + column - it.inputs;
        sum = memory[first + largest_cell(memory, first, it.inputs, cells) * it.inputs];
    }
    sum
}

/// The first cell at which a channel has its maximum.
#[cube]
fn largest_cell(memory: &[f32], first: usize, channels: usize, #[comptime] cells: usize) -> usize {
    let mut best = 0usize;
    let mut largest = memory[first];
    for cell in 1..cells {
        let value = memory[first + cell * channels];
        if value > largest {
            best = cell;
            largest = value;
        }
    }
    best
}

#[cube]
fn bias(it: &Instruction, parameters: &[f32], memory: &[f32], own: usize, channel: usize) -> f32 {
    let mut sum = 0.0f32;
    if it.bias != 0 {
        sum += parameters[it.bias + channel];
    }
    if it.computed_bias != 0 {
        sum += memory[own + it.computed_bias + channel];
    }
    sum
}

/// What to store for a sum that has its bias. `place` counts from the start of all memory.
#[cube]
fn finished(it: &Instruction, memory: &[f32], place: usize, sum: f32) -> f32 {
    let mut result = sum;
    if it.addend != 0 {
        result += memory[it.addend + place];
    }
    if it.gate != 0 {
        result = select(memory[it.gate + place] > 0.0, result, 0.0f32);
    }
    select(it.relu != 0, max(result, 0.0f32), result)
}
