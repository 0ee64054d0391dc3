//! The convolution of planes of bits, which is efficiently updatable, as in NNUE.
//!
//! A search's leaves resemble one another. So each starts from the sums of the most similar recent one,
//! and adds or removes only the filters of the bits that differ. Integers keep that exact.

use super::{Shorts, scale_to};
use crate::path::vectorised;
use crate::stack::LINE;
use crate::vector::Vector;
use crate::winograd::{Summand, TILE};
use crate::{ConvolutionShape, Finish, Workspace};

/// How many boards' sums are kept.
const RECENT: usize = 16;
const WORD: usize = u64::BITS as usize;

/// What a bit adds to a line of channels in the cells around it.
type Filter = [[Shorts; TILE]; TILE];

/// A convolution whose inputs are all 0 or 1.
#[derive(Clone, Debug)]
pub struct BitConvolution {
    shape: ConvolutionShape,
    /// Indexed `[line][plane]`.
    filters: Vec<Filter>,
    /// For each cell, the first of those around it, on a board with a border.
    corners: Vec<u32>,
    /// What a sum of 1 stands for.
    step: f32,
}

/// A bit that differs from the nearest board's.
#[derive(Clone, Copy, Debug, Default)]
struct Change {
    plane: u32,
    corner: u32,
    /// 1 if it is now set, and −1 if not.
    sign: i16,
}

/// The last boards that one [`BitConvolution`] has seen. They all begin as empty ones.
#[derive(Clone, Debug, Default)]
pub struct Accumulators {
    /// Indexed `[word][board]`.
    bits: Vec<[u64; RECENT]>,
    /// Indexed `[board][line][row][column]`. The border takes what falls off the board.
    sums: Vec<Shorts>,
    oldest: usize,
    changes: Vec<Change>,
}

impl BitConvolution {
    /// Rounds the weights.
    ///
    /// # Panics
    /// If they do not fit the shape.
    pub fn new(shape: ConvolutionShape, weights: &[f32]) -> Self {
        let ConvolutionShape { width, inputs, outputs, .. } = shape;
        let size = |output| weights.iter().skip(output).step_by(outputs).map(|it| it.abs()).sum();
        // Each weight may be rounded up by a half.
        let room = f32::from(i16::MAX) - (inputs * TILE * TILE) as f32 / 2.0;
        let scale = scale_to(room, (0..outputs).map(size).fold(0.0, f32::max));

        let mut filters = vec![Filter::default(); outputs.div_ceil(LINE) * inputs];
        for ([plane, row, column], weights) in shape.scattered(weights) {
            for (line, weights) in weights.chunks(LINE).enumerate() {
                filters[line * inputs + plane][row][column] = Shorts::rounded(weights, scale);
            }
        }
        let corner = |cell: usize| (cell / width * (width + 2) + cell % width) as u32;
        let corners = (0..shape.cells()).map(corner).collect();
        Self { shape, filters, corners, step: scale.recip() }
    }

    /// Convolves one board, which has a bit for each cell of each plane in turn, the lowest first.
    ///
    /// # Panics
    /// If a length does not fit the shape.
    pub fn forward(
        &self,
        workspace: &Workspace,
        recent: &mut Accumulators,
        bits: &[u32],
        finish: Finish<'_>,
        output: &mut [f32],
    ) {
        let shape = self.shape;
        assert_eq!(
            bits.len(),
            (shape.inputs * shape.cells()).div_ceil(32),
            "the input is not one board"
        );
        shape.check_one_board(finish, output);
        convolve(workspace.path, self, recent, bits, finish, output);
    }

    /// The cells of a board with a border.
    #[inline(always)]
    const fn area(&self) -> usize {
        (self.shape.height + 2) * (self.shape.width + 2)
    }

    #[inline(always)]
    fn apply(&self, changes: &[Change], sums: &mut [Shorts]) {
        let stride = self.shape.width + 2;
        let lines = self.filters.chunks_exact(self.shape.inputs);
        for (sums, filters) in sums.chunks_exact_mut(self.area()).zip(lines) {
            for &Change { plane, corner, sign } in changes {
                let filter = &filters[plane as usize];
                let window = &mut sums[corner as usize..][..2 * stride + TILE];
                for row in 0..TILE {
                    let cells = &mut window[row * stride..][..TILE];
                    for column in 0..TILE {
                        cells[column] = cells[column].plus_times(sign, filter[row][column]);
                    }
                }
            }
        }
    }

    /// Finishes the `channels` that start at `first`, which are within one line.
    #[inline(always)]
    fn finish<V: Vector>(
        &self,
        sums: &[Shorts],
        (first, channels): (usize, usize),
        finish: Finish<'_>,
        output: &mut [f32],
    ) {
        let ConvolutionShape { height, width, outputs, .. } = self.shape;
        let (bias, step) = (finish.bias_at::<V>(first, channels), V::splat(self.step));
        for row in 0..height {
            let cells = &sums[first / LINE * self.area() + (row + 1) * (width + 2) + 1..][..width];
            for (column, shorts) in cells.iter().enumerate() {
                let mut floats = [0.0; LINE];
                for (float, &short) in floats.iter_mut().zip(&shorts.0[first % LINE..][..V::LANES])
                {
                    *float = short.into();
                }
                let place = (row * width + column) * outputs + first;
                finish.store(V::load(&floats).mul_add(step, bias), output, place, channels);
            }
        }
    }
}

impl Accumulators {
    /// Gives the oldest board these bits, lists how they differ from those of the nearest, and says which that is.
    #[inline(always)]
    fn compare(&mut self, bits: &[u32], corners: &[u32]) -> usize {
        let word =
            |two: &[u32]| u64::from(two[0]) | two.get(1).map_or(0, |&it| u64::from(it) << 32);
        self.bits.resize(bits.len().div_ceil(2), [0; RECENT]);
        let mut distances = [0_u64; RECENT];
        for (known, wanted) in self.bits.iter().zip(bits.chunks(2).map(word)) {
            for board in 0..RECENT {
                distances[board] += u64::from((known[board] ^ wanted).count_ones());
            }
        }
        let mut least = u64::MAX;
        for board in 0..RECENT {
            least = least.min(distances[board] * RECENT as u64 + board as u64);
        }
        let nearest = least as usize % RECENT;

        self.changes.resize(least as usize / RECENT, Change::default());
        let mut changes = self.changes.iter_mut();
        // Multiplying by this divides by the cells, many times faster.
        let reciprocal = (1_u64 << 40) / corners.len() as u64 + 1;
        let words = self.bits.iter_mut().zip(bits.chunks(2).map(word));
        for (first, (known, wanted)) in (0..).step_by(WORD).zip(words) {
            let mut differing = known[nearest] ^ wanted;
            known[self.oldest] = wanted;
            while differing != 0
                && let Some(change) = changes.next()
            {
                let bit = differing.trailing_zeros() as usize;
                let plane = (((first + bit) as u64 * reciprocal) >> 40) as u32;
                let corner = corners[first + bit - plane as usize * corners.len()];
                *change = Change { plane, corner, sign: 2 * (wanted >> bit & 1) as i16 - 1 };
                differing &= differing - 1;
            }
        }
        nearest
    }
}

vectorised!(
    fn convolve(
        layer: &BitConvolution,
        recent: &mut Accumulators,
        bits: &[u32],
        finish: Finish<'_>,
        output: &mut [f32]
    ) = update::<V>
);

#[inline(always)]
fn update<V: Vector>(
    layer: &BitConvolution,
    recent: &mut Accumulators,
    bits: &[u32],
    finish: Finish<'_>,
    output: &mut [f32],
) {
    let (nearest, outputs) = (recent.compare(bits, &layer.corners), layer.shape.outputs);
    let Accumulators { sums, oldest, changes, .. } = recent;
    let size = outputs.div_ceil(LINE) * layer.area();
    sums.resize(RECENT * size, Shorts::default());
    sums.copy_within(nearest * size..(nearest + 1) * size, *oldest * size);
    let sums = &mut sums[*oldest * size..][..size];
    *oldest = (*oldest + 1) % RECENT;
    layer.apply(changes, sums);

    let whole = outputs / V::LANES * V::LANES;
    // With the length a constant, the usual case has no masks.
    for first in (0..whole).step_by(V::LANES) {
        layer.finish::<V>(sums, (first, V::LANES), finish, output);
    }
    if whole < outputs {
        layer.finish::<V>(sums, (whole, outputs - whole), finish, output);
    }
}
