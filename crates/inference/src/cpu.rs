//! The network's forward pass, on our own kernels.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pathozero_kernels::{
    Convolution, ConvolutionShape, Dense, DenseShape, Finish, Workspace, pool,
};
use pathozero_rules::{Game, PolicyIndices};
use pathozero_weights::{Layers, Slot, Weights};

use crate::{Evaluation, Evaluator, Leaf};

/// Judges positions with a network, on the calling thread.
///
/// A leaf's judgement does not depend on the batch that it comes in. Clones share the weights.
#[derive(Clone, Debug)]
pub struct CpuEvaluator<G> {
    network: Arc<Network>,
    activations: Activations,
    workspace: Workspace,
    indices: PolicyIndices,
    network_time: Option<Duration>,
    game: PhantomData<fn(G)>,
}

/// The weights, and each layer's form of them.
#[derive(Debug)]
struct Network {
    weights: Arc<Weights>,
    layout: Layers<Slot>,
    stem: Convolution,
    stem_bias: Dense,
    blocks: Vec<[Convolution; 2]>,
    policy: Dense,
    hidden: Dense,
    output: Dense,
}

/// One position's values at each stage of the network.
#[derive(Clone, Debug)]
struct Activations {
    planes: Vec<f32>,
    stem_bias: Vec<f32>,
    trunk: Vec<f32>,
    inner: Vec<f32>,
    next_trunk: Vec<f32>,
    /// The channels' means and maxima, and then the globals.
    summary: Vec<f32>,
    hidden: Vec<f32>,
    /// The policy vector, and then the value's logit.
    outputs: Vec<f32>,
}

impl<G: Game> CpuEvaluator<G> {
    /// Prepares the weights for the kernels, which costs about as much as a few evaluations.
    ///
    /// # Panics
    /// If they are for another game.
    pub fn new(weights: Arc<Weights>) -> Self {
        assert_eq!((weights.game(), weights.encoding()), (G::NAME, G::ENCODING));
        let workspace = Workspace::default();
        Self {
            activations: Activations::new(&weights),
            network: Arc::new(Network::new(weights, &workspace)),
            workspace,
            indices: PolicyIndices::default(),
            network_time: None,
            game: PhantomData,
        }
    }

    /// The same, but keeping count of its [`network_time`](Self::network_time).
    pub fn timed(self) -> Self {
        Self { network_time: Some(Duration::ZERO), ..self }
    }

    /// The time that has passed within the network's layers, if it is [`timed`](Self::timed).
    pub fn network_time(&self) -> Duration {
        self.network_time.unwrap_or_default()
    }

    /// The policy vector and the value's logit, for inputs that `encode` writes into zeroed planes
    /// and globals. The logit's sigmoid is the mover's expected score.
    pub fn outputs(&mut self, encode: impl FnOnce(&mut [f32], &mut [f32])) -> (&[f32], f32) {
        let Activations { planes, summary, stem_bias, .. } = &mut self.activations;
        let globals = &mut summary[2 * stem_bias.len()..];
        planes.fill(0.0);
        globals.fill(0.0);
        encode(planes, globals);
        let timing = self.network_time.as_mut().map(|total| (total, Instant::now()));
        self.network.forward(&mut self.workspace, &mut self.activations);
        if let Some((total, started)) = timing {
            *total += started.elapsed();
        }
        let (policy, value) = self.activations.outputs.split_at(G::ENCODING.policy_len());
        (policy, value[0])
    }
}

impl<G: Game> Evaluator<G> for CpuEvaluator<G> {
    fn evaluate(&mut self, leaves: &[Leaf<'_, G>], evaluations: &mut [Evaluation]) {
        for (leaf, evaluation) in leaves.iter().zip(evaluations) {
            self.outputs(|planes, globals| leaf.position.encode(planes, globals));
            evaluation.read(&self.activations.outputs, leaf, &mut self.indices);
        }
    }

    fn gives_outputs(&self) -> bool {
        true
    }
}

impl Network {
    fn new(weights: Arc<Weights>, workspace: &Workspace) -> Self {
        let (layout, encoding) = (weights.layout(), weights.encoding());
        let convolution = |slot: &Slot| {
            let (height, width) = (encoding.height, encoding.width);
            let shape =
                ConvolutionShape { height, width, inputs: slot.shape[0], outputs: slot.shape[3] };
            Convolution::new(workspace, shape, weights.values(slot))
        };
        let dense = |slot: &Slot| {
            Dense::new(
                DenseShape { inputs: slot.shape[0], outputs: slot.shape[1] },
                weights.values(slot),
            )
        };
        let blocks = layout.blocks.iter();
        Self {
            stem: convolution(&layout.stem),
            stem_bias: dense(&layout.stem_bias.weight),
            blocks: blocks
                .map(|block| block.each_ref().map(|half| convolution(&half.weight)))
                .collect(),
            policy: dense(&layout.policy.weight),
            hidden: dense(&layout.hidden.weight),
            output: dense(&layout.output.weight),
            layout,
            weights,
        }
    }

    fn forward(&self, workspace: &mut Workspace, activations: &mut Activations) {
        let Activations { planes, stem_bias, trunk, inner, next_trunk, summary, hidden, outputs } =
            activations;
        let (layout, encoding) = (&self.layout, self.weights.encoding());
        let linear = |bias| Finish { bias: Some(self.weights.values(bias)), ..Finish::default() };
        let rectified = |bias| Finish { relu: true, ..linear(bias) };

        let (pooled, globals) = summary.split_at_mut(2 * stem_bias.len());
        self.stem_bias.forward(workspace, globals, linear(&layout.stem_bias.bias), stem_bias);
        self.stem.forward(
            workspace,
            planes,
            Finish { bias: Some(stem_bias), skip: None, relu: true },
            trunk,
        );
        for ([first, second], slots) in self.blocks.iter().zip(&layout.blocks) {
            first.forward(workspace, trunk, rectified(&slots[0].bias), inner);
            let rejoin = Finish { skip: Some(trunk), ..rectified(&slots[1].bias) };
            second.forward(workspace, inner, rejoin, next_trunk);
            std::mem::swap(trunk, next_trunk);
        }

        let (of_cells, global) = outputs.split_at_mut(encoding.cells() * encoding.cell_outputs);
        self.policy.forward(workspace, trunk, linear(&layout.policy.bias), of_cells);
        pool(trunk, pooled);
        self.hidden.forward(workspace, summary, rectified(&layout.hidden.bias), hidden);
        self.output.forward(workspace, hidden, linear(&layout.output.bias), global);
    }
}

impl Activations {
    fn new(weights: &Weights) -> Self {
        let (architecture, encoding) = (weights.architecture(), weights.encoding());
        let board = vec![0.0; encoding.cells() * architecture.channels];
        Self {
            planes: vec![0.0; encoding.planes_len()],
            stem_bias: vec![0.0; architecture.channels],
            trunk: board.clone(),
            inner: board.clone(),
            next_trunk: board,
            summary: vec![0.0; 2 * architecture.channels + encoding.globals],
            hidden: vec![0.0; architecture.hidden],
            outputs: vec![0.0; encoding.policy_len() + 1],
        }
    }
}
