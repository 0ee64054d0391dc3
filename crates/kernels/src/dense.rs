//! The dense layer, which over a board's cells is a 1×1 convolution.

use crate::multiply::multiply;
use crate::path::vectorised;
use crate::stack::{Layout, Stack, View};
use crate::vector::{LANES, Vector};
use crate::{Backward, Finish, Workspace};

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
    pub fn forward(
        &self,
        workspace: &mut Workspace,
        input: &[f32],
        finish: Finish<'_>,
        output: &mut [f32],
    ) {
        let Workspace { path, outputs, .. } = workspace;
        let rows = output.len() / self.shape.outputs;
        finish.check(rows, self.shape.outputs, output.len());
        multiply(*path, View::new(input, rows, self.shape.inputs), &self.weights, outputs);
        finish_rows(*path, outputs, finish, output);
    }
}

impl DenseShape {
    /// Writes the gradients of a dense layer of this shape.
    pub fn backward(self, workspace: &mut Workspace, pass: Backward<'_>) {
        let Workspace { path, inputs, outputs, weights, weight_gradient } = workspace;
        let rows = pass.gradient.len() / self.outputs;
        pass.check(rows * self.inputs, self.inputs * self.outputs, rows * self.outputs);
        outputs.assign(View::new(pass.gradient, rows, self.outputs));
        multiply(
            *path,
            View::new(pass.input, rows, self.inputs).transposed(),
            outputs,
            weight_gradient,
        );
        finish_rows(*path, weight_gradient, Finish::default(), pass.weight_gradient);
        if let Some(input_gradient) = pass.input_gradient {
            weights.assign(View::new(pass.weights, self.inputs, self.outputs).transposed());
            multiply(*path, outputs.view(), weights, inputs);
            finish_rows(*path, inputs, Finish::default(), input_gradient);
        }
    }
}

vectorised!(fn finish_rows(sums: &Stack, finish: Finish<'_>, output: &mut [f32]) = finish_each::<V>);

#[inline(always)]
fn finish_each<V: Vector>(sums: &Stack, finish: Finish<'_>, output: &mut [f32]) {
    let Layout { rows, columns, .. } = sums.layout();
    assert_eq!(output.len(), rows * columns, "the output is not whole rows");
    for row in 0..rows {
        let finish = finish.for_board(row, columns);
        for column in (0..columns).step_by(LANES) {
            let lanes = LANES.min(columns - column);
            let [sums]: [V; 1] = sums.load_across([0, row, column]);
            finish.store(
                sums.add(finish.bias_at(column, lanes)),
                output,
                row * columns + column,
                lanes,
            );
        }
    }
}
