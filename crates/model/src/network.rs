//! The residual network.

use burn::tensor::activation::relu;
use burn::tensor::{Device, Gradients, Tensor};
use pathozero_rules::Encoding;
use pathozero_weights::{Layer, Layers, Slot, Weights};

use crate::inputs::Inputs;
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

    /// A network of the shape of `shape`, on the device of its flat `parameters`. They have
    /// gradients only if that device has autodiff.
    pub fn from_flat(shape: &Weights, parameters: &Tensor<1>) -> Self {
        let layers = shape.layout().map(|slot| Parameter::within(slot, parameters));
        Self { layers, encoding: shape.encoding(), device: parameters.device() }
    }

    /// A row for each position: the policy vector, and then the value's logit.
    pub fn forward<O: Operations>(&self, inputs: Inputs) -> Tensor<2> {
        let Self { layers, encoding, device } = self;
        let Inputs { count, planes, globals } = inputs;
        let shape = [count, encoding.height, encoding.width, encoding.planes];
        let planes = tensor(planes, shape, device);
        let globals =
            (encoding.globals > 0).then(|| tensor(globals, [count, encoding.globals], device));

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
    pub fn gradients(&self, mut all: Gradients) -> Vec<Tensor<1>> {
        let parts = self.layers.tensors().filter_map(|parameter| match parameter {
            Parameter::Filters(filters) => Some(filters.grad_remove(&mut all)?.flatten(0, 3)),
            Parameter::Matrix(matrix) => Some(matrix.grad_remove(&mut all)?.flatten(0, 1)),
            Parameter::Empty => None,
        });
        parts.collect()
    }

    /// Those gradients as one vector.
    pub fn flat_gradient(&self, all: Gradients) -> Vec<f32> {
        self.gradients(all).into_iter().map(values).collect::<Vec<_>>().concat()
    }
}

impl Parameter {
    fn new(slot: &Slot, values: &[f32], device: &Device) -> Self {
        Self::shaped(slot, || tensor(values.to_vec(), [values.len()], device))
    }

    fn within(slot: &Slot, flat: &Tensor<1>) -> Self {
        Self::shaped(slot, || flat.clone().narrow(0, slot.range.start, slot.range.len()))
    }

    fn shaped(slot: &Slot, values: impl FnOnce() -> Tensor<1>) -> Self {
        match *slot.shape.as_slice() {
            _ if slot.range.is_empty() => Self::Empty,
            [inputs, rows, columns, outputs] => {
                Self::Filters(leaf(values().reshape([inputs, rows, columns, outputs])))
            }
            [inputs, outputs] => Self::Matrix(leaf(values().reshape([inputs, outputs]))),
            _ => Self::Matrix(leaf(values().unsqueeze())),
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

fn leaf<const D: usize>(tensor: Tensor<D>) -> Tensor<D> {
    if tensor.is_autodiff() { tensor.require_grad() } else { tensor }
}
