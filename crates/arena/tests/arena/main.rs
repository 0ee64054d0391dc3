//! The crate's tests, in one program so that it is linked once.

mod evaluation;
mod fairness;
mod matches;
mod stats;
mod stats_simulation;
