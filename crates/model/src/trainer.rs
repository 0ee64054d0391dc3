//! Training on mixed sources, keeping the checkpoint at the validation minimum.

use std::ops::Range;

use pathozero_data::{MixError, Mixer, Schedule};
use pathozero_rules::Game;
use pathozero_weights::HeadLosses;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Gpu, Learner, OptimiserSettings, StepError};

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

/// Some training steps.
#[derive(Clone, Debug)]
pub struct Steps<'a> {
    /// A step's number is its place in every schedule, and seeds its batch.
    pub numbers: Range<u64>,
    /// The learning rate, by step.
    pub learning_rate: &'a Schedule,
    /// The rest of the optimiser's settings.
    pub settings: &'a OptimiserSettings,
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

    /// Takes the `steps`, of which the first must be its next, on a GPU or else on all threads.
    /// Returns each example's source and losses.
    ///
    /// It stops early if `go_on`, which is asked after each step, says no. After an error the
    /// trainer is as it was.
    pub fn learn<G: Game>(
        &mut self,
        gpu: Option<&Gpu>,
        mixer: &mut Mixer<G>,
        steps: &Steps<'_>,
        go_on: impl FnMut() -> bool,
    ) -> Result<Vec<(usize, HeadLosses)>, BatchError> {
        let (learner, losses) = match gpu {
            Some(gpu) => gpu.learn(&self.latest, mixer, steps, go_on)?,
            None => learn_on_cpu(self.latest.clone(), mixer, steps, go_on)?,
        };
        self.standing.step += learner.steps() - self.latest.steps();
        self.latest = learner;
        Ok(losses)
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

fn learn_on_cpu<G: Game>(
    mut learner: Learner,
    mixer: &mut Mixer<G>,
    steps: &Steps<'_>,
    mut go_on: impl FnMut() -> bool,
) -> Result<(Learner, Vec<(usize, HeadLosses)>), BatchError> {
    let (encoder, mut all) = (learner.weights.encoder(), Vec::new());
    for number in steps.numbers.clone() {
        let draws = mixer.batch(number)?;
        let batch: Vec<_> = draws.par_iter().map(|draw| draw.example(encoder)).collect();
        let losses = learner.step(&batch, steps.learning_rate.at(number as f64), steps.settings)?;
        all.extend(draws.iter().map(|draw| draw.source).zip(losses));
        if !go_on() {
            break;
        }
    }
    Ok((learner, all))
}
