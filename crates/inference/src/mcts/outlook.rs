//! What the moves of one node share when they are compared, and what a sharp tree adds to PUCT there.

use pathozero_rules::Game;

use super::families::Families;
use super::tree::{NodeId, ROOT, Tree};

/// The side that is choosing a move explores this many times as much as its opponent.
const OWN_BREADTH: f32 = 1.35;
/// A move that has been tried gets a bonus of this times ln N / √n, whatever its prior. A network's
/// values are so noisy that a rare move must not be judged by its first few.
const DOUBT: f32 = 0.045;
/// A root with more visits than this holds back a move that has more than its share, by a handicap.
/// By then a closer look at its rivals is likelier to change the choice.
const LONG_SEARCH: u32 = 100;
const LEADERS_SHARE: f32 = 0.55;
const HANDICAP: f32 = 0.3;

pub(super) struct Outlook {
    /// The node's own.
    pub visits: u32,
    /// Multiplies the priors, so that those of refuted moves go to the rest.
    pub rescale: f32,
    /// The prior of the moves that were tried and not refuted, before that.
    pub tried_prior: f32,
    /// What an untried move is taken to be worth, before any penalty.
    pub untried_value: f32,
    /// Multiplies the weight of exploration.
    pub breadth: f32,
    pub families: Families,
    /// The visits beyond which a move is held back, if any is.
    pub most_visits: Option<f32>,
    doubt: f32,
}

impl Outlook {
    /// There is nothing to compare until a move has been tried and not refuted.
    #[inline]
    pub fn at<G: Game>(tree: &Tree<G>, id: NodeId) -> Option<Self> {
        let (mut tried_prior, mut refuted_prior) = (0.0, 0.0);
        for edge in tree.opened(id) {
            let refuted = f32::from(edge.standing.is_refuted()) * edge.prior;
            tried_prior += edge.prior - refuted;
            refuted_prior += refuted;
        }
        let node = &tree[id];
        let plain = (tried_prior > 0.0).then(|| Self {
            visits: node.visits,
            rescale: 1.0 / f32::max(1.0 - refuted_prior, 1e-3),
            tried_prior,
            untried_value: node.value.for_mover(node.position.mover()).0,
            breadth: 1.0,
            families: Families::NONE,
            most_visits: None,
            doubt: 0.0,
        })?;
        Some(if tree.is_sharp { plain.sharpened(tree, id) } else { plain })
    }

    #[inline]
    fn sharpened<G: Game>(self, tree: &Tree<G>, id: NodeId) -> Self {
        let (position, visits) = (&tree[id].position, self.visits as f32);
        let is_own = position.mover() == tree[ROOT].position.mover();
        let holds_back = id == ROOT && self.visits > LONG_SEARCH;
        Self {
            untried_value: tree.expectation(id).0,
            breadth: position.breadth() * if is_own { OWN_BREADTH } else { 1.0 },
            families: Families::of(tree.opened(id)),
            most_visits: holds_back.then_some(LEADERS_SHARE * visits),
            doubt: DOUBT * visits.ln(),
            ..self
        }
    }

    /// The value of a tried move, with the benefit of the doubt.
    pub fn hopeful(&self, value: f32, visits: f32) -> f32 {
        if self.doubt > 0.0 { value + self.doubt / visits.sqrt() } else { value }
    }

    /// What is taken off the score of a move with this many visits.
    pub fn handicap(&self, visits: f32) -> f32 {
        if self.most_visits.is_some_and(|most| visits > most) { HANDICAP } else { 0.0 }
    }
}
