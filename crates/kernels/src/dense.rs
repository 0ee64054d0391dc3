//! The dense layer, which over a board's cells is a 1×1 convolution.

use std::ops::Range;

use crate::multiply::{multiply, multiply_add};
use crate::path::vectorised;
use crate::rows::{Term, add_rows, terms_of};
use crate::stack::{Layout, Stack, View};
use crate::vector::Vector;
use crate::{Backward, Finish, Workspace};

/// Rows go through in runs of this many, so that their sums stay in the cache.
const RUN: usize = 48;

/// The sizes of a dense layer. Its weights are indexed `[input][output]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DenseShape {
    /// The length of a row of the input, which may be zero.
    pub inputs: usize,
    /// The length of a row of the output.
    pub outputs: usize,
}

/// A dense layer whose weights are ready for use.
#[derive(Clone, Debug)]
pub struct Dense {
    shape: DenseShape,
    weights: Stack,
}

impl Dense {
    /// Copies the weights.
    pub fn new(shape: DenseShape, weights: &[f32]) -> Self {
        let mut copy = Stack::default();
        copy.assign(View::new(weights, shape.inputs, shape.outputs));
        Self { shape, weights: copy }
    }

    /// Applies the layer to as many rows as `output` holds.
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
        let Workspace { path, outputs, terms, .. } = workspace;
        let DenseShape { inputs, outputs: columns } = self.shape;
        let rows = output.len() / columns;
        finish.check(rows, columns, output.len());
        assert_eq!(output.len(), rows * columns, "the output is not whole rows");
        let input = View::new(input, rows, inputs);
        for run in runs(rows) {
            match run.len() {
                1 => multiply_row(*path, input.rows(&run).values(), &self.weights, terms, outputs),
                _ => multiply(*path, input.rows(&run), &self.weights, outputs),
            }
            finish_rows(*path, outputs, run.start, finish, output);
        }
    }
}

impl DenseShape {
    /// Writes the gradients of a dense layer of this shape.
    pub fn backward(self, workspace: &mut Workspace, mut pass: Backward<'_>) {
        let Workspace { path, inputs, outputs, weights, weight_gradient, .. } = workspace;
        let rows = pass.gradient.len() / self.outputs;
        pass.check(rows * self.inputs, self.inputs * self.outputs, rows * self.outputs);
        if rows == 0 {
            return pass.weight_gradient.fill(0.0);
        }
        if pass.input_gradient.is_some() {
            weights.assign(View::new(pass.weights, self.inputs, self.outputs).transposed());
        }
        let input = View::new(pass.input, rows, self.inputs);
        let gradient = View::new(pass.gradient, rows, self.outputs);
        for run in runs(rows) {
            outputs.assign(gradient.rows(&run));
            let accumulate = if run.start == 0 { multiply } else { multiply_add };
            accumulate(*path, input.rows(&run).transposed(), outputs, weight_gradient);
            if let Some(input_gradient) = &mut pass.input_gradient {
                multiply(*path, outputs.view(), weights, inputs);
                finish_rows(*path, inputs, run.start, Finish::default(), input_gradient);
            }
        }
        finish_rows(*path, weight_gradient, 0, Finish::default(), pass.weight_gradient);
    }
}

fn runs(rows: usize) -> impl Iterator<Item = Range<usize>> {
    (0..rows).step_by(RUN).map(move |first| first..rows.min(first + RUN))
}

vectorised!(
    /// A lone row spends its time on loading weights, so it skips those of its zeros. Most globals are
    /// zero, and so is much of what a rectifier gives.
    fn multiply_row(row: &[f32], weights: &Stack, room: &mut Vec<Term>, product: &mut Stack)
        = sum_terms::<V>
);

#[inline(always)]
fn sum_terms<V: Vector>(row: &[f32], weights: &Stack, room: &mut Vec<Term>, product: &mut Stack) {
    let Layout { columns, row_stride, .. } = weights.layout();
    product.reshape(1, 1, columns);
    let sums = &mut product.values_mut()[..row_stride];
    sums.fill(0.0);
    add_rows::<V>(terms_of(row, room), weights.matrix(0), sums);
}

vectorised!(
    /// Finishes the rows of `output` from `first` on.
    fn finish_rows(sums: &Stack, first: usize, finish: Finish<'_>, output: &mut [f32])
        = finish_each::<V>
);

#[inline(always)]
fn finish_each<V: Vector>(sums: &Stack, first: usize, finish: Finish<'_>, output: &mut [f32]) {
    let Layout { rows, columns, row_stride, .. } = sums.layout();
    for row in first..first + rows {
        let sums = &sums.values()[(row - first) * row_stride..][..row_stride];
        finish.for_board(row, columns).store_row::<V>(sums, output, row * columns, columns);
    }
}
