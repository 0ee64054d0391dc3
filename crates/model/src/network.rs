//! The residual network.

use burn::tensor::activation::relu;
use burn::tensor::{Device, Gradients, Tensor};
use pathozero_data::Example;
use pathozero_rules::Encoding;
use pathozero_weights::{Layer, Layers, Slot, Weights};

use crate::operations::Operations;
use crate::tensors::{tensor, values};

/// A network's parameters, as the leaves of a new graph.
pub(crate) struct Network {
    layers: Layers<Parameter>,
    encoding: Encoding,
    device: Device,
}

enum Parameter {
    Filters(Tensor<4>),
    /// A dense layer's weights, or a bias as one row.
    Matrix(Tensor<2>),
    /// The weights of the globals, in a game that has none.
    Empty,
}

impl Network {
    pub fn new(weights: &Weights) -> Self {
        let device = Device::flex().autodiff();
        let layers =
            weights.layout().map(|slot| Parameter::new(slot, weights.values(slot), &device));
        Self { layers, encoding: weights.encoding(), device }
    }

    /// A row for each example: the policy vector, and then the value's logit.
    pub fn forward<O: Operations>(&self, examples: &[Example]) -> Tensor<2> {
        let Self { layers, encoding, device } = self;
        let count = examples.len();
        let joined =
            |part: fn(&Example) -> &[f32]| examples.iter().map(part).collect::<Vec<_>>().concat();
        let shape = [count, encoding.height, encoding.width, encoding.planes];
        let planes = tensor(joined(|example| &example.planes), shape, device);
        let globals = (encoding.globals > 0)
            .then(|| tensor(joined(|example| &example.globals), [count, encoding.globals], device));

        let dense = |layer: &Layer<Parameter>, input| {
            O::dense(input, layer.weight.matrix(), layer.bias.matrix())
        };
        let convolve = |layer: &Layer<Parameter>, input, skip| {
            O::convolve(input, layer.weight.filters(), layer.bias.matrix(), skip)
        };

        let stem_bias = match globals.clone() {
            Some(globals) => dense(&layers.stem_bias, globals),
            None => layers.stem_bias.bias.matrix(),
        };
        let mut trunk = O::convolve(planes, layers.stem.filters(), stem_bias, None);
        for [first, second] in &layers.blocks {
            trunk = convolve(second, convolve(first, trunk.clone(), None), Some(trunk));
        }

        let of_cells = dense(&layers.policy, trunk.clone().flatten(0, 2));
        let of_cells = of_cells.reshape([count, encoding.cells() * encoding.cell_outputs]);
        let summary = Tensor::cat([O::pool(trunk)].into_iter().chain(globals).collect(), 1);
        let global = dense(&layers.output, relu(dense(&layers.hidden, summary)));
        Tensor::cat(vec![of_cells, global], 1)
    }

    /// The parameters' gradients, in the order of [`Weights::parameters`].
    pub fn flat_gradient(&self, mut gradients: Gradients) -> Vec<f32> {
        let parts = self.layers.tensors().filter_map(|parameter| match parameter {
            Parameter::Filters(filters) => filters.grad_remove(&mut gradients).map(values),
            Parameter::Matrix(matrix) => matrix.grad_remove(&mut gradients).map(values),
            Parameter::Empty => None,
        });
        parts.collect::<Vec<_>>().concat()
    }
}

impl Parameter {
    fn new(slot: &Slot, values: &[f32], device: &Device) -> Self {
        let values = values.to_vec();
        match *slot.shape.as_slice() {
            _ if values.is_empty() => Self::Empty,
            [inputs, rows, columns, outputs] => Self::Filters(
                tensor(values, [inputs, rows, columns, outputs], device).require_grad(),
            ),
            [inputs, outputs] => {
                Self::Matrix(tensor(values, [inputs, outputs], device).require_grad())
            }
            _ => Self::Matrix(tensor(values, [1, slot.range.len()], device).require_grad()),
        }
    }

    fn filters(&self) -> Tensor<4> {
        let Self::Filters(filters) = self else { unreachable!("the layout gives filters rank 4") };
        filters.clone()
    }

    fn matrix(&self) -> Tensor<2> {
        let Self::Matrix(matrix) = self else {
            unreachable!("the layout gives matrices rank 1 or 2")
        };
        matrix.clone()
    }
}
