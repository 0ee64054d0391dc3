//! How values and proofs rise through the tree.

use pathozero_rules::{Game, MoverValue, Outcome};

use super::standing::Verdict;
use super::{Edge, NodeId, Proof, ROOT, Tree};

/// The visits that a node's own estimate counts for in a sharp tree, at first.
const ESTIMATE_WEIGHT: f32 = 2.0;
/// It gains this times √N, since the search below may have missed the move that the estimate foresaw.
const ESTIMATE_GROWTH: f32 = 0.4;
/// In a sharp tree, a leaf's estimate moves this share of the way to what its parent expected. That is
/// a second opinion, and the evaluator's errors in the two positions partly cancel.
const PARENT_SHARE: f32 = 0.3;
/// A proof says as much about a pattern as at least this many visits.
const PROOF_VISITS: u32 = 4;

impl<G: Game> Tree<G> {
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
        let mut value = if value.0.is_nan() { 0.0 } else { value.0.clamp(-1.0, 1.0) };
        if let Some(&parent) = path.last().filter(|_| self.is_sharp) {
            let expected = self.expectation(parent).for_first_seat(self[parent].position.mover());
            value += PARENT_SHARE * (expected.for_mover(self[leaf].position.mover()).0 - value);
        }
        self.expand(leaf, MoverValue(value), moves, priors);
        self.back_up(path, leaf);
    }

    /// Ends a simulation that came to `end`, and empties its path.
    pub fn back_up(&mut self, path: &mut Vec<NodeId>, mut end: NodeId) {
        self.release(path);
        while let Some(id) = path.pop() {
            let may_be_proven = self[end].proof.is_some_and(|proof| {
                proof.outcome == Outcome::Win(self[id].position.mover())
                    || self.unopened(id).is_empty()
            });
            let visits_before = self[id].visits;
            if id != ROOT || !self.is_root_lazy || may_be_proven {
                self.refresh(id);
            }
            if self.is_sharp {
                self.record(id, visits_before, end);
            }
            end = id;
        }
    }

    /// Gives a new node its value, and its moves unless they are postponed.
    fn expand(&mut self, id: NodeId, estimate: MoverValue, moves: &[G::Move], priors: &[f32]) {
        let node = &mut self.nodes[id.index()];
        node.bias = self.is_sharp.then(|| self.biases.part_for(&node.position)).flatten();
        let value = MoverValue(self.biases.corrected(node.bias, estimate.0));
        (node.estimate, node.visits) = (estimate, 1);
        node.value = value.for_first_seat(node.position.mover());
        self.publish(id);
        if !moves.is_empty() {
            self.add_edges(id, moves, priors);
        }
    }

    /// What a sharp tree expects of a new move from a node. It lies between the node's mean and its
    /// estimate: if the tried moves fall short, the evaluator may have seen a better one.
    pub fn expectation(&self, id: NodeId) -> MoverValue {
        let node = &self[id];
        let estimate = self.biases.corrected(node.bias, node.estimate.0);
        MoverValue(estimate.midpoint(node.value.for_mover(node.position.mover()).0))
    }

    /// Counts another visit to a proven node.
    pub fn revisit(&mut self, id: NodeId) {
        self.node_mut(id).visits += 1;
        self.publish(id);
    }

    /// Recomputes a node from its children.
    ///
    /// A refuted move will never be played, so it leaves the mean. It only discounts the node's
    /// own estimate, by the share of the prior that relied on it.
    pub fn refresh(&mut self, id: NodeId) {
        let (mut visits, mut total, mut weights, mut refuted_prior) = (0, 0.0, 0.0, 0.0);
        let (mut proven, mut can_win) = (0, false);
        for Edge { prior, standing, .. } in self.opened(id) {
            proven += usize::from(standing.verdict != Verdict::Open);
            can_win |= standing.verdict == Verdict::Wins;
            if standing.is_refuted() {
                refuted_prior += prior;
            } else {
                (visits, weights) = (visits + standing.visits, weights + standing.weight);
                total += standing.weight * standing.value;
            }
        }
        // One winning move proves a node. Anything less needs all of them proven.
        let is_proven = can_win || proven == self.edges(id).len();
        let proof = if is_proven { self.best_proof(id) } else { None };

        let node = &mut self.nodes[id.index()];
        let (mover, below) = (node.position.mover(), total / weights.max(f32::MIN_POSITIVE));
        let estimate = self.biases.corrected(node.bias, node.estimate.0);
        let own = estimate - refuted_prior * (1.0 + estimate);
        let own_weight = if self.is_sharp {
            ESTIMATE_WEIGHT + ESTIMATE_GROWTH * (visits as f32).sqrt()
        } else {
            1.0
        };
        let mean = (visits as f32 * below + own_weight * own) / (visits as f32 + own_weight);
        (node.proof, node.visits) = (proof, visits + 1);
        node.value = proof.map_or(MoverValue(mean).for_first_seat(mover), |it| it.outcome.value());
        if let Some(part) = &mut node.bias {
            let (found, visits) = match proof {
                Some(_) => (node.value.for_mover(mover).0, visits.max(PROOF_VISITS)),
                None => (below, visits),
            };
            self.biases.revise(part, found - node.estimate.0, visits);
        }
        self.publish(id);
    }

    /// The best that the node's proven moves offer.
    fn best_proof(&self, id: NodeId) -> Option<Proof> {
        let mover = self[id].position.mover();
        let proofs = self.opened(id).iter().filter_map(|edge| self[edge.child?].proof);
        let best = proofs.max_by_key(|proof| proof.preference(mover))?;
        Some(Proof { plies: best.plies.saturating_add(1), ..best })
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::toys::TicTacToe;

    use super::*;

    #[test]
    fn a_sharp_tree_draws_a_leaf_towards_what_its_parent_expected() {
        for (is_sharp, expected) in [(false, 0.5), (true, 0.2)] {
            let mut tree = Tree { is_sharp, ..Tree::default() };
            let root = tree.add(TicTacToe::default());
            tree.complete(&mut vec![root], MoverValue(0.5), &[0], &[1.0]);
            let leaf = tree.open(root, 0);
            tree.complete(&mut vec![root, leaf], MoverValue(0.5), &[], &[]);

            assert!((tree[root].estimate.0 - 0.5).abs() < 1e-6);
            assert!((tree[leaf].estimate.0 - expected).abs() < 1e-6);
        }
    }
}
