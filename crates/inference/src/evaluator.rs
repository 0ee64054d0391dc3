//! What search asks of a network, or of anything that stands in for one.

use pathozero_kernels::softmax;
use pathozero_rules::{Game, MoverValue, PolicyIndices};

/// A position to be judged, in which the game is not over.
#[derive(Debug)]
pub struct Leaf<'a, G: Game> {
    /// The position.
    pub position: &'a G,
    /// The moves that need a logit: all legal ones, or none if only the value is wanted.
    pub moves: &'a [G::Move],
}

/// A judgement of one [`Leaf`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// The mover's expected result.
    pub value: MoverValue,
    /// One logit for each of the leaf's moves.
    pub logits: Vec<f32>,
    /// If a network was asked for the value alone, what to [`read`](Self::read) the logits from later.
    pub outputs: Vec<f32>,
}

impl Evaluation {
    /// The softmax of the logits: each move's probability.
    pub fn probabilities(&self) -> Vec<f32> {
        let mut probabilities = self.logits.clone();
        softmax(&mut probabilities);
        probabilities
    }

    /// Takes the judgement of a leaf from a network's outputs: the policy vector, and then the
    /// value's logit. `indices` is only room to work in.
    pub fn read<G: Game>(
        &mut self,
        outputs: &[f32],
        leaf: &Leaf<'_, G>,
        indices: &mut PolicyIndices,
    ) {
        self.value = MoverValue((outputs[G::ENCODING.policy_len()] / 2.0).tanh());
        self.logits.clear();
        self.outputs.clear();
        if leaf.moves.is_empty() {
            return self.outputs.extend_from_slice(&outputs[..=G::ENCODING.policy_len()]);
        }
        indices.clear();
        leaf.position.index_moves(leaf.moves, indices);
        self.logits.extend(indices.logits(outputs));
    }
}

/// Judges positions.
pub trait Evaluator<G: Game> {
    /// Overwrites each of `evaluations` with the judgement of the leaf at the same place.
    fn evaluate(&mut self, leaves: &[Leaf<'_, G>], evaluations: &mut [Evaluation]);

    /// Whether a leaf with no moves gets [`Evaluation::outputs`].
    fn gives_outputs(&self) -> bool {
        false
    }

    /// Why the judgements mean nothing any more, once the device behind them has failed.
    fn fault(&self) -> Option<String> {
        None
    }

    /// Restarts whatever is random in the judgements.
    fn reseed(&mut self, _seed: u64) {}

    /// Judges a batch of one.
    fn evaluate_one(&mut self, position: &G, moves: &[G::Move], evaluation: &mut Evaluation) {
        self.evaluate(&[Leaf { position, moves }], std::slice::from_mut(evaluation));
    }
}
