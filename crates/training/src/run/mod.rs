//! `run`: self-play, shards, training, a checkpoint, and again. The loop is in `generation.rs`.
//!
//! A generation is a pure function of the recipe, its number and the generations before, so a run
//! is the same on any number of threads, and whether or not it was interrupted.

mod actor;
mod clock;
mod folder;
mod gate;
mod generation;
mod job;
mod replay;
mod snapshot;
mod stage;
mod status;
mod task;
mod worker;

pub use clock::Limits;
pub use job::{Executor, Run, RunSummary};
pub use task::Task;
