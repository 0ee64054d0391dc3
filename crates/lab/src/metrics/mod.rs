//! What a run records about itself: the lines of `metrics.jsonl`, their copy for `TensorBoard`,
//! and the ratings of its checkpoints.

mod event;
mod log;
mod ratings;
mod scalars;
mod tensorboard;

pub use event::{
    CalibrationBin, Event, GenerationSummary, HeadLosses, Kept, Strength, ValidationPoint,
};
pub use log::{FILE_NAME, read, recall, write};
pub use ratings::{Rating, Ratings};
