//! A network's layers, run on our own SIMD kernels.

use std::sync::Arc;

use pathozero_kernels::{
    Accumulators, BitConvolution, Convolution, ConvolutionShape, Dense, DenseShape, Finish,
    QuantisedConvolution, SparseBoard, SparseConvolution, Workspace, pool,
};
use pathozero_rules::PackedInputs;
use pathozero_weights::{Bias, Graph, Layer, LayerId, Operation, Outputs, Weights};

use crate::batched::HostEvaluator;
use crate::{Backend, BatchEvaluator};

/// The networks that a thread keeps ready: the two of a match.
const KEPT_NETWORKS: usize = 2;

/// Runs networks on the calling thread. Its kernels gain nothing by batches.
#[derive(Clone, Copy, Debug)]
pub struct Cpu;

impl Backend for Cpu {
    fn batch_size(&self) -> usize {
        1
    }

    fn evaluator(&self) -> Box<dyn BatchEvaluator + '_> {
        Box::new(HostEvaluator::default())
    }
}

/// The networks that are ready to run. The newest is last.
#[derive(Default)]
pub(crate) struct Passes(Vec<Pass>);

impl Passes {
    pub fn of(&mut self, weights: &Arc<Weights>) -> &mut Pass {
        let is_ready = |pass: &Pass| Arc::ptr_eq(&pass.network.weights, weights);
        let place = self.0.iter().position(is_ready).unwrap_or_else(|| {
            self.0.drain(..self.0.len().saturating_sub(KEPT_NETWORKS - 1));
            self.0.push(Pass::new(Prepared::new(weights, Precision::Exact)));
            self.0.len() - 1
        });
        &mut self.0[place]
    }
}

/// The numbers in which a network's convolutions are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Floats, as in training and on a GPU.
    Exact,
    /// 16-bit integers, which are faster, and good to about two places.
    Quantised,
}

/// Weights in the form that the kernels take. Making it costs about as much as a few evaluations.
#[derive(Debug)]
pub(crate) struct Prepared {
    weights: Arc<Weights>,
    graph: Graph,
    kernels: Vec<Kernel>,
    buffers: Vec<LayerId>,
}

#[derive(Debug)]
enum Kernel {
    /// The convolution of the planes. The second form takes them if they are all bits.
    Stem(SparseConvolution, Option<BitConvolution>),
    Convolution(Convolution),
    Quantised(QuantisedConvolution),
    Dense(Dense),
    None,
}

impl Prepared {
    pub fn new(weights: &Arc<Weights>, precision: Precision) -> Arc<Self> {
        let (graph, encoding, workspace) =
            (weights.graph(), weights.encoding(), Workspace::default());
        let kernel = |layer: &Layer| match &layer.operation {
            Operation::Convolution { input, weight, .. } => {
                let (height, width, inputs) = (encoding.height, encoding.width, weight.shape[0]);
                let shape = ConvolutionShape { height, width, inputs, outputs: layer.channels };
                let weights = weights.values(weight);
                let is_quantised = precision == Precision::Quantised;
                if *input == Graph::PLANES {
                    let of_bits = is_quantised.then(|| BitConvolution::new(shape, weights));
                    return Kernel::Stem(SparseConvolution::new(shape, weights), of_bits);
                }
                let exact = Convolution::new(&workspace, shape, weights);
                if is_quantised && graph.layers()[*input].operation.is_rectified() {
                    Kernel::Quantised(QuantisedConvolution::new(&exact))
                } else {
                    Kernel::Convolution(exact)
                }
            }
            Operation::Dense { weight, .. } => {
                let [inputs, outputs] = weight.matrix();
                Kernel::Dense(Dense::new(DenseShape { inputs, outputs }, weights.values(weight)))
            }
            _ => Kernel::None,
        };
        let (kernels, buffers) =
            (graph.layers().iter().map(kernel).collect(), graph.shared_buffers());
        Arc::new(Self { weights: Arc::clone(weights), graph, kernels, buffers })
    }
}

/// A network, and the memory for one position's way through it.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    network: Arc<Prepared>,
    planes: SparseBoard,
    recent: Accumulators,
    buffers: Vec<Vec<f32>>,
    workspace: Workspace,
}

impl Pass {
    pub fn new(network: Arc<Prepared>) -> Self {
        let layers = network.graph.layers().iter().zip(&network.buffers).enumerate();
        let buffers =
            layers.map(|(id, (layer, &own))| vec![0.0; if own == id { layer.size() } else { 0 }]);
        let encoding = network.weights.encoding();
        let planes = SparseBoard::new(encoding.cells(), encoding.planes);
        let (recent, workspace) = Default::default();
        Self { planes, recent, buffers: buffers.collect(), workspace, network }
    }

    pub fn run(&mut self, inputs: &PackedInputs) -> Outputs<'_> {
        let Self { network, planes, recent, buffers, workspace } = self;
        let Prepared { weights, graph, kernels, buffers: shared } = &**network;
        inputs.unpack_globals(&mut buffers[Graph::GLOBALS]);

        for ((layer, kernel), &place) in graph.layers().iter().zip(kernels).zip(shared) {
            let mut output = std::mem::take(&mut buffers[place]);
            let given = |id: &LayerId| &buffers[shared[*id]][..];
            let finish = match &layer.operation {
                Operation::Convolution { bias, skip, .. } => {
                    let bias = match bias {
                        Bias::Own(slot) => weights.values(slot),
                        Bias::From(layer) => given(layer),
                    };
                    Finish { bias: Some(bias), skip: skip.as_ref().map(given), relu: true }
                }
                Operation::Dense { bias, relu, .. } => {
                    Finish { bias: Some(weights.values(bias)), skip: None, relu: *relu }
                }
                _ => Finish::default(),
            };
            match (&layer.operation, kernel) {
                (_, Kernel::Stem(kernel, of_bits)) => {
                    if let Some((kernel, bits)) = of_bits.as_ref().zip(inputs.plane_bits()) {
                        kernel.forward(workspace, recent, bits, finish, &mut output);
                    } else {
                        planes.clear();
                        inputs.unpack_planes(|cell, plane, value| planes.set(cell, plane, value));
                        kernel.forward(workspace, planes, finish, &mut output);
                    }
                }
                (Operation::Convolution { input, .. }, Kernel::Quantised(kernel)) => {
                    kernel.forward(workspace, given(input), finish, &mut output);
                }
                (Operation::Convolution { input, .. }, Kernel::Convolution(kernel)) => {
                    kernel.forward(workspace, given(input), finish, &mut output);
                }
                (Operation::Dense { input, .. }, Kernel::Dense(kernel)) => {
                    kernel.forward(workspace, given(input), finish, &mut output);
                }
                (Operation::Pool { input }, _) => pool(given(input), &mut output),
                (Operation::Join { inputs }, _) => {
                    output.clear();
                    for input in inputs {
                        output.extend_from_slice(given(input));
                    }
                }
                // The inputs are already in place.
                _ => {}
            }
            buffers[place] = output;
        }
        Outputs(&buffers[shared[shared.len() - 1]])
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::toys::random_game;
    use pathozero_rules::{Game, Position};

    use super::*;
    use crate::bundled_network;

    /// The largest errors of the quantised bundled network, in a value and in any output.
    fn errors(inputs: impl Iterator<Item = PackedInputs>) -> [f32; 2] {
        let [mut exact, mut quantised] = [Precision::Exact, Precision::Quantised]
            .map(|precision| Pass::new(Prepared::new(&bundled_network(), precision)));
        inputs.fold([0.0; 2], |[in_value, in_any], inputs| {
            let (exact, quantised) = (exact.run(&inputs), quantised.run(&inputs));
            let errors = exact.0.iter().zip(quantised.0).map(|(one, other)| (one - other).abs());
            let error = (exact.value().0 - quantised.value().0).abs();
            [in_value.max(error), errors.fold(in_any, f32::max)]
        })
    }

    fn positions() -> impl Iterator<Item = Position> {
        let games = (0..30).map(random_game::<Position>);
        games.flat_map(|game| game.steps().map(|(position, _)| position).collect::<Vec<_>>())
    }

    #[test]
    fn quantising_changes_the_outputs_little() {
        let [in_value, in_any] = errors(positions().map(|it| PackedInputs::of(&it)));
        assert!(in_value > 0.0 && in_value < 0.01 && in_any < 0.1, "{in_value} {in_any}");
    }

    #[test]
    fn a_quantised_network_takes_planes_that_are_not_bits() {
        let dimmed = |position: Position| {
            let (mut planes, globals) = PackedInputs::of(&position).unpacked();
            planes.iter_mut().step_by(3).for_each(|input| *input *= -0.7);
            let mut inputs = PackedInputs::new(Position::ENCODING);
            inputs.pack(&planes, &globals);
            inputs
        };
        let [in_value, in_any] = errors(positions().map(dimmed));
        assert!(in_value < 0.02 && in_any < 0.2, "{in_value} {in_any}");
    }
}
