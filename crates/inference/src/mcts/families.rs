//! Moves that are [variants](Game::are_variants) of one another.
//!
//! A network gives a good idea's variants similar priors, so plain PUCT tries them all before the
//! next idea. Here a visit to one counts a little for the rest.

use pathozero_rules::Game;

use super::tree::{Edge, NodeId, Tree};

/// What a visit counts for in the exploration bonus of the move's variants.
const SHARED: f32 = 0.15;
/// How much worse an untried move is taken to be, once a likelier variant has been tried.
const UNTRIED_PENALTY: f32 = 0.2;

/// The visits of each family of one node's moves.
pub(super) struct Families([u32; 1 << u8::BITS]);

impl Families {
    /// A refuted move does not count, since its variant may be the one that holds.
    pub fn of<G: Game>(tree: &Tree<G>, id: NodeId) -> Self {
        let (mover, mut visits) = (tree[id].position.mover(), [0; _]);
        for (edge, child) in tree.children(id).filter(|(_, child)| !child.refutes(mover)) {
            if let Some(family) = edge.family {
                visits[usize::from(family.get())] += child.visits;
            }
        }
        Self(visits)
    }

    /// The visits that a move with so many of its `own` has from its variants.
    pub fn shared_visits<M>(&self, edge: &Edge<M>, own: u32) -> f32 {
        SHARED * self.visits(edge).saturating_sub(own) as f32
    }

    pub fn untried_penalty<M>(&self, edge: &Edge<M>) -> f32 {
        if self.visits(edge) > 0 { UNTRIED_PENALTY } else { 0.0 }
    }

    fn visits<M>(&self, edge: &Edge<M>) -> u32 {
        edge.family.map_or(0, |family| self.0[usize::from(family.get())])
    }
}
