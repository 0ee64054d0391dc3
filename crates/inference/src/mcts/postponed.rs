//! Leaves whose moves are listed only when a simulation passes through them, which in self-play
//! most never see.

use pathozero_rules::{Game, PolicyIndices};

use super::Selection;
use super::tree::{NodeId, Tree};
use crate::{Evaluation, Leaf};

/// 4 MiB of outputs. Beyond that, a search lists each leaf's moves at once.
const MOST_OUTPUTS: usize = 1 << 20;

/// The network's outputs for each such leaf.
#[derive(Debug)]
pub(super) struct Postponed<G: Game> {
    /// In ascending order, each with where its outputs start.
    leaves: Vec<(NodeId, usize)>,
    outputs: Vec<f32>,
    moves: Vec<G::Move>,
    indices: PolicyIndices,
    evaluation: Evaluation,
}

impl<G: Game> Postponed<G> {
    pub fn new() -> Self {
        let (leaves, outputs, moves, indices, evaluation) = Default::default();
        Self { leaves, outputs, moves, indices, evaluation }
    }

    pub fn clear(&mut self) {
        self.leaves.clear();
        self.outputs.clear();
    }

    pub fn has_room(&self) -> bool {
        self.outputs.len() < MOST_OUTPUTS
    }

    pub fn keep(&mut self, leaf: NodeId, outputs: &[f32]) {
        assert!(!outputs.is_empty(), "only a network's moves can be postponed");
        self.leaves.push((leaf, self.outputs.len()));
        self.outputs.extend_from_slice(outputs);
    }

    /// Gives the node its moves, if they were postponed.
    pub fn catch_up(&mut self, tree: &mut Tree<G>, id: NodeId, selection: Selection) {
        if !tree.edges(id).is_empty() {
            return;
        }
        let Ok(place) = self.leaves.binary_search_by_key(&id, |&(leaf, _)| leaf) else { return };
        let position = &tree[id].position;
        self.moves.clear();
        position.append_moves(&mut self.moves);
        let outputs = &self.outputs[self.leaves[place].1..];
        self.evaluation.read(outputs, &Leaf { position, moves: &self.moves }, &mut self.indices);
        selection.to_priors(&mut self.evaluation.logits);
        tree.add_edges(id, &self.moves, &self.evaluation.logits);
    }
}
