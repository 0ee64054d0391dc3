//! A network's outputs, kept so that a leaf's moves are listed only if a simulation passes through
//! it, which most never see, and so that the next search need not ask for them again.

use std::ops::Range;

use pathozero_rules::{Game, PolicyIndices};
use pathozero_weights::Outputs;
use rustc_hash::FxHashMap;

use super::Selection;
use super::tree::{NodeId, Renumbered, Tree};
use crate::Evaluation;

/// 16 MiB of outputs. Beyond that, a search lists each leaf's moves at once.
const MOST_OUTPUTS: usize = 1 << 22;

#[derive(Debug)]
pub(super) struct Postponed<G: Game> {
    /// In ascending order, each with where its outputs are.
    leaves: Vec<(NodeId, Range<usize>)>,
    /// Positions that the search before judged, and that this one may come to.
    cached: FxHashMap<G, Range<usize>>,
    outputs: Vec<f32>,
    moves: Vec<G::Move>,
    indices: PolicyIndices,
    evaluation: Evaluation,
}

impl<G: Game> Postponed<G> {
    pub fn new() -> Self {
        let (leaves, cached, outputs, moves, indices, evaluation) = Default::default();
        Self { leaves, cached, outputs, moves, indices, evaluation }
    }

    pub fn clear(&mut self) {
        self.leaves.clear();
        self.cached.clear();
        self.outputs.clear();
    }

    /// Keeps a new leaf's outputs. If there is no room, the leaf gets its moves now.
    pub fn keep(
        &mut self,
        tree: &mut Tree<G>,
        leaf: NodeId,
        outputs: Outputs<'_>,
        selection: Selection,
    ) {
        let start = self.outputs.len();
        self.outputs.extend_from_slice(outputs.0);
        self.leaves.push((leaf, start..self.outputs.len()));
        if start >= MOST_OUTPUTS {
            self.catch_up(tree, leaf, selection);
            self.leaves.pop();
            self.outputs.truncate(start);
        }
    }

    /// Gives a new leaf the outputs that are cached for its position, if any.
    pub fn recall(&mut self, leaf: NodeId, position: &G) -> Option<Outputs<'_>> {
        let outputs = self.cached.get(position)?;
        self.leaves.push((leaf, outputs.clone()));
        Some(Outputs(&self.outputs[outputs.clone()]))
    }

    /// Caches what was judged from `position` on, in a tree that is about to be cleared.
    pub fn cache(&mut self, tree: &Tree<G>, position: &G) {
        let mut kept: Vec<_> =
            tree.below(position).filter_map(|id| Some((id, self.outputs_of(id)?))).collect();
        kept.sort_unstable_by_key(|(_, outputs)| outputs.start);
        kept.dedup_by_key(|(_, outputs)| outputs.start);
        self.leaves.clear();
        self.cached.clear();
        let mut end = 0;
        for (id, outputs) in kept {
            let start = end;
            end += outputs.len();
            self.outputs.copy_within(outputs, start);
            self.cached.insert(tree[id].position.clone(), start..end);
        }
        self.outputs.truncate(end);
    }

    /// Forgets all but the leaves that the tree has `kept`.
    pub fn follow(&mut self, kept: &[Renumbered]) {
        let old = std::mem::replace(self, Self::new());
        for &Renumbered { was, now } in kept {
            if let Some(outputs) = old.outputs_of(was) {
                let start = self.outputs.len();
                self.outputs.extend_from_slice(&old.outputs[outputs]);
                self.leaves.push((now, start..self.outputs.len()));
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
        let outputs = Outputs(&self.outputs[outputs]);
        self.evaluation.read(outputs, position, &self.moves, &mut self.indices);
        selection.to_priors(&mut self.evaluation.logits);
        tree.add_edges(id, &self.moves, &self.evaluation.logits);
    }

    fn outputs_of(&self, id: NodeId) -> Option<Range<usize>> {
        let place = self.leaves.binary_search_by_key(&id, |(leaf, _)| *leaf).ok()?;
        Some(self.leaves[place].1.clone())
    }
}
