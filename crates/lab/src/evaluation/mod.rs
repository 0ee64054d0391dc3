//! How well a network predicts stored samples.

mod judgement;
mod measurement;

pub use measurement::{Measurement, measure};
