//! The crate's tests, in one program so that it is linked once.

mod arena;
mod endgames;
mod evaluation;
mod fairness;
#[cfg(feature = "train")]
mod gpu;
mod metrics;
mod stats;
mod stats_simulation;
#[cfg(feature = "train")]
mod training;
