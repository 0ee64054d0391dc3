//! What an edge shows of its child.
//!
//! A simulation compares all the moves of each node on its way, twice. With this copy in the edges it
//! reads one stretch of memory for that, and not a node for each move.

use pathozero_rules::{Game, Outcome};

use super::{NodeId, Tree};

/// In a sharp tree, a move's weight in its parent's mean grows as e to this times its value.
const LEANING: f32 = 1.2;

/// How a move has fared so far, for the one who makes it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::mcts) struct Standing {
    pub value: f32,
    /// None until its position is evaluated.
    pub visits: u32,
    /// The simulations below that position that wait for an evaluation.
    pub under_way: u32,
    /// What its value counts for in its parent's mean.
    pub weight: f32,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::mcts) enum Verdict {
    #[default]
    Open,
    Wins,
    Draws,
    Loses,
}

impl Standing {
    pub fn is_refuted(&self) -> bool {
        self.verdict == Verdict::Loses
    }

    /// Whether the move has a value, and is not refuted.
    pub fn holds(&self) -> bool {
        self.visits > 0 && !self.is_refuted()
    }

    /// Whether a simulation has begun with this move, and is not yet backed up.
    pub const fn is_pending(&self) -> bool {
        self.visits == 0 || self.under_way > 0
    }
}

impl<G: Game> Tree<G> {
    /// Marks a simulation as under way along a path, until it is [backed up](Self::back_up).
    pub fn reserve(&mut self, path: &[NodeId]) {
        for &id in path {
            if let Some(standing) = self.standing_mut(id) {
                standing.under_way += 1;
            }
        }
    }

    /// Takes that mark back.
    pub fn release(&mut self, path: &[NodeId]) {
        for &id in path {
            if let Some(standing) = self.standing_mut(id) {
                standing.under_way -= 1;
            }
        }
    }

    /// Shows a node's value, visits and proof on the edge that leads to it.
    pub(super) fn publish(&mut self, id: NodeId) {
        let node = &self.nodes[id.index()];
        let Some((edge, mover)) = node.way_in else { return };
        let (value, visits) = (node.value.for_mover(mover).0, node.visits);
        let verdict = match node.proof.map(|proof| proof.outcome) {
            None => Verdict::Open,
            Some(Outcome::Draw) => Verdict::Draws,
            Some(Outcome::Win(winner)) if winner == mover => Verdict::Wins,
            Some(Outcome::Win(_)) => Verdict::Loses,
        };
        // A poor move was tried to learn of it, and would not be played.
        let leaning = if self.is_sharp { (LEANING * value).exp() } else { 1.0 };
        let standing = &mut self.edges[edge as usize].standing;
        *standing =
            Standing { value, visits, weight: visits as f32 * leaning, verdict, ..*standing };
    }

    fn standing_mut(&mut self, id: NodeId) -> Option<&mut Standing> {
        let (edge, _) = self[id].way_in?;
        Some(&mut self.edges[edge as usize].standing)
    }
}
