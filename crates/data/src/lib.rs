//! Samples, shards, splits and mixing.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod arrays;
mod cache;
pub mod dataset;
mod example;
mod flaw;
mod heap;
mod loss;
mod mixing;
mod npz;
mod sample;
mod shard;
mod split;
mod targets;
mod validation;

pub use arrays::{Array, Values};
pub use cache::{Loading, ShardCache};
pub use example::{Example, Heads, MoveTarget};
pub use flaw::Flaw;
pub use heap::keep_freed_memory;
pub use mixing::{Draw, MixError, Mixer, Schedule, ScheduleError, Source};
pub use npz::{Prediction, write_npz};
pub use sample::{GameId, Policy, Proved, Sample};
pub use shard::{
    ShardHeader, ShardWriter, numbered_shard, read_shard, read_shard_from, shards_in, write_shard,
};
pub use split::{Part, ShareError, Split};
pub use targets::{SearchTarget, samples_of_game};
pub use validation::{HeldOut, ValidationSet, ValidationSource};
