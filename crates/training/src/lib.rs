//! Recipes, `train`, and the loop of generations that `run` is.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod recipe;
pub mod run;
pub mod train;
