//! A network's layers, run on our own SIMD kernels.

use std::sync::Arc;

use pathozero_kernels::{
    Convolution, ConvolutionShape, Dense, DenseShape, Finish, SparseBoard, SparseConvolution,
    Workspace, pool,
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
            self.0.push(Pass::new(Prepared::new(weights)));
            self.0.len() - 1
        });
        &mut self.0[place]
    }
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
    /// The convolution of the planes.
    Stem(SparseConvolution),
    Convolution(Convolution),
    Dense(Dense),
    None,
}

impl Prepared {
    pub fn new(weights: &Arc<Weights>) -> Arc<Self> {
        let (graph, encoding, workspace) =
            (weights.graph(), weights.encoding(), Workspace::default());
        let kernel = |layer: &Layer| match &layer.operation {
            Operation::Convolution { input, weight, .. } => {
                let (height, width, inputs) = (encoding.height, encoding.width, weight.shape[0]);
                let shape = ConvolutionShape { height, width, inputs, outputs: layer.channels };
                let weights = weights.values(weight);
                match *input {
                    Graph::PLANES => Kernel::Stem(SparseConvolution::new(shape, weights)),
                    _ => Kernel::Convolution(Convolution::new(&workspace, shape, weights)),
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
        Self { planes, buffers: buffers.collect(), workspace: Workspace::default(), network }
    }

    pub fn run(&mut self, inputs: &PackedInputs) -> Outputs<'_> {
        let Prepared { weights, graph, kernels, buffers: shared } = &*self.network;
        self.planes.clear();
        let set = |cell, plane, value| self.planes.set(cell, plane, value);
        inputs.unpack_with(set, &mut self.buffers[Graph::GLOBALS]);

        for ((layer, kernel), &place) in graph.layers().iter().zip(kernels).zip(shared) {
            let mut output = std::mem::take(&mut self.buffers[place]);
            let given = |id: &LayerId| &self.buffers[shared[*id]][..];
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
                (_, Kernel::Stem(kernel)) => {
                    kernel.forward(&mut self.workspace, &self.planes, finish, &mut output);
                }
                (Operation::Convolution { input, .. }, Kernel::Convolution(kernel)) => {
                    kernel.forward(&mut self.workspace, given(input), finish, &mut output);
                }
                (Operation::Dense { input, .. }, Kernel::Dense(kernel)) => {
                    kernel.forward(&mut self.workspace, given(input), finish, &mut output);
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
            self.buffers[place] = output;
        }
        Outputs(&self.buffers[shared[shared.len() - 1]])
    }
}
