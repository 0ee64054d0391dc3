//! Leaves whose moves are listed only when a simulation passes through them, which most never see.

use std::ops::Range;

use pathozero_rules::{Game, PolicyIndices};

use super::Selection;
use super::tree::{NodeId, Renumbered, Tree};
use crate::{Evaluation, Leaf};

/// 16 MiB of outputs. Beyond that, a search lists each leaf's moves at once.
const MOST_OUTPUTS: usize = 1 << 22;

/// The network's outputs for each such leaf.
#[derive(Debug)]
pub(super) struct Postponed<G: Game> {
    /// In ascending order, each with where its outputs are.
    leaves: Vec<(NodeId, Range<usize>)>,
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
        let start = self.outputs.len();
        self.outputs.extend_from_slice(outputs);
        self.leaves.push((leaf, start..self.outputs.len()));
    }

    /// Forgets all but the leaves that the tree has `kept`.
    pub fn follow(&mut self, kept: &[Renumbered]) {
        let old = std::mem::replace(self, Self::new());
        for &Renumbered { was, now } in kept {
            if let Some(outputs) = old.outputs_of(was) {
                self.keep(now, &old.outputs[outputs]);
            }
        }
    }

    /// Gives the node its moves, if they were postponed.
    pub fn catch_up(&mut self, tree: &mut Tree<G>, id: NodeId, selection: Selection) {
        if !tree.edges(id).is_empty() {
            return;
        }
        let Some(outputs) = self.outputs_of(id) else { return };
        let position = &tree[id].position;
        self.moves.clear();
        position.append_moves(&mut self.moves);
        let outputs = &self.outputs[outputs];
        self.evaluation.read(outputs, &Leaf { position, moves: &self.moves }, &mut self.indices);
        selection.to_priors(&mut self.evaluation.logits);
        tree.add_edges(id, &self.moves, &self.evaluation.logits);
    }

    fn outputs_of(&self, id: NodeId) -> Option<Range<usize>> {
        let place = self.leaves.binary_search_by_key(&id, |(leaf, _)| *leaf).ok()?;
        Some(self.leaves[place].1.clone())
    }
}
