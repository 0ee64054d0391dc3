//! How well a network predicts stored samples.

mod assessment;
mod depths;
mod export;
mod judgement;
mod measurement;
mod model;
mod puzzles;
mod scores;

pub use assessment::{AssessError, Assessment, assess};
pub use depths::DepthScore;
pub use export::{Exported, export};
pub use measurement::{CalibrationBin, Measurement, measure};
pub use model::Model;
pub use puzzles::{PuzzleScore, PuzzleSearch};
pub use scores::ProperScores;
