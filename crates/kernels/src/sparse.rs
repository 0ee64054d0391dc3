//! The 3×3 convolution of a board that is mostly zeros, as a network's input planes are.
//!
//! Each input that is there adds its filters to the cells around it. Pathogen sets so few
//! that this is less work than even Winograd's product.

use crate::path::vectorised;
use crate::rows::{Term, add_rows};
use crate::stack::{LINE, Stack};
use crate::vector::Vector;
use crate::winograd::TILE;
use crate::{ConvolutionShape, Finish, Workspace};

/// The inputs of one board that are not zero, cell by cell.
#[derive(Clone, Debug, Default)]
pub struct SparseBoard {
    channels: usize,
    counts: Vec<usize>,
    /// Each cell has room for all its channels.
    inputs: Vec<Term>,
}

impl SparseBoard {
    /// A board of zeros.
    pub fn new(cells: usize, channels: usize) -> Self {
        Self { channels, counts: vec![0; cells], inputs: vec![(0, 0.0); cells * channels] }
    }

    /// Makes it all zeros again.
    pub fn clear(&mut self) {
        self.counts.fill(0);
    }

    /// Sets an input that is still zero.
    #[inline]
    pub fn set(&mut self, cell: usize, channel: usize, value: f32) {
        self.inputs[cell * self.channels + self.counts[cell]] = (channel as u32, value);
        self.counts[cell] += 1;
    }

    #[inline(always)]
    fn on(&self, cell: usize) -> &[Term] {
        &self.inputs[cell * self.channels..][..self.counts[cell]]
    }
}

/// A convolution whose weights are ready for a [`SparseBoard`].
#[derive(Clone, Debug)]
pub struct SparseConvolution {
    shape: ConvolutionShape,
    /// For the row above, the same row and the row below, what each input channel adds to a strip of
    /// three cells there.
    strips: Stack,
}

impl SparseConvolution {
    /// Rearranges the weights.
    ///
    /// # Panics
    /// If they do not fit the shape.
    pub fn new(shape: ConvolutionShape, weights: &[f32]) -> Self {
        let ConvolutionShape { inputs, outputs, .. } = shape;
        let (mut strips, cell) = (Stack::default(), outputs.next_multiple_of(LINE));
        strips.reshape(TILE, inputs, TILE * cell);
        for ([input, row, column], filter) in shape.scattered(weights) {
            strips.row_mut(row, input)[column * cell..][..outputs].copy_from_slice(filter);
        }
        Self { shape, strips }
    }

    /// Convolves one board.
    ///
    /// # Panics
    /// If a size does not fit the shape.
    pub fn forward(
        &self,
        workspace: &mut Workspace,
        input: &SparseBoard,
        finish: Finish<'_>,
        output: &mut [f32],
    ) {
        let shape = self.shape;
        assert_eq!((input.counts.len(), input.channels), (shape.cells(), shape.inputs));
        shape.check_one_board(finish, output);
        // A spare cell at each end of a row takes what falls off the board.
        let sums = &mut workspace.outputs;
        sums.reshape(1, shape.height * (shape.width + 2), shape.outputs);
        convolve(workspace.path, self, input, sums, finish, output);
    }
}

vectorised!(
    fn convolve(
        layer: &SparseConvolution,
        input: &SparseBoard,
        sums: &mut Stack,
        finish: Finish<'_>,
        output: &mut [f32]
    ) = scatter::<V>
);

#[inline(always)]
fn scatter<V: Vector>(
    SparseConvolution { shape, strips }: &SparseConvolution,
    input: &SparseBoard,
    sums: &mut Stack,
    finish: Finish<'_>,
    output: &mut [f32],
) {
    let ConvolutionShape { height, width, outputs, .. } = *shape;
    let cell = sums.layout().row_stride;
    let sums = &mut sums.values_mut()[..height * (width + 2) * cell];
    sums.fill(0.0);
    // One row of taps at a time, whose filters fit the nearest cache.
    for down in 0..TILE {
        let strips = strips.matrix(down);
        for row in usize::from(down == 0)..height - usize::from(down == TILE - 1) {
            for column in 0..width {
                let first = (row + down - 1) * (width + 2) + column;
                let sums = &mut sums[first * cell..][..TILE * cell];
                add_rows::<V>(input.on(row * width + column), strips, sums);
            }
        }
    }
    for (row, sums) in sums.chunks_exact((width + 2) * cell).enumerate() {
        for (column, sums) in sums.chunks_exact(cell).skip(1).take(width).enumerate() {
            finish.store_row::<V>(sums, output, (row * width + column) * outputs, outputs);
        }
    }
}
