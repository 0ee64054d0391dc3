//! A forced win, and where it came from.

use pathozero_inference::solver;
use pathozero_rules::{Position, Side};
use serde::Serialize;

use super::board::SideName;
use crate::review::Reviewer;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Proof {
    winner: SideName,
    /// The most turns of the winner's that it takes: 0 once the game is over.
    depth: u8,
    /// The turn on which the loser threw the game away, as far as the solver sees.
    thrown_on: Option<u32>,
}

impl Proof {
    pub fn after(
        reviewer: &Reviewer,
        earlier: &[Position],
        solver::Proof { winner, depth }: solver::Proof,
    ) -> Self {
        Self {
            winner: Side::from(winner).into(),
            depth,
            thrown_on: reviewer.thrown_away(earlier, winner),
        }
    }
}
