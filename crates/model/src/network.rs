//! A network's layers, as Burn's operations.

use burn::tensor::activation::relu;
use burn::tensor::{Device, Gradients, Tensor};
use pathozero_rules::{Encoding, PackedInputs};
use pathozero_weights::{Bias, Graph, Layer, LayerId, Operation, Slot, Weights};

use crate::operations::Operations;
use crate::tensors::{tensor, values};

/// A network's parameters on a device. If that has autodiff, they are the leaves of a new graph.
pub(crate) struct Network {
    graph: Graph,
    /// Each tensor that is not empty, with where it starts in the flat vector.
    parameters: Vec<(usize, Numbers)>,
    encoding: Encoding,
    device: Device,
}

/// Parameters, or what a layer gives for a batch.
#[derive(Clone)]
enum Numbers {
    /// A convolution's weights, or boards.
    Grid(Tensor<4>),
    /// A dense layer's weights, a bias as one row, or a row for each position.
    Rows(Tensor<2>),
}

impl Network {
    pub fn new(weights: &Weights, device: &Device) -> Self {
        let graph = weights.graph();
        let parameters = graph.tensors().filter(|slot| !slot.range.is_empty()).map(|slot| {
            let numbers = weights.values(slot).to_vec();
            let numbers = match <[usize; 4]>::try_from(slot.shape.as_slice()) {
                Ok(shape) => Numbers::Grid(leaf(tensor(numbers, shape, device))),
                Err(_) => Numbers::Rows(leaf(tensor(numbers, slot.matrix(), device))),
            };
            (slot.range.start, numbers)
        });
        Self {
            parameters: parameters.collect(),
            graph,
            encoding: weights.encoding(),
            device: device.clone(),
        }
    }

    /// A row of [outputs](pathozero_weights::Outputs) for each position.
    pub fn forward<'a, O: Operations>(
        &self,
        inputs: impl Iterator<Item = &'a PackedInputs>,
    ) -> Tensor<2> {
        let mut results = self.unpack(&inputs.collect::<Vec<_>>());
        for layer in &self.graph.layers()[results.len()..] {
            results.push(Some(self.compute::<O>(layer, |id| results[id].clone())));
        }
        results.pop().flatten().expect("a network has outputs").rows()
    }

    /// The parameters' gradients, in the order of [`Weights::parameters`].
    pub fn flat_gradient(&self, mut all: Gradients) -> Vec<f32> {
        let parts = self.parameters.iter().filter_map(|(_, numbers)| match numbers {
            Numbers::Grid(filters) => filters.grad_remove(&mut all).map(values),
            Numbers::Rows(matrix) => matrix.grad_remove(&mut all).map(values),
        });
        parts.collect::<Vec<_>>().concat()
    }

    /// The planes, and the globals of a game that has any: Burn has no empty tensors.
    fn unpack(&self, inputs: &[&PackedInputs]) -> Vec<Option<Numbers>> {
        let (count, Encoding { height, width, planes: depth, globals: len, .. }) =
            (inputs.len(), self.encoding);
        let (mut planes, mut globals) =
            (vec![0.0; count * height * width * depth], vec![0.0; count * len]);
        for (place, (inputs, planes)) in
            inputs.iter().zip(planes.chunks_mut(height * width * depth)).enumerate()
        {
            inputs.unpack(planes, &mut globals[place * len..][..len]);
        }
        let planes = Numbers::Grid(tensor(planes, [count, height, width, depth], &self.device));
        vec![
            Some(planes),
            (len > 0).then(|| Numbers::Rows(tensor(globals, [count, len], &self.device))),
        ]
    }

    fn compute<O: Operations>(
        &self,
        layer: &Layer,
        given: impl Fn(LayerId) -> Option<Numbers>,
    ) -> Numbers {
        let whole = |id: &LayerId| given(*id).expect("only the globals can be empty");
        match &layer.operation {
            Operation::Planes | Operation::Globals => unreachable!("the inputs come first"),
            Operation::Convolution { input, weight, bias, skip } => {
                let bias = match bias {
                    Bias::Own(slot) => self.parameter(slot),
                    Bias::From(layer) => whole(layer),
                };
                let skip = skip.as_ref().map(|skip| whole(skip).grid());
                Numbers::Grid(O::convolve(
                    whole(input).grid(),
                    self.parameter(weight).grid(),
                    bias.rows(),
                    skip,
                ))
            }
            Operation::Dense { input, weight, bias, relu: is_rectified } => {
                let dense = |rows| {
                    let sums =
                        O::dense(rows, self.parameter(weight).rows(), self.parameter(bias).rows());
                    if *is_rectified { relu(sums) } else { sums }
                };
                match given(*input) {
                    None => self.parameter(bias),
                    Some(Numbers::Rows(rows)) => Numbers::Rows(dense(rows)),
                    Some(Numbers::Grid(boards)) => {
                        let [count, height, width, _] = boards.dims();
                        Numbers::Grid(dense(boards.flatten(0, 2)).reshape([
                            count,
                            height,
                            width,
                            layer.channels,
                        ]))
                    }
                }
            }
            Operation::Pool { input } => Numbers::Rows(O::pool(whole(input).grid())),
            Operation::Join { inputs } => {
                let parts = inputs.iter().filter_map(|&input| given(input).map(Numbers::rows));
                Numbers::Rows(Tensor::cat(parts.collect(), 1))
            }
        }
    }

    fn parameter(&self, slot: &Slot) -> Numbers {
        let place = self.parameters.partition_point(|&(start, _)| start < slot.range.start);
        self.parameters[place].1.clone()
    }
}

impl Numbers {
    fn grid(self) -> Tensor<4> {
        let Self::Grid(grid) = self else {
            unreachable!("the graph convolves and pools only boards")
        };
        grid
    }

    /// A board becomes one row.
    fn rows(self) -> Tensor<2> {
        match self {
            Self::Grid(boards) => boards.flatten(1, 3),
            Self::Rows(rows) => rows,
        }
    }
}

fn leaf<const D: usize>(tensor: Tensor<D>) -> Tensor<D> {
    if tensor.is_autodiff() { tensor.require_grad() } else { tensor }
}
