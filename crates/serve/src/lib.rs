//! Protocol front ends.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod coord;
pub mod gtp;
