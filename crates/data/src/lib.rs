//! Samples, shards, splits and mixing.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod example;
mod sample;

pub use example::{Example, MoveTarget};
pub use sample::{GameId, Policy, Proved, Sample};
