use std::collections::BTreeMap;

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
    Generation(GenerationSummary),
}

/// The mean loss of each head, where the source trains or validates it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeadLosses {
    /// Cross-entropy of the moves, in nats.
    pub policy: Option<f32>,
    /// Cross-entropy of the expected score, in nats.
    pub value: Option<f32>,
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

/// The positions whose predicted score fell in one range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationBin {
    /// Their mean predicted score for the mover, from 0 to 1.
    pub predicted: f32,
    /// The mean score that the mover got.
    pub observed: f32,
    /// How many there are.
    pub count: u64,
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
    /// Samples drawn for training.
    pub trained_samples: u64,
    /// Wall-clock time spent on training and validation.
    pub train_seconds: f64,
    /// Whether this generation's network became `best.safetensors`.
    pub promoted: bool,
    /// The match against the previous best, if promotion is gated.
    pub gate: Option<Strength>,
    /// The match against the fixed opponent, unless that is turned off.
    pub strength: Option<Strength>,
}

/// The result of paired games, with a 95% interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    /// Who was played.
    pub opponent: String,
    /// Twice the number of pairs.
    pub games: u64,
    /// From 0 to 1.
    pub score: f64,
    /// The rating above the opponent's.
    pub elo: f64,
    /// The interval's lower end.
    pub elo_low: f64,
    /// The interval's upper end.
    pub elo_high: f64,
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

impl HeadLosses {
    /// The name and loss of each head that has one.
    pub(crate) fn by_head(self) -> impl Iterator<Item = (&'static str, f32)> {
        let heads = [("policy", self.policy), ("value", self.value)];
        heads.into_iter().filter_map(|(head, loss)| Some((head, loss?)))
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
