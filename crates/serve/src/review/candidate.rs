//! What was found of one move.

use pathozero_inference::mcts;
use pathozero_rules::{Move, MoverValue};

/// The best moves that are worth naming.
pub(super) const BEST_MOVES: usize = 3;

/// A move, as the search and then the solver see it.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The move.
    pub choice: Move,
    /// Its probability before any search.
    pub prior: f32,
    /// The expected result after it, unless it was never tried.
    pub value: Option<MoverValue>,
    /// Whether that is certain.
    pub proved: bool,
    /// The play that is expected, beginning with this move.
    pub line: Vec<Move>,
}

impl Candidate {
    pub(super) fn untried(choice: Move) -> Self {
        Self { choice, prior: 0.0, value: None, proved: false, line: vec![choice] }
    }
}

impl From<mcts::Candidate<Move>> for Candidate {
    fn from(found: mcts::Candidate<Move>) -> Self {
        let mcts::Candidate { choice, prior, value, proof, line, .. } = found;
        Self { choice, prior, value, proved: proof.is_some(), line }
    }
}
