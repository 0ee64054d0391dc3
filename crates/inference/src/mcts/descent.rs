//! One simulation's way down the tree.

use pathozero_rules::{Game, Outcome};

use super::gumbel::Halving;
use super::tree::{NodeId, ROOT};
use super::{Goal, Search};

/// Where a simulation ended.
#[derive(PartialEq, Eq)]
pub(super) enum Descent {
    /// At a new position, which waits for its evaluation.
    Leaf(NodeId),
    /// At a position whose moves were postponed. It goes on from there once they are listed.
    Unlisted(NodeId),
    /// At a known result, which has been backed up.
    Proven,
    /// Nowhere: the way on depends on a leaf that is being evaluated.
    Blocked,
}

impl<G: Game> Search<G> {
    /// Runs a simulation down from the end of `path`, or from the root. `path` is emptied if the
    /// simulation is over.
    pub(super) fn descend(&mut self, path: &mut Vec<NodeId>) -> Descent {
        self.tree.release(path);
        let (mut node, mut edge) = match path.pop() {
            Some(listed) => (listed, self.edge_from(listed)),
            None => (ROOT, self.root_edge()),
        };
        let end = loop {
            path.push(node);
            let Some(place) = edge else {
                path.clear();
                return Descent::Blocked;
            };
            match self.tree.child(node, place) {
                None => break self.tree.open(node, place),
                Some(child) if self.tree[child].proof.is_some() => {
                    self.tree.revisit(child);
                    break child;
                }
                Some(child) if self.postponed.waits(&self.tree, child) => {
                    path.push(child);
                    self.tree.reserve(path);
                    return Descent::Unlisted(child);
                }
                Some(child) => (node, edge) = (child, self.edge_from(child)),
            }
        };
        self.tree.reserve(path);
        let proof = self.tree[end].proof;
        let is_decisive = proof.is_some_and(|proof| proof.outcome != Outcome::Draw);
        match &mut self.halving {
            Some(halving) if is_decisive => halving.refund(),
            _ => self.spent += 1,
        }
        if proof.is_some() {
            self.tree.back_up(path, end);
            return Descent::Proven;
        }
        path.push(end);
        Descent::Leaf(end)
    }

    fn edge_from(&mut self, id: NodeId) -> Option<usize> {
        self.tree.enter(id);
        let selection = self.selection();
        self.tree.follow(id, |tree| selection.select(tree, id))
    }

    fn root_edge(&mut self) -> Option<usize> {
        let Goal::Explore(gumbel) = self.goal else {
            return self.edge_from(ROOT);
        };
        let halving =
            self.halving.get_or_insert_with(|| Halving::new(gumbel, &self.tree, &mut self.rng));
        halving.next(&self.tree)
    }
}
