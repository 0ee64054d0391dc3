//! How values and proofs rise through the tree.

use pathozero_rules::{Game, MoverValue};

use super::bias::Bias;
use super::{NodeId, Proof, ROOT, Tree};

/// In a sharp tree, a move's weight in its parent's mean grows as e to this times its value.
const LEANING: f32 = 2.0;
/// The visits that a node's own estimate counts for there.
const ESTIMATE_WEIGHT: f32 = 1.5;
/// A proof says as much about a pattern as at least this many visits.
const PROOF_VISITS: u32 = 4;

impl<G: Game> Tree<G> {
    /// Marks a simulation as under way along a path, until it is [backed up](Self::back_up).
    pub fn reserve(&mut self, path: &[NodeId]) {
        for &id in path {
            self.node_mut(id).under_way += 1;
        }
    }

    /// Takes that mark back, from a simulation that stops short.
    pub fn release(&mut self, path: &[NodeId]) {
        for &id in path {
            self.node_mut(id).under_way -= 1;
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
        let value = MoverValue(self.corrected(id, estimate));
        let node = self.node_mut(id);
        (node.estimate, node.visits) = (estimate, 1);
        node.value = value.for_first_seat(node.position.mover());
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
        let estimate = self.corrected(id, node.estimate);
        let own = estimate - refuted_prior * (1.0 + estimate);
        // One winning move proves a node. Anything less needs all of them proven.
        let is_proven = can_win || proven == self.edges(id).len();
        let proof = if is_proven { self.best_proof(id) } else { None };
        let mean = if self.is_sharp {
            let (below, weight) = (self.leaning_mean(id), (visits - 1) as f32);
            self.note_bias(id, below, visits - 1, proof);
            (weight * below + ESTIMATE_WEIGHT * own) / (weight + ESTIMATE_WEIGHT)
        } else {
            (total + own) / visits as f32
        };
        let mean = MoverValue(mean).for_first_seat(mover);
        let node = self.node_mut(id);
        (node.proof, node.visits) = (proof, visits);
        node.value = proof.map_or(mean, |proof| proof.outcome.value());
    }

    fn corrected(&self, id: NodeId, MoverValue(estimate): MoverValue) -> f32 {
        if self.is_sharp { self.biases.corrected(&self[id].position, estimate) } else { estimate }
    }

    /// The mean of the moves that are not refuted, in which the better ones count for more. A poor
    /// move was tried to learn of it, and would not be played.
    fn leaning_mean(&self, id: NodeId) -> f32 {
        let mover = self[id].position.mover();
        let (mut total, mut weights) = (0.0, f32::MIN_POSITIVE);
        for (_, child) in self.children(id).filter(|(_, child)| !child.refutes(mover)) {
            let value = child.value.for_mover(mover).0;
            let weight = child.visits as f32 * (LEANING * value).exp();
            (total, weights) = (total + weight * value, weights + weight);
        }
        total / weights
    }

    fn note_bias(&mut self, id: NodeId, mean: f32, visits: u32, proof: Option<Proof>) {
        let node = &mut self.nodes[id.index()];
        let result = |proof: Proof| proof.outcome.value().for_mover(node.position.mover()).0;
        let (found, visits) =
            proof.map_or((mean, visits), |proof| (result(proof), visits.max(PROOF_VISITS)));
        let bias = Bias::new(node.estimate.0, found, visits);
        self.biases.revise(&node.position, std::mem::replace(&mut node.bias, bias), bias);
    }

    /// The best that the node's proven moves offer.
    fn best_proof(&self, id: NodeId) -> Option<Proof> {
        let mover = self[id].position.mover();
        let proofs = self.children(id).filter_map(|(_, child)| child.proof);
        let best = proofs.max_by_key(|proof| proof.preference(mover))?;
        Some(Proof { plies: best.plies.saturating_add(1), ..best })
    }
}
