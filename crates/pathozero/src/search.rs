//! The settings of a tree search.

use std::time::Duration;

use pathozero_inference::mcts::Budget;
use pathozero_inference::players::MctsSpec;

const MOST_THREADS: usize = 256;

/// How a tree search plays each move. It stops early once it has proved the result.
///
/// ```
/// use std::time::Duration;
/// use pathozero::Search;
///
/// let repeatable = Search::nodes(800);
/// let strong = Search::time(Duration::from_secs(1)).with_threads(4);
/// let casual = Search::nodes(1).with_temperature(1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Search(pub(crate) MctsSpec);

impl Search {
    /// Searches this many new positions, the root included. At 1 it plays by the prior alone.
    pub fn nodes(nodes: u32) -> Self {
        Self(Budget::nodes(nodes).into())
    }

    /// Searches for this long.
    pub fn time(time: Duration) -> Self {
        Self(Budget { nodes: None, time: Some(time) }.into())
    }

    /// Shares the budget among 1 to 256 threads. With several, moves do not follow from the seed.
    pub fn with_threads(self, threads: usize) -> Self {
        Self(MctsSpec { threads: threads.clamp(1, MOST_THREADS), ..self.0 })
    }

    /// Draws moves with the search's probabilities to the power of 1 over `temperature`. At 0,
    /// which is the default, the best is played.
    pub fn with_temperature(self, temperature: f32) -> Self {
        Self(MctsSpec { temperature, ..self.0 })
    }
}
