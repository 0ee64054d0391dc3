//! Which move a simulation follows.

use pathozero_rules::Game;

use super::formulas::{argmax, puct_bonus, ucb_bonus};
use super::tree::{NodeId, Tree};

/// A rule for trading the best-looking move against the less explored ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    /// Explores as the prior suggests.
    Puct {
        /// The weight of the exploration bonus.
        exploration: f32,
        /// How much worse than its parent an untried move is taken to be, once all the prior is tried.
        untried_penalty: f32,
    },
    /// Tries every move, and then follows UCB1.
    Uct {
        /// The weight of the exploration bonus.
        exploration: f32,
    },
}

impl Selection {
    /// For a network.
    pub const PUCT: Self = Self::Puct { exploration: 1.5, untried_penalty: 0.3 };
    /// For playouts.
    pub const UCT: Self = Self::Uct { exploration: 1.0 };

    /// The place of the edge to follow from a node that is not proven.
    pub(super) fn select<G: Game>(self, tree: &Tree<G>, id: NodeId) -> usize {
        let node = &tree[id];
        let mover = node.position.mover();
        let (mut tried_prior, mut refuted_prior) = (0.0, 0.0);
        for (edge, child) in tree.children(id) {
            *if child.refutes(mover) { &mut refuted_prior } else { &mut tried_prior } += edge.prior;
        }
        // The prior of refuted moves goes to the rest.
        let rescale = 1.0 / f32::max(1.0 - refuted_prior, 1e-3);

        let opened = tree.children(id).map(|(edge, child)| {
            let bonus = match self {
                _ if child.refutes(mover) => f32::NEG_INFINITY,
                Self::Puct { exploration, .. } => {
                    exploration * puct_bonus(edge.prior * rescale, node.visits, child.visits)
                }
                Self::Uct { exploration } => exploration * ucb_bonus(node.visits, child.visits),
            };
            child.value.for_mover(mover).0 + bonus
        });
        let untried = tree.unopened(id).first().map(|edge| match self {
            Self::Puct { exploration, untried_penalty } => {
                let value = node.value.for_mover(mover).0
                    - untried_penalty * (tried_prior * rescale).sqrt();
                value + exploration * puct_bonus(edge.prior * rescale, node.visits, 0)
            }
            Self::Uct { .. } => f32::INFINITY,
        });
        argmax(opened.chain(untried)).expect("a node that is not proven has a move")
    }
}
