//! Networks and their training in Burn.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod gpu;
mod gradient;
mod learner;
mod network;
mod operations;
mod optimiser;
mod tensors;
#[cfg(test)]
mod tests;
mod trainer;

pub use gpu::{Gpu, GpuError, NoGpu, Traffic};
pub use learner::{Learner, StepError};
pub use optimiser::{OptimiserSettings, SettingError};
pub use trainer::{BatchError, Keep, Standing, Steps, Trainer};
