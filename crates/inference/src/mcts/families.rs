//! Moves that are variants of one another, and so of one [family](Game::family).
//!
//! A network gives a good idea's variants similar priors, so plain PUCT tries them all before the
//! next idea. Here a visit to one counts for the rest too.

use pathozero_rules::Game;

use super::tree::Edge;

/// A node numbers this many. Any further moves count as having no variants.
pub(super) const MOST_FAMILIES: u8 = 63;
/// What a visit counts for in the exploration bonus of the move's variants.
const SHARED: f32 = 0.8;
/// A move takes on at most this many times its own visits, with the next one. Without a limit, the more
/// a search trusted a move, the less it would look at the variant that is better still.
const MOST_SHARED: f32 = 4.0;
/// How much worse an untried move is taken to be, once a likelier variant has been tried.
const UNTRIED_PENALTY: f32 = 0.1;

/// The visits of each family of one node's moves.
pub(super) struct Families([u32; MOST_FAMILIES as usize + 1]);

impl Families {
    pub const NONE: Self = Self([0; _]);

    /// A refuted move does not count, since its variant may be the one that holds.
    pub fn of<M>(opened: &[Edge<M>]) -> Self {
        let mut visits = [0; _];
        for edge in opened {
            visits[place(edge)] +=
                if edge.standing.is_refuted() { 0 } else { edge.standing.visits };
        }
        visits[0] = 0;
        Self(visits)
    }

    /// The visits that a move has from its variants.
    pub fn shared_visits<M>(&self, edge: &Edge<M>) -> f32 {
        let own = edge.standing.visits;
        let of_variants = self.0[place(edge)].saturating_sub(own);
        f32::min(SHARED * of_variants as f32, MOST_SHARED * (own + 1) as f32)
    }

    pub fn untried_penalty<M>(&self, edge: &Edge<M>) -> f32 {
        if self.0[place(edge)] > 0 { UNTRIED_PENALTY } else { 0.0 }
    }
}

pub(crate) fn are_variants<G: Game>(one: G::Move, other: G::Move) -> bool {
    G::family(one).is_some_and(|family| Some(family) == G::family(other))
}

/// The first place is that of the moves with no variants.
fn place<M>(edge: &Edge<M>) -> usize {
    edge.family.map_or(0, |family| family.get().into())
}
