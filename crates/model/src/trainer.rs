//! Training on mixed sources, keeping the checkpoint at the validation minimum.

use pathozero_data::{Draw, MixError, Mixer, Schedule};
use pathozero_rules::Game;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::gpu::{GpuLearner, prefetched};
use crate::{ExampleLoss, Gpu, Learner, OptimiserSettings, StepError};

/// Which checkpoint a training keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    /// The one with the lowest validation loss, which may be the one that it started from.
    #[default]
    Minimum,
    /// The newest, whatever its loss.
    Last,
}

/// How far a training has come. With the two checkpoints, it is all that resuming needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// The next step. It is the place in every schedule, and it seeds the batch.
    pub step: u64,
    /// The step at which the kept checkpoint was taken.
    pub kept_step: u64,
    /// Its validation loss, once there is one.
    pub kept_loss: Option<f32>,
    /// The validations since then.
    pub validations_since_kept: u32,
}

/// A learner, and the best that it has been.
#[derive(Clone, Debug)]
pub struct Trainer {
    /// The learner as it is now.
    pub latest: Learner,
    /// The learner, optimiser and all, as it was at [`Standing::kept_step`].
    pub kept: Learner,
    /// Where they stand.
    pub standing: Standing,
}

/// Why a batch was not learnt from.
#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    /// There is no batch.
    #[error(transparent)]
    Data(#[from] MixError),
    /// The step failed.
    #[error(transparent)]
    Step(#[from] StepError),
}

impl Trainer {
    /// Begins at `step`, from a learner that has not been validated yet.
    pub fn new(learner: Learner, step: u64) -> Self {
        let standing = Standing { step, kept_step: step, ..Standing::default() };
        Self { kept: learner.clone(), latest: learner, standing }
    }

    /// Learns from the next batch, and returns each example's source and losses.
    pub fn step<G: Game>(
        &mut self,
        mixer: &mut Mixer<G>,
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) -> Result<Vec<(usize, ExampleLoss)>, BatchError> {
        let draws = mixer.batch(self.standing.step)?;
        let batch: Vec<_> = draws.par_iter().map(Draw::example).collect();
        let losses = self.latest.step(&batch, learning_rate, settings)?;
        self.standing.step += 1;
        Ok(draws.iter().map(|draw| draw.source).zip(losses).collect())
    }

    /// Learns from the next `count` batches on a GPU, and returns each source's mean losses.
    ///
    /// `go_on` is asked as each step is queued. If it says no, or after an error, the trainer is as
    /// it was before them all.
    pub fn steps_on<G: Game>(
        &mut self,
        gpu: &Gpu,
        mixer: &mut Mixer<G>,
        count: u64,
        learning_rate: &Schedule,
        settings: &OptimiserSettings,
        mut go_on: impl FnMut() -> bool,
    ) -> Result<Option<Vec<ExampleLoss>>, BatchError> {
        let (steps, sources) =
            (self.standing.step..self.standing.step + count, mixer.sources().len());
        prefetched(mixer, steps.clone(), |batches| {
            let mut learner = GpuLearner::new(gpu, &self.latest, sources)?;
            for (step, batch) in steps.clone().zip(batches) {
                learner = learner.step(batch?, learning_rate.at(step as f64), settings)?;
                if !go_on() {
                    return Ok(None);
                }
            }
            let (latest, losses) = learner.finish()?;
            (self.latest, self.standing.step) = (latest, steps.end);
            Ok(Some(losses))
        })
    }

    /// Takes the validation loss of the latest playing weights, and keeps them if the rule says so.
    pub fn validated(&mut self, loss: f32, keep: Keep) {
        let standing = &mut self.standing;
        if keep == Keep::Last || standing.kept_loss.is_none_or(|lowest| loss < lowest) {
            self.kept = self.latest.clone();
            (standing.kept_step, standing.kept_loss) = (standing.step, Some(loss));
            standing.validations_since_kept = 0;
        } else {
            standing.validations_since_kept += 1;
        }
    }
}
