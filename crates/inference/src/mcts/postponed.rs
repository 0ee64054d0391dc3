//! A network's outputs, kept so that a leaf's moves are listed only if a simulation passes through
//! it, which most never see, and so that the next search need not ask for them again.

use std::ops::Range;

use pathozero_rules::{Game, MoverValue, PolicyIndices};
use pathozero_weights::Outputs;
use rustc_hash::FxHashMap;

use super::Selection;
use super::tree::{NodeId, Renumbered, Tree};

/// 16 MiB of outputs. Beyond that, a search lists each leaf's moves at once.
const MOST_OUTPUTS: usize = 1 << 22;

#[derive(Debug)]
pub(super) struct Postponed<G: Game> {
    /// For each node, its row of `outputs`, if it has one.
    rows: Vec<Option<u32>>,
    /// The rows of positions that the search before judged, and that this one may come to.
    cached: FxHashMap<G, u32>,
    outputs: Vec<f32>,
    /// For each row, where its moves' `logits` are, once they have been summed.
    summed: Vec<Range<usize>>,
    logits: Vec<f32>,
    moves: Vec<G::Move>,
    indices: PolicyIndices,
    priors: Vec<f32>,
}

impl<G: Game> Postponed<G> {
    const WIDTH: usize = Outputs::width(G::ENCODING);

    pub fn new() -> Self {
        let (rows, cached, outputs, summed, logits, moves, indices, priors) = Default::default();
        Self { rows, cached, outputs, summed, logits, moves, indices, priors }
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.cached.clear();
        self.outputs.clear();
        self.summed.clear();
        self.logits.clear();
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
        self.push(leaf, outputs.0);
        if start >= MOST_OUTPUTS {
            self.catch_up(tree, leaf, selection);
            self.rows[leaf.index()] = None;
            self.outputs.truncate(start);
            self.logits.truncate(self.summed.pop().map_or(0, |range| range.start));
        }
    }

    /// Gives a new leaf the outputs that are cached for its position, if any, and says their value.
    pub fn recall(&mut self, leaf: NodeId, position: &G) -> Option<MoverValue> {
        let row = *self.cached.get(position)?;
        self.assign(leaf, row);
        Some(Outputs(&self.outputs[Self::range(row)]).value())
    }

    /// Caches what was judged from `position` on, in a tree that is about to be cleared.
    pub fn cache(&mut self, tree: &Tree<G>, position: &G) {
        let mut kept: Vec<_> =
            tree.below(position).filter_map(|id| Some((self.row_of(id)?, id))).collect();
        kept.sort_unstable();
        kept.dedup_by_key(|&mut (row, _)| row);
        self.rows.clear();
        self.cached.clear();
        let mut logits = Vec::with_capacity(self.logits.len());
        for (now, &(was, id)) in (0..).zip(&kept) {
            let start = logits.len();
            logits.extend_from_slice(&self.logits[self.summed[was as usize].clone()]);
            self.summed[now as usize] = start..logits.len();
            self.outputs.copy_within(Self::range(was), Self::range(now).start);
            self.cached.insert(tree[id].position.clone(), now);
        }
        self.outputs.truncate(kept.len() * Self::WIDTH);
        self.summed.truncate(kept.len());
        self.logits = logits;
    }

    /// Forgets all but the leaves that the tree has `kept`.
    pub fn follow(&mut self, kept: &[Renumbered]) {
        let old = std::mem::replace(self, Self::new());
        for &Renumbered { was, now } in kept {
            if let Some(row) = old.row_of(was) {
                self.push(now, &old.outputs[Self::range(row)]);
            }
        }
    }

    /// Gives the node its moves, if they were postponed.
    pub fn catch_up(&mut self, tree: &mut Tree<G>, id: NodeId, selection: Selection) {
        if !tree.edges(id).is_empty() {
            return;
        }
        let Some(row) = self.row_of(id) else { return };
        let position = &tree[id].position;
        self.moves.clear();
        position.append_moves(&mut self.moves);
        let summed = &mut self.summed[row as usize];
        if Range::is_empty(summed) {
            let (start, policy) =
                (self.logits.len(), Outputs(&self.outputs[Self::range(row)]).policy());
            position.append_logits(&self.moves, policy, &mut self.indices, &mut self.logits);
            *summed = start..self.logits.len();
        }
        self.priors.clear();
        self.priors.extend_from_slice(&self.logits[summed.clone()]);
        selection.to_priors(&mut self.priors);
        tree.add_edges(id, &self.moves, &self.priors);
    }

    fn push(&mut self, leaf: NodeId, outputs: &[f32]) {
        self.assign(leaf, (self.outputs.len() / Self::WIDTH) as u32);
        self.outputs.extend_from_slice(outputs);
        self.summed.push(0..0);
    }

    fn assign(&mut self, leaf: NodeId, row: u32) {
        self.rows.resize(self.rows.len().max(leaf.index() + 1), None);
        self.rows[leaf.index()] = Some(row);
    }

    fn row_of(&self, id: NodeId) -> Option<u32> {
        *self.rows.get(id.index())?
    }

    const fn range(row: u32) -> Range<usize> {
        row as usize * Self::WIDTH..(row as usize + 1) * Self::WIDTH
    }
}
