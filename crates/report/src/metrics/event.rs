use std::collections::BTreeMap;

use pathozero_arena::evaluation::CalibrationBin;
use pathozero_arena::matches::Strength;
use pathozero_weights::HeadLosses;
use serde::{Deserialize, Serialize};

/// One line of the metrics file. `train` writes a single generation, with no summary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The losses were measured.
    Validation(ValidationPoint),
    /// A generation's training ended.
    Kept(Kept),
    /// A generation of `run` ended.
    Generation(Box<GenerationSummary>),
}

/// The losses at one step. Those of different generations are not comparable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValidationPoint {
    /// Counted from 1.
    pub generation: u32,
    /// Training steps since the run began, discarded ones included.
    pub step: u64,
    /// By source, the mean since the last point. Empty at a generation's first point.
    pub training: BTreeMap<String, HeadLosses>,
    /// By source, on the weights that will play.
    pub validation: BTreeMap<String, HeadLosses>,
    /// The loss whose minimum is sought.
    pub followed: f32,
}

/// Which checkpoint a generation kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    /// Counted from 1.
    pub generation: u32,
    /// The step of the [`ValidationPoint`] that was kept.
    pub step: u64,
    /// Its followed loss.
    pub loss: f32,
    /// False if nothing beat the generation's starting weights.
    pub improved: bool,
    /// The kept weights' predictions on the validation data, against the results.
    pub calibration: Vec<CalibrationBin>,
}

/// What one generation did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GenerationSummary {
    /// Counted from 1.
    pub generation: u32,
    /// Training steps since the run began.
    pub step: u64,
    /// Wall-clock time since the run began, over all resumptions.
    pub seconds: f64,
    /// Processor time since the run began, over all threads.
    pub cpu_seconds: f64,
    /// Self-play games in this generation.
    pub games: u64,
    /// The samples that they gave.
    pub samples: u64,
    /// Endgames proved in this generation.
    pub endgames: u64,
    /// The mean length of those games, if there were any.
    pub mean_turns: Option<f32>,
    /// The first seat's mean score in them: in Pathogen, the Plague's.
    pub first_seat_score: Option<f32>,
    /// Wall-clock time spent on self-play.
    pub selfplay_seconds: f64,
    /// On a GPU, self-play's mean batch as a share of a full one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_fill: Option<f64>,
    /// Samples drawn for training.
    pub trained_samples: u64,
    /// Wall-clock time spent on training and validation.
    pub train_seconds: f64,
    /// Whether this generation's network became `best.safetensors`.
    pub promoted: bool,
    /// The match against the previous best, if promotion is gated.
    pub gate: Option<Strength>,
    /// The match against the given weights that the run began with, if it came to one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Strength>,
    /// The match against the fixed opponent, unless that is turned off.
    pub strength: Option<Strength>,
}

impl Event {
    /// The generation that it belongs to.
    pub fn generation(&self) -> u32 {
        match self {
            Self::Validation(point) => point.generation,
            Self::Kept(kept) => kept.generation,
            Self::Generation(summary) => summary.generation,
        }
    }
}

impl GenerationSummary {
    /// Self-play games a second, if any were played.
    pub(crate) fn games_per_second(&self) -> Option<f64> {
        rate(self.games, self.selfplay_seconds)
    }

    /// Training samples a second, if any were drawn.
    pub(crate) fn trained_samples_per_second(&self) -> Option<f64> {
        rate(self.trained_samples, self.train_seconds)
    }
}

fn rate(count: u64, seconds: f64) -> Option<f64> {
    (count > 0 && seconds > 0.0).then(|| count as f64 / seconds)
}
