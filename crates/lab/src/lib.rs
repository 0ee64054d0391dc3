//! Self-play, endgames, matches, ratings, training runs and reports.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod arena;
pub mod dataset;
pub mod endgames;
pub mod evaluation;
pub mod fairness;
pub mod metrics;
mod progress;
pub mod rating;
pub mod report;
pub mod stats;

pub use progress::{Progress, Silent};
