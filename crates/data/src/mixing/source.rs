use std::path::PathBuf;

use crate::{GameId, Heads, Part, Schedule, Split};

/// Shards to train on, and how much.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// What errors and metrics call it.
    pub name: String,
    /// Its files.
    pub shards: Vec<PathBuf>,
    /// Its share of a batch is its share of all the sources' weights at that step.
    pub weight: Schedule,
    /// The heads that learn from it.
    pub heads: Heads,
    /// Whether it was split beforehand, so that all of its games are for training.
    pub whole: bool,
}

impl Source {
    pub(crate) fn trains_on(&self, game: GameId, split: Split) -> bool {
        self.whole || split.part_of(game) == Part::Training
    }
}
