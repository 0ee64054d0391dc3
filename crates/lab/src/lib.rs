//! Self-play, endgames, matches, ratings, training runs and reports.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod arena;
pub mod bench;
pub mod dataset;
pub mod device;
pub mod endgames;
pub mod evaluation;
pub mod fairness;
mod layout;
pub mod metrics;
mod ordered;
mod progress;
pub mod rating;
#[cfg(feature = "train")]
pub mod recipe;
pub mod records;
pub mod report;
#[cfg(feature = "train")]
pub mod run;
mod saved;
pub mod selfplay;
pub mod stats;
#[cfg(feature = "train")]
pub mod training;
mod versioned;

pub use progress::{Progress, Silent};
