//! Every head's loss and its gradient, in one launch. It is the twin of
//! [`Example::differentiate`].
//!
//! A cube is an example, whose [targets](crate::gpu::cube::targets) are a stream of bits. A unit takes
//! whole groups of its moves. Their logits are summed twice, so a list of any length needs no memory.

use cubecl::prelude::*;
use pathozero_data::Example;
use pathozero_weights::{Head, Outputs};

use super::layers::ENTRY_WORDS;
use super::{Shape, cube_max, cube_sum};
use crate::gpu::cube::targets::DIGIT_BITS;

pub const UNITS: usize = 32;
const HEADS: usize = Head::ALL.len();
const POLICY: usize = Head::Policy as usize;
const VALUE: usize = Head::Value as usize;
const FORECAST: usize = Head::Forecast as usize;
/// It comes after the heads' weights.
const OPTIMISM: usize = HEADS;
const MOST_EMPHASIS: f32 = Example::MOST_EMPHASIS;

/// A logit with no probability. It is finite, since a shader need not honour infinities.
const EXCLUDED: f32 = -1e30;
/// Moves add their slopes to the outputs as integers, since that sum has no order.
const FIXED_POINT: f32 = 67_108_864.0;

/// Where an example's bits are.
#[derive(CubeType)]
struct Stream {
    first_word: usize,
    is_any_of: bool,
}

/// Moves that have their first `common` places alike, and each some of the `optional` ones.
#[derive(CubeType)]
struct Group {
    places: usize,
    common: usize,
    optional: usize,
    moves: usize,
    first_move: usize,
    common_logit: f32,
}

/// Writes the `losses` of the examples from the `first` on, and the gradient of their `outputs` at
/// `slopes` in their memory. The places of the forecasts are at `columns` in the batch.
#[cube(launch_unchecked)]
pub fn differentiate(
    batch: &[u32],
    outputs: &[f32],
    weights: &[f32],
    memory: &mut [f32],
    losses: &mut [f32],
    first: usize,
    stride: usize,
    slopes: usize,
    columns: usize,
    #[comptime] shape: Shape,
) {
    let (unit, width) = (UNIT_POS as usize, comptime!(shape.outputs));
    let (example, row) = (first + CUBE_POS_X as usize, CUBE_POS_X as usize * width);
    let own = CUBE_POS_X as usize * stride + slopes;
    let (first_word, forecasts) =
        (batch[example * ENTRY_WORDS + 1] as usize, batch[columns] as usize);
    let mut partial = Shared::<[f32]>::new_slice(UNITS);

    let fixed = Shared::<[Atomic<i32>]>::new_slice(width);
    for place in range_stepped(unit, width, UNITS) {
        fixed[place].store(0i32);
    }
    let flag = 32 + 2 * forecasts;
    let stream = Stream { first_word, is_any_of: bits(batch, first_word, flag, 1usize) == 1 };
    let policy_loss = policy(batch, &stream, flag + 1, outputs, row, &fixed, &mut partial, shape);
    sync_cube();
    let value_place = comptime!(Outputs::value_place(width));
    let (logit, score) = (outputs[row + value_place], f32::reinterpret(batch[first_word]));
    let score_slope = select(score >= 0.0, sigmoid(logit) - score, 0.0f32);
    // A value's range is twice a score's.
    let tilt: f32 = -score_slope * 2.0f32 * weights[OPTIMISM];
    let emphasis = min(tilt.exp(), MOST_EMPHASIS);
    for place in range_stepped(unit, width, UNITS) {
        memory[own + place] =
            emphasis * weights[POLICY] * f32::cast_from(fixed[place].load()) / FIXED_POINT;
    }
    sync_storage();

    let mut own_count = 0.0f32;
    for column in range_stepped(unit, forecasts, UNITS) {
        own_count += f32::cast_from(bits(batch, first_word, 32 + 2 * column, 1usize));
    }
    let count = max(cube_sum(own_count, &mut partial), 1.0f32);
    let mut own_loss = 0.0f32;
    for column in range_stepped(unit, forecasts, UNITS) {
        let target = bits(batch, first_word, 32 + 2 * column, 2usize);
        if target != 0 {
            let (place, truth) =
                (batch[columns + 1 + column] as usize, f32::cast_from(target >> 1));
            own_loss += logistic_loss(outputs[row + place], truth);
            memory[own + place] +=
                weights[FORECAST] / count * (sigmoid(outputs[row + place]) - truth);
        }
    }
    let forecast_loss = cube_sum(own_loss, &mut partial) / count;

    if unit == 0 {
        memory[own + value_place] = weights[VALUE] * score_slope;
        losses[example * HEADS + POLICY] = policy_loss;
        losses[example * HEADS + VALUE] = logistic_loss(logit, score);
        losses[example * HEADS + FORECAST] = forecast_loss;
    }
}

/// The policy's loss, for the groups that begin at the bit `groups`. Adds its gradient to `fixed`.
#[cube]
fn policy(
    batch: &[u32],
    stream: &Stream,
    groups: usize,
    outputs: &[f32],
    row: usize,
    fixed: &Shared<[Atomic<i32>]>,
    partial: &mut Shared<[f32]>,
    #[comptime] shape: Shape,
) -> f32 {
    let (mut top, mut total) = (EXCLUDED.runtime(), 0.0f32.runtime());
    let (mut right_top, mut right_total) = (EXCLUDED.runtime(), 0.0f32.runtime());
    let (mut own_mass, mut own_dot) = (0.0f32.runtime(), 0.0f32.runtime());
    let mut next = skip_groups(batch, stream, groups, UNIT_POS as usize);
    while bits(batch, stream.first_word, next, DIGIT_BITS) != 0 {
        let group = read_group(batch, stream, next, outputs, row, shape);
        let mut at = group.first_move;
        for _ in 0..group.moves {
            let logit = logit(batch, stream, &group, at, outputs, row, shape);
            let (portion, after) = read_share(batch, stream, at + group.optional);
            at = after;
            add_exponential(logit, &mut top, &mut total);
            if portion > 0.0 {
                add_exponential(logit, &mut right_top, &mut right_total);
                own_mass += portion;
                own_dot += portion * logit;
            }
        }
        next = skip_groups(batch, stream, next, UNITS);
    }
    let log_total = log_sum(top, total, partial);
    let log_right = log_sum(right_top, right_total, partial);
    let (mass, dot) = (cube_sum(own_mass, partial), cube_sum(own_dot, partial));

    next = skip_groups(batch, stream, groups, UNIT_POS as usize);
    while bits(batch, stream.first_word, next, DIGIT_BITS) != 0 {
        let group = read_group(batch, stream, next, outputs, row, shape);
        let mut at = group.first_move;
        let mut of_all = 0i32;
        for _ in 0..group.moves {
            let logit = logit(batch, stream, &group, at, outputs, row, shape);
            let (portion, after) = read_share(batch, stream, at + group.optional);
            let mut slope = (logit - log_total).exp() * mass - portion;
            if stream.is_any_of {
                let wanted = select(portion > 0.0, min(logit - log_right, 0.0f32).exp(), 0.0f32);
                slope = (logit - log_total).exp() - wanted;
            }
            let units = i32::cast_from((slope * FIXED_POINT).round());
            of_all += units;
            for option in 0..group.optional {
                if bits(batch, stream.first_word, at + option, 1usize) == 1 {
                    fixed[place(batch, stream, group.places, group.common + option, shape)]
                        .fetch_add(units);
                }
            }
            at = after;
        }
        for number in 0..group.common {
            fixed[place(batch, stream, group.places, number, shape)].fetch_add(of_all);
        }
        next = skip_groups(batch, stream, next, UNITS);
    }
    select(stream.is_any_of, log_total - log_right, mass * log_total - dot)
}

/// Where the group is that comes so many after the one at `from`, or else the end of the list.
#[cube]
fn skip_groups(batch: &[u32], stream: &Stream, from: usize, count: usize) -> usize {
    let mut at = from;
    for _ in 0..count {
        if bits(batch, stream.first_word, at, DIGIT_BITS) == 0 {
            break;
        }
        let (length, after) = read_count(batch, stream, at);
        at = after + length;
    }
    at
}

#[cube]
fn read_group(
    batch: &[u32],
    stream: &Stream,
    at: usize,
    outputs: &[f32],
    row: usize,
    #[comptime] shape: Shape,
) -> Group {
    let (_, after_length) = read_count(batch, stream, at);
    let (common, after_common) = read_count(batch, stream, after_length);
    let (optional, after_optional) = read_count(batch, stream, after_common);
    let (moves, places) = read_count(batch, stream, after_optional);
    let first_move = places + (common + optional) * comptime!(shape.place_bits());
    let mut common_logit = 0.0f32;
    for number in 0..common {
        common_logit += outputs[row + place(batch, stream, places, number, shape)];
    }
    Group { places, common, optional, moves, first_move, common_logit }
}

/// Of the move at the bit `at`.
#[cube]
fn logit(
    batch: &[u32],
    stream: &Stream,
    group: &Group,
    at: usize,
    outputs: &[f32],
    row: usize,
    #[comptime] shape: Shape,
) -> f32 {
    let mut sum = group.common_logit;
    for option in 0..group.optional {
        if bits(batch, stream.first_word, at + option, 1usize) == 1 {
            sum += outputs[row + place(batch, stream, group.places, group.common + option, shape)];
        }
    }
    sum
}

/// A move's share of the target, which is 1 for a right answer, and the bit after it.
#[cube]
fn read_share(batch: &[u32], stream: &Stream, at: usize) -> (f32, usize) {
    let mut share = f32::cast_from(bits(batch, stream.first_word, at, 1usize));
    let mut after = at + 1;
    if share > 0.0 && !stream.is_any_of {
        share = f32::reinterpret(bits(batch, stream.first_word, after, 32usize));
        after += 32;
    }
    (share, after)
}

#[cube]
fn place(
    batch: &[u32],
    stream: &Stream,
    places: usize,
    number: usize,
    #[comptime] shape: Shape,
) -> usize {
    let width = comptime!(shape.place_bits());
    bits(batch, stream.first_word, places + number * width, width) as usize
}

/// A count, and the bit after it.
#[cube]
fn read_count(batch: &[u32], stream: &Stream, from: usize) -> (usize, usize) {
    let mut at = from;
    let base = comptime!(1usize << (DIGIT_BITS - 1));
    let (mut count, mut worth) = (0usize.runtime(), 1usize.runtime());
    loop {
        let digit = bits(batch, stream.first_word, at, DIGIT_BITS) as usize;
        at += DIGIT_BITS;
        count += digit % base * worth;
        worth *= base;
        if digit < base {
            break;
        }
    }
    (count, at)
}

/// Up to 32 bits of a stream. A batch ends in a spare word, so this never reads beyond it.
#[cube]
fn bits(batch: &[u32], first_word: usize, at: usize, #[comptime] width: usize) -> u32 {
    let (word, shift) = (first_word + at / 32, (at % 32) as u32);
    let both = (batch[word] >> shift) | ((batch[word + 1] << 1) << (31 - shift));
    both & comptime!(u32::MAX >> (32 - width))
}

/// Adds to a sum of exponentials, which is `total` times that of its largest term, `top`.
#[cube]
fn add_exponential(logit: f32, top: &mut f32, total: &mut f32) {
    let largest = max(*top, logit);
    *total = *total * (*top - largest).exp() + (logit - largest).exp();
    *top = largest;
}

/// The logarithm of all the units' sums of exponentials together.
#[cube]
fn log_sum(top: f32, total: f32, partial: &mut Shared<[f32]>) -> f32 {
    let largest = cube_max(top, partial);
    largest + cube_sum(total * (top - largest).exp(), partial).ln()
}

#[cube]
fn logistic_loss(logit: f32, truth: f32) -> f32 {
    max(logit, 0.0f32) + (1.0 + (-logit.abs()).exp()).ln() - truth * logit
}

#[cube]
fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + min(-logit, 80.0f32).exp())
}
