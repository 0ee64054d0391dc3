//! How well a network predicts stored samples.

mod assessment;
mod judgement;
mod measurement;
mod model;
mod puzzles;

pub use assessment::{Assessment, assess};
pub use measurement::{Measurement, measure};
pub use model::Model;
pub use puzzles::{PuzzleScore, PuzzleSearch};
