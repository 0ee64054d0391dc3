//! Judgements, summed up.

use std::sync::Arc;

use pathozero_data::{Heads, Sample};
use pathozero_inference::{Backend, DeviceError};
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use pathozero_weights::{HeadLosses, MeanLosses, Weights};
use serde::{Deserialize, Serialize};

use super::judgement::{Judgement, judge_all};
use super::scores::{ProperScores, ScoreTally};

const CALIBRATION_BINS: usize = 10;

/// How well a network predicts some samples. A mean over no samples is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Measurement {
    /// How many samples there are.
    pub samples: u64,
    /// How many of them have a policy target.
    pub policy_samples: u64,
    /// The mean losses, against the targets.
    pub losses: HeadLosses,
    /// How often the top move is a right answer, or the target's likeliest.
    pub policy_accuracy: Option<f32>,
    /// How well the value predicts the outcomes.
    pub outcome: Option<ProperScores>,
    /// How well their own mean does. A network that knows anything scores lower than this.
    pub constant_guess: Option<ProperScores>,
    /// The mean gap between predicted and observed score in the bins, weighted by their counts.
    pub calibration_error: Option<f32>,
    /// Predictions against outcomes, by tenths of the predicted score. Empty bins are left out.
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

/// Measures a network on the samples as they are stored, with the same result on any number of threads.
/// `None` if it was interrupted.
///
/// # Panics
/// If the weights are for another game.
pub fn measure<G: Game>(
    weights: &Arc<Weights>,
    samples: &[Sample<G>],
    backend: &dyn Backend,
    progress: &dyn Progress,
) -> Result<Option<Measurement>, DeviceError> {
    let (judgements, mut tally) =
        (judge_all(weights, samples, backend, progress)?, Tally::default());
    for &judgement in &judgements {
        tally.add(judgement);
    }
    Ok((judgements.len() == samples.len()).then(|| tally.measurement()))
}

impl Measurement {
    /// The losses of the heads that the mask leaves.
    pub fn losses_of(&self, heads: Heads) -> HeadLosses {
        HeadLosses::from_fn(|head| self.losses[head].filter(|_| heads.trains(head)))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    samples: u64,
    losses: MeanLosses,
    policy_samples: u64,
    right_moves: u64,
    scores: ScoreTally,
    bins: [BinTally; CALIBRATION_BINS],
}

#[derive(Clone, Copy, Debug, Default)]
struct BinTally {
    count: u64,
    predicted: f64,
    observed: f64,
}

impl Tally {
    pub fn add(&mut self, judgement: Judgement) {
        self.samples += 1;
        self.losses.add(judgement.losses);
        if let Some(is_right) = judgement.top_move_is_right {
            self.policy_samples += 1;
            self.right_moves += u64::from(is_right);
        }
        let predicted = f64::from(judgement.predicted.score());
        self.scores.add(predicted, judgement.observed.into());
        let tenth = (predicted * CALIBRATION_BINS as f64) as usize;
        let bin = &mut self.bins[tenth.min(CALIBRATION_BINS - 1)];
        bin.count += 1;
        bin.predicted += predicted;
        bin.observed += f64::from(judgement.observed);
    }

    pub fn measurement(&self) -> Measurement {
        let gaps = self.bins.iter().map(|bin| (bin.predicted - bin.observed).abs());
        Measurement {
            samples: self.samples,
            policy_samples: self.policy_samples,
            losses: self.losses.means(),
            policy_accuracy: mean(self.right_moves as f64, self.policy_samples),
            outcome: self.scores.of_predictions(),
            constant_guess: self.scores.of_constant_guess(),
            calibration_error: mean(gaps.sum(), self.samples),
            calibration: self.bins.iter().filter_map(BinTally::means).collect(),
        }
    }
}

impl BinTally {
    fn means(&self) -> Option<CalibrationBin> {
        Some(CalibrationBin {
            predicted: mean(self.predicted, self.count)?,
            observed: mean(self.observed, self.count)?,
            count: self.count,
        })
    }
}

fn mean(sum: f64, count: u64) -> Option<f32> {
    (count > 0).then(|| (sum / count as f64) as f32)
}
