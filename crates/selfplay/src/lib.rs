//! Whatever makes samples: games of a player against itself, and proved endgames.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod endgames;
mod games;
mod records;

pub use games::*;
