//! Whatever judges a player: matches, statistics, ratings, fairness, `evaluate` and `solve`.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod evaluation;
pub mod fairness;
pub mod layout;
pub mod matches;
pub mod rating;
mod records;
pub mod solving;
pub mod stats;

pub use records::KeptRecords;
