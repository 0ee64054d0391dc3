//! The twin of [`crate::optimiser`], over all parameters and all of Muon's matrices at once.
//!
//! `work` begins with a direction for each parameter. Muon's iterations go back and forth between
//! those and a second copy, and keep their square matrices after both.

use cubecl::prelude::*;

use super::cube_sum;
use crate::optimiser::{BETA_1, BETA_2, EPSILON, LEAST_NORM};

/// The units of each cube here.
pub const UNITS: usize = TILE * TILE;
/// The side of the square of a product that one cube computes.
pub const TILE: usize = 16;
const PRODUCT_WORDS: usize = 13;

/// A matrix in `work`.
#[derive(Clone, Copy, Debug)]
pub struct Matrix {
    pub start: usize,
    pub rows: usize,
    pub columns: usize,
    pub strides: [usize; 2],
}

impl Matrix {
    pub const fn new(start: usize, [rows, columns]: [usize; 2]) -> Self {
        Self { start, rows, columns, strides: [columns, 1] }
    }

    pub const fn transposed(self) -> Self {
        let Self { start, rows, columns, strides: [down, across] } = self;
        Self { start, rows: columns, columns: rows, strides: [across, down] }
    }
}

/// The words from which [`multiply`] makes `result` of `left × right` and of an `addend`, which has
/// the strides of the result.
pub fn product(
    result: Matrix,
    left: Matrix,
    right: Matrix,
    addend: Matrix,
) -> [u32; PRODUCT_WORDS] {
    let [a, b, c] = [left, right, result].map(|it| [it.start, it.strides[0], it.strides[1]]);
    let words = [[result.rows, result.columns, left.columns], a, b, c];
    std::array::from_fn(|at| *words.as_flattened().get(at).unwrap_or(&addend.start) as u32)
}

/// Puts the sum of `count` of the `slices` into the first `len` numbers of `work`.
/// Each cube notes its part of the square of that gradient's length.
#[cube(launch_unchecked)]
pub fn sum_slices(slices: &[f32], work: &mut [f32], squares: &mut [f32], count: usize, len: usize) {
    let mut partial = Shared::<[f32]>::new_slice(UNITS);
    let mut own = 0.0f32;
    for place in range_stepped(ABSOLUTE_POS, len, CUBE_COUNT_X as usize * UNITS) {
        let mut sum = 0.0f32;
        for slice in 0..count {
            sum += slices[slice * len + place];
        }
        work[place] = sum;
        own += sum * sum;
    }
    let square = cube_sum(own, &mut partial);
    if UNIT_POS == 0 {
        squares[CUBE_POS_X as usize] = square;
    }
}

/// Clips the gradient, updates its two `moments`, and turns it into a direction: Nesterov's for
/// Muon, and Adam's for the rest. It has the cubes of [`sum_slices`], and adds the length to `norms`.
#[cube(launch_unchecked)]
pub fn directions(
    squares: &[f32],
    muon_rates: &[f32],
    work: &mut [f32],
    moments: &mut [f32],
    norms: &mut [f32],
    len: usize,
    max_norm: f32,
    first_correction: f32,
    second_correction: f32,
) {
    let mut square = 0.0f32;
    for cube in 0..CUBE_COUNT_X as usize {
        square += squares[cube];
    }
    let norm = square.sqrt();
    if ABSOLUTE_POS == 0 {
        norms[0] += norm;
    }
    let scale = select(norm > max_norm, max_norm / norm, 1.0f32);
    for place in range_stepped(ABSOLUTE_POS, len, CUBE_COUNT_X as usize * UNITS) {
        let slope = work[place] * scale;
        let first = moments[place] * BETA_1 + slope * comptime!(1.0 - BETA_1);
        let second = moments[len + place] * BETA_2 + slope * slope * comptime!(1.0 - BETA_2);
        moments[place] = first;
        moments[len + place] = second;
        let nesterov = first * BETA_1 + slope * comptime!(1.0 - BETA_1);
        let adam = first / first_correction / ((second / second_correction).sqrt() + EPSILON);
        work[place] = select(muon_rates[place] > 0.0, nesterov, adam);
    }
}

/// Scales each of some `ranges` to length 1. A cube is a range.
#[cube(launch_unchecked)]
pub fn normalise(ranges: &[u32], work: &mut [f32]) {
    let mut partial = Shared::<[f32]>::new_slice(UNITS);
    let first = ranges[2 * CUBE_POS_X as usize] as usize + UNIT_POS as usize;
    let end = ranges[2 * CUBE_POS_X as usize + 1] as usize;
    let mut own = 0.0f32;
    for place in range_stepped(first, end, UNITS) {
        own += work[place] * work[place];
    }
    let norm = max(cube_sum(own, &mut partial).sqrt(), LEAST_NORM);
    for place in range_stepped(first, end, UNITS) {
        work[place] /= norm;
    }
}

/// `result = scale · left × right + addend_scale · addend`, for a [`product`] in each row of cubes.
#[cube(launch_unchecked)]
pub fn multiply(products: &[u32], work: &mut [f32], scale: f32, addend_scale: f32) {
    let mut left = Shared::<[f32]>::new_slice(UNITS);
    let mut right = Shared::<[f32]>::new_slice(UNITS);
    let (at, unit) = (CUBE_POS_Y as usize * PRODUCT_WORDS, UNIT_POS as usize);
    let (rows, columns) = (products[at] as usize, products[at + 1] as usize);
    let across = (columns + TILE - 1) / TILE;
    let (top, side) = (CUBE_POS_X as usize / across * TILE, CUBE_POS_X as usize % across * TILE);
    let (row, column) = (top + unit / TILE, side + unit % TILE);
    // A small product has no work for the cubes that a larger one needs.
    let depth = select(top < rows, products[at + 2] as usize, 0usize);

    let mut sum = 0.0f32;
    for first in range_stepped(0usize, depth, TILE) {
        sync_cube();
        left[unit] = entry(products, at + 3, &*work, row, first + unit % TILE, rows, depth);
        right[unit] = entry(products, at + 6, &*work, first + unit / TILE, column, depth, columns);
        sync_cube();
        #[unroll]
        for step in 0..TILE {
            sum = fma(left[unit / TILE * TILE + step], right[step * TILE + unit % TILE], sum);
        }
    }
    if row < rows && column < columns {
        let place = row * products[at + 10] as usize + column * products[at + 11] as usize;
        let addend = work[products[at + 12] as usize + place];
        work[products[at + 9] as usize + place] = scale * sum + addend_scale * addend;
    }
}

/// A number of the matrix that is described `at` this word, or 0 beyond its edges.
#[cube]
fn entry(
    products: &[u32],
    at: usize,
    work: &[f32],
    row: usize,
    column: usize,
    rows: usize,
    columns: usize,
) -> f32 {
    let mut value = 0.0f32;
    if row < rows && column < columns {
        let place = row * products[at + 1] as usize + column * products[at + 2] as usize;
        value = work[products[at] as usize + place];
    }
    value
}

/// Moves the `parameters`, their `twins` for the backward pass and their `average`. Muon's
/// directions are at `orthogonal` in `work`.
#[cube(launch_unchecked)]
pub fn update(
    work: &[f32],
    muon_rates: &[f32],
    twins: &[u32],
    parameters: &mut [f32],
    average: &mut [f32],
    len: usize,
    orthogonal: usize,
    learning_rate: f32,
    decay: f32,
    kept: f32,
) {
    for place in range_stepped(ABSOLUTE_POS, len, CUBE_COUNT_X as usize * UNITS) {
        let rate = muon_rates[place];
        let direction = select(rate > 0.0, rate * work[orthogonal + place], work[place]);
        let moved = parameters[place] * decay - learning_rate * direction;
        parameters[place] = moved;
        parameters[twins[place] as usize] = moved;
        average[place] = kept * average[place] + (1.0 - kept) * moved;
    }
}
