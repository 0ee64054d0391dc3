//! The 3×3 convolution, over boards that are surrounded by zeros.

use std::ops::Range;

use crate::multiply::{multiply, multiply_add};
use crate::stack::Stack;
use crate::tiles::{
    Tiles, gather_filters, gather_outputs, spread_filters, spread_outputs, spread_patches,
};
use crate::winograd::TILE;
use crate::{Backward, Finish, Workspace};

const TAPS: usize = TILE * TILE;

/// Tiles go through in runs of this many, so that their transforms stay in the cache.
const RUN: usize = 24;

/// The sizes of a convolution.
///
/// Boards are indexed `[board][row][column][channel]`, and weights `[input][row][column][output]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConvolutionShape {
    /// Rows of a board.
    pub height: usize,
    /// Columns of a board.
    pub width: usize,
    /// Channels of the input.
    pub inputs: usize,
    /// Channels of the output.
    pub outputs: usize,
}

/// A convolution whose weights are ready for use.
#[derive(Clone, Debug)]
pub struct Convolution {
    pub(crate) shape: ConvolutionShape,
    pub(crate) filters: Stack,
}

impl Convolution {
    /// Transforms weights that fit the shape.
    pub fn new(workspace: &Workspace, shape: ConvolutionShape, weights: &[f32]) -> Self {
        Self::in_memory(Stack::default(), workspace, shape, weights)
    }

    fn in_memory(
        mut filters: Stack,
        workspace: &Workspace,
        shape: ConvolutionShape,
        weights: &[f32],
    ) -> Self {
        assert_eq!(weights.len(), shape.weights(), "the weights have the wrong length");
        spread_filters(
            workspace.path,
            &filter_tiles(shape.inputs, shape.outputs),
            weights,
            &mut filters,
        );
        Self { shape, filters }
    }

    /// Convolves as many boards as `output` holds.
    ///
    /// # Panics
    /// If a length does not fit the shape.
    pub fn forward(
        &self,
        workspace: &mut Workspace,
        input: &[f32],
        finish: Finish<'_>,
        output: &mut [f32],
    ) {
        let Workspace { path, inputs, outputs, .. } = workspace;
        let shape = self.shape;
        let boards = shape.boards_in(output);
        assert_eq!(
            input.len(),
            boards * shape.cells() * shape.inputs,
            "the input has the wrong length"
        );
        finish.check(boards, shape.outputs, output.len());
        for run in shape.runs(boards) {
            spread_patches(*path, &shape.tiles(&run, shape.inputs), input, inputs);
            multiply(*path, inputs.view(), &self.filters, outputs);
            gather_outputs(*path, &shape.tiles(&run, shape.outputs), outputs, finish, output);
        }
    }
}

impl ConvolutionShape {
    /// Like [`Convolution::forward`], for weights that are used only once.
    pub fn forward(
        self,
        workspace: &mut Workspace,
        weights: &[f32],
        input: &[f32],
        finish: Finish<'_>,
        output: &mut [f32],
    ) {
        let memory = std::mem::take(&mut workspace.weights);
        let layer = Convolution::in_memory(memory, workspace, self, weights);
        layer.forward(workspace, input, finish, output);
        workspace.weights = layer.filters;
    }

    /// Writes the gradients of a convolution of this shape.
    ///
    /// The input's gradient is the output's, convolved with mirrored and transposed filters. The
    /// weights' gradient is taken through that same convolution, so one transform serves both.
    pub fn backward(self, workspace: &mut Workspace, mut pass: Backward<'_>) {
        let Workspace { path, inputs, outputs, weights, weight_gradient, .. } = workspace;
        let boards = self.boards_in(pass.gradient);
        pass.check(boards * self.cells() * self.inputs, self.weights(), pass.gradient.len());
        if pass.input_gradient.is_some() {
            // The weights' gradient comes last, so its memory is free for now.
            self.mirror_and_transpose(pass.weights, pass.weight_gradient);
            spread_filters(
                *path,
                &filter_tiles(self.outputs, self.inputs),
                pass.weight_gradient,
                weights,
            );
        }
        for run in self.runs(boards) {
            let input_tiles = self.tiles(&run, self.inputs);
            spread_patches(*path, &self.tiles(&run, self.outputs), pass.gradient, outputs);
            spread_outputs(*path, &input_tiles, pass.input, inputs);
            let accumulate = if run.start == 0 { multiply } else { multiply_add };
            accumulate(*path, inputs.view().transposed(), outputs, weight_gradient);
            if let Some(input_gradient) = &mut pass.input_gradient {
                multiply(*path, outputs.view(), weights, inputs);
                gather_outputs(*path, &input_tiles, inputs, Finish::default(), input_gradient);
            }
        }
        if boards == 0 {
            return pass.weight_gradient.fill(0.0);
        }
        let tiles = filter_tiles(self.inputs, self.outputs);
        gather_filters(*path, &tiles, weight_gradient, Finish::default(), pass.weight_gradient);
        self.mirror(pass.weight_gradient);
    }

    pub(crate) fn cells(self) -> usize {
        self.height * self.width
    }

    pub(crate) fn weights(self) -> usize {
        self.inputs * TAPS * self.outputs
    }

    /// Panics unless `output` is one board, which `finish` fits.
    pub(crate) fn check_one_board(self, finish: Finish<'_>, output: &[f32]) {
        assert_eq!(output.len(), self.cells() * self.outputs, "the output is not one board");
        finish.check(1, self.outputs, output.len());
    }

    /// What each input adds to the outputs of the cells around it: its number, their row and column, and
    /// the weights. It reaches the cell above it through the filter's lowest tap.
    pub(crate) fn scattered(self, weights: &[f32]) -> impl Iterator<Item = ([usize; 3], &[f32])> {
        assert_eq!(weights.len(), self.weights(), "the weights have the wrong length");
        weights.chunks_exact(self.outputs).enumerate().map(|(place, weights)| {
            let (input, tap) = (place / TAPS, TAPS - 1 - place % TAPS);
            ([input, tap / TILE, tap % TILE], weights)
        })
    }

    fn boards_in(self, output: &[f32]) -> usize {
        let board = self.cells() * self.outputs;
        assert!(output.len().is_multiple_of(board), "the output is not whole boards");
        output.len() / board
    }

    fn runs(self, boards: usize) -> impl Iterator<Item = Range<usize>> {
        let tiles = boards * Tiles::per_board(self.height, self.width);
        (0..tiles).step_by(RUN).map(move |first| first..tiles.min(first + RUN))
    }

    pub(crate) fn tiles(self, run: &Range<usize>, channels: usize) -> Tiles {
        Tiles { height: self.height, width: self.width, channels, numbers: run.clone() }
    }

    /// Gives each filter half a turn.
    fn mirror(self, weights: &mut [f32]) {
        for filters in weights.chunks_exact_mut(TAPS * self.outputs) {
            for tap in 0..TAPS / 2 {
                let (early, late) = filters.split_at_mut((TAPS - 1 - tap) * self.outputs);
                early[tap * self.outputs..][..self.outputs]
                    .swap_with_slice(&mut late[..self.outputs]);
            }
        }
    }

    /// Gives each filter half a turn, and exchanges the inputs with the outputs.
    fn mirror_and_transpose(self, weights: &[f32], adjoint: &mut [f32]) {
        for (row, weights) in weights.chunks_exact(self.outputs).enumerate() {
            let (input, tap) = (row / TAPS, row % TAPS);
            let place = (TAPS - 1 - tap) * self.inputs + input;
            for (filters, &weight) in adjoint.chunks_exact_mut(TAPS * self.inputs).zip(weights) {
                filters[place] = weight;
            }
        }
    }
}

/// Weights, seen as a board of one tile for each input.
fn filter_tiles(inputs: usize, outputs: usize) -> Tiles {
    Tiles { height: TILE, width: TILE, channels: outputs, numbers: 0..inputs }
}
