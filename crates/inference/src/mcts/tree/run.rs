//! Runs of simulations along one move.
//!
//! The nodes near the root have the most moves to compare, and one more visit changes their scores
//! least. So in a sharp tree, a move that is selected keeps the next few simulations too.

use pathozero_rules::Game;

use super::{NodeId, Tree};

/// A run adds one visit for each so many that its move has.
const VISITS_FOR_ONE_MORE: u32 = 12;

/// The move that a node last selected, and the simulations that are still to follow it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    edge: u32,
    left: u32,
}

impl<G: Game> Tree<G> {
    /// The place of the next edge to follow from a node, which is left to `select` between runs.
    pub fn follow(
        &mut self,
        id: NodeId,
        select: impl FnOnce(&Self) -> Option<usize>,
    ) -> Option<usize> {
        let Run { edge, left } = self[id].run;
        if left > 0 && self.edges(id)[edge as usize].standing.holds() {
            self.node_mut(id).run.left -= 1;
            return Some(edge as usize);
        }
        let edge = select(self)?;
        if self.is_sharp {
            let left = self.edges(id)[edge].standing.visits / VISITS_FOR_ONE_MORE;
            self.node_mut(id).run = Run { edge: edge as u32, left };
        }
        Some(edge)
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::MoverValue;
    use pathozero_rules::toys::TicTacToe;

    use super::super::{Proof, ROOT};
    use super::*;

    /// A root whose first move has 40 visits.
    fn tree(is_sharp: bool) -> Tree<TicTacToe> {
        let mut tree = Tree { is_sharp, ..Tree::default() };
        tree.add(TicTacToe::default());
        tree.complete(&mut vec![ROOT], MoverValue(0.0), &[0, 1], &[0.5; 2]);
        let child = tree.open(ROOT, 0);
        tree.complete(&mut vec![ROOT, child], MoverValue(0.0), &[], &[]);
        (1..40).for_each(|_| tree.revisit(child));
        tree
    }

    #[test]
    fn a_sharp_tree_stays_with_a_well_visited_move_for_a_while() {
        for (is_sharp, expected) in [(false, [0, 1, 1, 1, 1]), (true, [0, 0, 0, 0, 1])] {
            let mut tree = tree(is_sharp);
            let followed = [0, 1, 1, 1, 1].map(|best| tree.follow(ROOT, |_| Some(best)).unwrap());
            assert_eq!(followed, expected);
        }
    }

    #[test]
    fn a_refutation_ends_a_run() {
        let mut tree = tree(true);
        let child = tree.child(ROOT, 0).unwrap();
        tree.follow(ROOT, |_| Some(0));
        let outcome = pathozero_rules::Outcome::Win(tree[child].position.mover());
        tree.node_mut(child).proof = Some(Proof { outcome, plies: 1 });
        tree.publish(child);
        assert_eq!(tree.follow(ROOT, |_| Some(1)), Some(1));
    }
}
