//! What a run records about itself: the lines of `metrics.jsonl` and their copy for `TensorBoard`.

mod event;
mod log;
mod scalars;
mod tensorboard;

pub use event::{Event, GenerationSummary, Kept, ValidationPoint};
pub use log::{FILE_NAME, read, recall, write};
