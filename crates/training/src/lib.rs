//! Recipes, `train`, and the loop of generations that `run` is.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod checkpoint;
mod dataset;
mod error;
mod folder;
pub mod recipe;
mod request;
pub mod run;
mod slurm;
pub mod train;
mod trainer;

pub use error::TrainingError;
pub use request::Request;
