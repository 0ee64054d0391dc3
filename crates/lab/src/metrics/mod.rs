//! What a run records about itself, as the lines of `metrics.jsonl`.

mod event;

pub use event::{
    CalibrationBin, Event, GenerationSummary, HeadLosses, Kept, Strength, ValidationPoint,
};
