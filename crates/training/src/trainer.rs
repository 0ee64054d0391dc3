//! Training against one fixed validation set: all of `train`, or one generation's part of `run`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use pathozero_arena::evaluation::{Measurement, measure};
use pathozero_data::Sample;
use pathozero_device::Device;
use pathozero_jobs::Progress;
use pathozero_model::{BatchError, Keep, Learner, StepError, Steps};
use pathozero_report::metrics::{Kept, ValidationPoint};
use pathozero_rules::Game;
use pathozero_weights::{HeadLosses, MeanLosses, Weights};

use crate::checkpoint::TrainState;
use crate::dataset::Dataset;
use crate::error::{TrainingError, stop_if_asked};
use crate::recipe::TrainRecipe;

/// Each example's losses are held until its steps are over.
const MOST_EXAMPLES_AT_ONCE: usize = 1 << 20;

/// Whatever takes long here ends in [`TrainingError::Interrupted`] when it is asked to stop.
pub(crate) struct Trainer<'a, G: Game> {
    pub recipe: &'a TrainRecipe,
    pub data: Dataset<G>,
    pub generation: u32,
    pub steps: Range<u64>,
    pub device: &'a Device,
    pub progress: &'a dyn Progress,
}

impl<G: Game> Trainer<'_, G> {
    /// Whether the steps or the patience have run out, and the last step has been validated.
    pub fn is_done(&self, state: &TrainState) -> bool {
        let (standing, patience) = (state.model.standing, self.recipe.validation.patience);
        let has_run_out = standing.step >= self.steps.end
            || patience > 0 && standing.validations_since_kept >= patience;
        has_run_out && standing.kept_loss.is_some() && state.unvalidated.steps == 0
    }

    /// Trains up to the next validation, of which the first comes before any step, and makes it.
    ///
    /// If no sample measures the followed loss there is no point to report, and the weights are kept.
    pub fn advance(
        &mut self,
        state: &mut TrainState,
    ) -> Result<Option<ValidationPoint>, TrainingError> {
        if state.model.standing.kept_loss.is_some() {
            self.learn(state)?;
        }
        let validation = self.validate(&state.model.latest)?;
        let followed = self.recipe.validation.follow.loss(&validation);
        let keep = followed.map_or(Keep::Last, |_| self.recipe.validation.keep);
        state.model.validated(followed.unwrap_or_default(), keep);

        let losses = std::mem::take(&mut state.unvalidated).losses;
        let names = self.data.mixer.sources().map(|source| source.name.clone());
        let training = names.zip(losses.iter().map(MeanLosses::means));
        Ok(followed.map(|followed| ValidationPoint {
            generation: self.generation,
            step: state.model.standing.step,
            training: training.filter(|(_, losses)| *losses != HeadLosses::default()).collect(),
            validation,
            followed,
        }))
    }

    /// Describes the kept checkpoint, unless there was nothing to validate on.
    pub fn kept(
        &self,
        TrainState { model, .. }: &TrainState,
    ) -> Result<Option<Kept>, TrainingError> {
        let follow = &self.recipe.validation.follow;
        if self.data.check_measures(follow).is_err() {
            return Ok(None);
        }
        let followed = self.data.held_out.iter().filter(|source| follow.covers(&source.name));
        let samples: Vec<_> = followed.flat_map(|source| source.samples.iter().cloned()).collect();
        Ok(Some(Kept {
            generation: self.generation,
            step: model.standing.kept_step,
            loss: model.standing.kept_loss.unwrap_or_default(),
            improved: model.standing.kept_step > self.steps.start,
            calibration: self.measure(&model.kept.playing_weights().into(), &samples)?.calibration,
        }))
    }

    /// An interruption keeps the steps that were taken.
    fn learn(
        &mut self,
        TrainState { model, unvalidated }: &mut TrainState,
    ) -> Result<(), TrainingError> {
        let TrainRecipe { training, optimiser, validation, .. } = self.recipe;
        let due = model.standing.step + validation.every.saturating_sub(unvalidated.steps);
        let end = due.min(self.steps.end);
        let most = (MOST_EXAMPLES_AT_ONCE / training.batch_size).max(1) as u64;
        while model.standing.step < end {
            stop_if_asked(self.progress)?;
            let first = model.standing.step;
            let (numbers, learning_rate) = (first..end.min(first + most), &training.learning_rate);
            let steps = Steps { numbers, learning_rate, settings: optimiser };
            let losses = model.learn(self.device.gpu(), &mut self.data.mixer, &steps, || {
                self.progress.advance(1);
                !self.progress.interrupted()
            })?;
            for (source, losses) in losses {
                unvalidated.add(source, losses);
            }
            unvalidated.steps += model.standing.step - first;
        }
        Ok(())
    }

    /// The losses of a learner's playing weights, by source.
    fn validate(&self, learner: &Learner) -> Result<BTreeMap<String, HeadLosses>, TrainingError> {
        let weights = Arc::new(learner.playing_weights());
        let sources = self.data.held_out.iter().filter(|source| !source.samples.is_empty());
        let measured = sources.map(|source| {
            let losses = self.measure(&weights, &source.samples)?.losses_of(source.heads);
            if !losses.is_finite() {
                return Err(BatchError::from(StepError::NotFinite("a validation loss")).into());
            }
            Ok((source.name.clone(), losses))
        });
        measured.collect()
    }

    fn measure(
        &self,
        weights: &Arc<Weights>,
        samples: &[Sample<G>],
    ) -> Result<Measurement, TrainingError> {
        measure(weights, samples, self.device.backend(), self.progress)?
            .ok_or(TrainingError::Interrupted)
    }
}
