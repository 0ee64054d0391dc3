//! When a search gives the rest of its budget to the prover.

use std::time::Duration;

use pathozero_rules::Game;

use super::tree::ROOT;
use super::{Budget, Goal, Search, Selection};
use crate::prover::Limits;

/// The share of its budget that a search always has for itself.
const OWN_SHARE: f32 = 0.75;
/// The value from which a proof is likely, and the rest of the search unlikely to matter.
const PROMISING: f32 = 0.8;
/// With less than these, the prover would find little that the tree does not.
const LEAST_NODES: u32 = 1000;
const LEAST_TIME: Duration = Duration::from_millis(40);

impl<G: Game> Search<G> {
    /// The same search, which ends early if it has a network and its position looks won.
    pub(crate) fn leaving_time_for_proofs(self) -> Self {
        Self { hands_over: matches!(self.play_selection, Selection::Puct { .. }), ..self }
    }

    /// What is left of the budget, if it is now better spent on a proof.
    pub(crate) fn left_for_proof(&self) -> Option<Limits> {
        let Goal::Play(Budget { nodes, time }) = self.goal else { return None };
        let root = &self.tree[ROOT];
        let is_worthwhile = self.hands_over
            && root.proof.is_none()
            && root.value.for_mover(root.position.mover()).0 >= PROMISING
            && nodes.is_none_or(|nodes| nodes >= LEAST_NODES)
            && time.is_none_or(|time| time >= LEAST_TIME);
        let elapsed = is_worthwhile.then(|| self.started.elapsed())?;
        let is_due = nodes.is_some_and(|nodes| self.spent as f32 >= OWN_SHARE * nodes as f32)
            || time.is_some_and(|time| elapsed >= time.mul_f32(OWN_SHARE));
        is_due.then(|| Limits {
            nodes: nodes.map(|nodes| nodes.saturating_sub(self.spent).into()),
            time: time.map(|time| time.saturating_sub(elapsed)),
            memory: Limits::MEMORY,
        })
    }
}
