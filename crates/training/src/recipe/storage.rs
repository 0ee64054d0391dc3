//! How much of its past a run keeps.

use serde::{Deserialize, Serialize};

/// `[storage]`. A limit of 0 is no limit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Storage {
    /// The networks that are kept, spread over the run. The best one is kept besides.
    pub max_networks: u32,
    /// The newest generations whose shards are kept. Those that are trained on always are.
    pub max_shard_generations: u32,
}

impl Default for Storage {
    fn default() -> Self {
        Self { max_networks: 100, max_shard_generations: 100 }
    }
}
