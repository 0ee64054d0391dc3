//! How values and proofs rise through the tree.

use pathozero_rules::{Game, MoverValue};

use super::{NodeId, Proof, ROOT, Tree};

impl<G: Game> Tree<G> {
    /// Marks a simulation as under way along a path, until it is [backed up](Self::back_up).
    pub fn reserve(&mut self, path: &[NodeId]) {
        for &id in path {
            self.node_mut(id).under_way += 1;
        }
    }

    /// Expands the leaf at the end of a path, if there is one, and backs up through the rest.
    pub fn complete(
        &mut self,
        path: &mut Vec<NodeId>,
        value: MoverValue,
        moves: &[G::Move],
        priors: &[f32],
    ) {
        let Some(leaf) = path.pop() else { return };
        // An evaluator that overflows must not poison the tree.
        let value = if value.0.is_nan() { 0.0 } else { value.0.clamp(-1.0, 1.0) };
        self.expand(leaf, MoverValue(value), moves, priors);
        self.back_up(path, leaf);
    }

    /// Ends a simulation that came to `end`, and empties its path.
    pub fn back_up(&mut self, path: &mut Vec<NodeId>, mut end: NodeId) {
        while let Some(id) = path.pop() {
            self.node_mut(id).under_way -= 1;
            let wins = self[end].refutes(self[id].position.mover().opponent());
            let may_be_proven = wins || self[end].proof.is_some() && self.unopened(id).is_empty();
            if id != ROOT || !self.is_root_lazy || may_be_proven {
                self.refresh(id);
            }
            end = id;
        }
    }

    /// Gives a new node its value, and its moves unless they are postponed.
    fn expand(&mut self, id: NodeId, estimate: MoverValue, moves: &[G::Move], priors: &[f32]) {
        let node = self.node_mut(id);
        (node.estimate, node.visits) = (estimate, 1);
        node.value = estimate.for_first_seat(node.position.mover());
        if !moves.is_empty() {
            self.add_edges(id, moves, priors);
        }
    }

    /// Counts another visit to a proven node.
    pub fn revisit(&mut self, id: NodeId) {
        self.node_mut(id).visits += 1;
    }

    /// Recomputes a node from its children.
    ///
    /// A refuted move will never be played, so it leaves the mean. It only discounts the node's
    /// own estimate, by the share of the prior that relied on it.
    pub fn refresh(&mut self, id: NodeId) {
        let node = &self[id];
        let mover = node.position.mover();
        let (mut visits, mut total, mut refuted_prior) = (1, 0.0, 0.0);
        let (mut proven, mut can_win) = (0, false);
        for (edge, child) in self.children(id) {
            proven += usize::from(child.proof.is_some());
            can_win |= child.refutes(mover.opponent());
            if child.refutes(mover) {
                refuted_prior += edge.prior;
            } else {
                visits += child.visits;
                total += child.visits as f32 * child.value.for_mover(mover).0;
            }
        }
        total += node.estimate.0 - refuted_prior * (1.0 + node.estimate.0);
        // One winning move proves a node. Anything less needs all of them proven.
        let is_proven = can_win || proven == self.edges(id).len();
        let proof = if is_proven { self.best_proof(id) } else { None };
        let mean = MoverValue(total / visits as f32).for_first_seat(mover);
        let node = self.node_mut(id);
        (node.proof, node.visits) = (proof, visits);
        node.value = proof.map_or(mean, |proof| proof.outcome.value());
    }

    /// The best that the node's proven moves offer.
    fn best_proof(&self, id: NodeId) -> Option<Proof> {
        let mover = self[id].position.mover();
        let proofs = self.children(id).filter_map(|(_, child)| child.proof);
        let best = proofs.max_by_key(|proof| proof.preference(mover))?;
        Some(Proof { plies: best.plies.saturating_add(1), ..best })
    }
}
