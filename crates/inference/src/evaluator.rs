//! What search asks of a network, or of anything that stands in for one.

use std::sync::{Arc, OnceLock};

use pathozero_kernels::{KernelPath, softmax};
use pathozero_rules::{Encoder, Game, MoverValue, PackedInputs, PolicyIndices};
use pathozero_weights::{Outputs, Weights};

use crate::batched::submit_if_external;
use crate::cpu::{Pass, Precision, Prepared};
use crate::{Batcher, DeviceError};

/// A judgement of one position, in which the game is not over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// The mover's expected result.
    pub value: MoverValue,
    /// One logit for each move that was asked about.
    pub logits: Vec<f32>,
}

impl Evaluation {
    /// The softmax of the logits: each move's probability.
    pub fn probabilities(&self) -> Vec<f32> {
        let mut probabilities = self.logits.clone();
        softmax(&mut probabilities);
        probabilities
    }

    /// Has a position judged, by way of the `batcher` if there is one and the evaluator is a network.
    pub async fn ask<G: Game>(
        &mut self,
        evaluator: &mut impl Evaluator<G>,
        batcher: Option<&Batcher<'_>>,
        position: &G,
        moves: &[G::Move],
    ) {
        let network = evaluator.as_network().filter(|network| network.can_be_batched());
        let (Some(network), Some(batcher)) = (network, batcher) else {
            return evaluator.evaluate(position, moves, self);
        };
        let row = batcher.evaluate(&network.weights, position).await;
        self.read(network.weights.encoder(), Outputs(&row), position, moves, &mut network.indices);
    }

    /// Takes the judgement from a network's outputs. `indices` is only room to work in.
    pub fn read<G: Game>(
        &mut self,
        encoder: &Encoder<G>,
        outputs: Outputs<'_>,
        position: &G,
        moves: &[G::Move],
        indices: &mut PolicyIndices,
    ) {
        self.value = outputs.value();
        self.logits.clear();
        if !moves.is_empty() {
            encoder.append_logits(position, moves, outputs.policy(), indices, &mut self.logits);
        }
    }
}

/// Judges positions.
pub trait Evaluator<G: Game> {
    /// Overwrites `evaluation`. The `moves` are all legal ones, or none if only the value is wanted.
    fn evaluate(&mut self, position: &G, moves: &[G::Move], evaluation: &mut Evaluation);

    /// Itself, if it is a network. Search can then batch its leaves, and list their moves later.
    fn as_network(&mut self) -> Option<&mut Network> {
        None
    }

    /// Restarts whatever is random in the judgements.
    fn reseed(&mut self, _seed: u64) {}
}

/// A network as an [`Evaluator`]. It runs on the calling thread, unless a search has a
/// [`Batcher`] to send its leaves to and it is not [quantised](Self::quantise). Clones share the weights.
#[derive(Clone, Debug)]
pub struct Network {
    weights: Arc<Weights>,
    precision: Precision,
    /// For each precision.
    prepared: Arc<[OnceLock<Arc<Prepared>>; 2]>,
    pass: Option<Box<Pass>>,
    inputs: PackedInputs,
    indices: PolicyIndices,
    /// An external network's last row, and why it failed.
    row: Vec<f32>,
    failure: Option<DeviceError>,
}

impl Network {
    /// It costs nothing until it first runs.
    pub fn new(weights: Arc<Weights>) -> Self {
        let inputs = PackedInputs::new(weights.encoding());
        Self {
            weights,
            precision: Precision::Exact,
            prepared: Arc::default(),
            pass: None,
            inputs,
            indices: PolicyIndices::default(),
            row: Vec::new(),
            failure: None,
        }
    }

    /// Computes its convolutions in 16-bit integers from now on, if that is faster on this processor.
    /// Its outputs are then good to about two places.
    pub fn quantise(&mut self) {
        if self.weights.as_external().is_none() && KernelPath::chosen() != KernelPath::PORTABLE {
            (self.precision, self.pass) = (Precision::Quantised, None);
        }
    }

    /// Whether a [`Batcher`] may run it, which knows only its weights.
    pub(crate) fn can_be_batched(&self) -> bool {
        self.precision == Precision::Exact
    }

    /// Its weights.
    pub const fn weights(&self) -> &Arc<Weights> {
        &self.weights
    }

    /// Its outputs for a position.
    ///
    /// # Panics
    /// If the weights are for another game.
    pub fn outputs<G: Game>(&mut self, position: &G) -> Outputs<'_> {
        self.run(position).0
    }

    /// Why an external network has failed since this was last asked. It has given zeros since then.
    pub const fn take_failure(&mut self) -> Option<DeviceError> {
        self.failure.take()
    }

    fn run<G: Game>(&mut self, position: &G) -> (Outputs<'_>, &mut PolicyIndices) {
        let Self { weights, precision, prepared, pass, inputs, indices, row, failure } = self;
        inputs.encode(weights.encoder(), position);
        if failure.is_some() {
            return (Outputs(row), indices);
        }
        if let Some(pending) = submit_if_external(weights, [&*inputs].into_iter()) {
            *row = pending().unwrap_or_else(|cause| {
                *failure = Some(DeviceError(cause));
                vec![0.0; Outputs::width(weights.encoding())]
            });
            return (Outputs(row), indices);
        }
        let pass = pass.get_or_insert_with(|| {
            assert_eq!(weights.game(), G::NAME);
            let prepare = || Prepared::new(weights, *precision);
            Box::new(Pass::new(Arc::clone(prepared[*precision as usize].get_or_init(prepare))))
        });
        (pass.run(inputs), indices)
    }
}

impl<G: Game> Evaluator<G> for Network {
    fn evaluate(&mut self, position: &G, moves: &[G::Move], evaluation: &mut Evaluation) {
        let encoder = self.weights.encoder();
        let (outputs, indices) = self.run(position);
        evaluation.read(encoder, outputs, position, moves, indices);
    }

    fn as_network(&mut self) -> Option<&mut Network> {
        Some(self)
    }
}
