//! A stretch of training against one fixed validation set.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use pathozero_arena::evaluation::{Measurement, measure};
use pathozero_data::{
    HeldOut, Mixer, Policy, Sample, ShardCache, Source, ValidationSet, ValidationSource,
};
use pathozero_device::Device;
use pathozero_files::FileError;
use pathozero_jobs::{Progress, relaying};
use pathozero_model::{BatchError, Keep, OptimiserSettings, StepError, Steps, Trainer};
use pathozero_report::metrics::{Kept, ValidationPoint};
use pathozero_rules::Game;
use pathozero_weights::{HeadLosses, Weights};

use super::{Session, TrainingError, stop_if_asked};
use crate::recipe::{Training, Validation};

/// Each example's losses are held until its steps are over.
const MOST_EXAMPLES_AT_ONCE: usize = 1 << 20;

/// What a [`Course`] is to do.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub training: &'a Training,
    pub optimiser: &'a OptimiserSettings,
    pub validation: &'a Validation,
    pub generation: u32,
    pub steps: Range<u64>,
    pub seed: u64,
    pub device: &'a Device,
    pub progress: &'a dyn Progress,
}

/// Whatever takes long here ends in [`TrainingError::Interrupted`] when it is asked to stop.
pub(crate) struct Course<'a, G: Game> {
    plan: Plan<'a>,
    mixer: Mixer<G>,
    pub held_out: ValidationSet<G>,
    /// The bad shards that it goes without.
    pub skipped: Vec<FileError>,
}

impl<'a, G: Game> Course<'a, G> {
    pub fn new(
        plan: Plan<'a>,
        sources: Vec<Source>,
        validation_sources: &[ValidationSource],
        cache: &ShardCache<G>,
    ) -> Result<Self, TrainingError> {
        let (progress, stop) = (plan.progress, Arc::default());
        let cache = cache.stopping_when(Arc::clone(&stop));
        let course =
            relaying(progress, &stop, || Self::read(plan, sources, validation_sources, &cache));
        stop_if_asked(progress)?;
        course
    }

    fn read(
        plan: Plan<'a>,
        sources: Vec<Source>,
        validation_sources: &[ValidationSource],
        cache: &ShardCache<G>,
    ) -> Result<Self, TrainingError> {
        let split = plan.validation.split();
        let held_out = ValidationSet::new(
            validation_sources,
            &sources,
            split,
            plan.validation.max_samples,
            cache,
        )
        .map_err(|bad| {
            FileError::new(
                bad.path,
                format!("{}; `training.skip_bad_shards = true` goes on without it", bad.cause),
            )
        })?;
        let mixer = Mixer::with_cache(sources, split, plan.seed, plan.training.batch_size, cache);
        let skipped = cache.take_skipped();
        for bad in &skipped {
            plan.progress.note(&format!("skipped {bad}"));
        }
        Ok(Self { plan, mixer: mixer?, held_out, skipped })
    }

    /// Whether any held-out sample measures the followed loss.
    pub fn can_validate(&self) -> bool {
        let measurable = |source: &HeldOut<G>| {
            let has_policy = source.samples.iter().any(|sample| sample.policy != Policy::None);
            let policy = (source.heads.policy && has_policy).then_some(0.0);
            let value = (source.heads.value && !source.samples.is_empty()).then_some(0.0);
            (source.name.clone(), HeadLosses { policy, value, ..HeadLosses::default() })
        };
        self.plan
            .validation
            .follow
            .loss(&self.held_out.sources.iter().map(measurable).collect())
            .is_some()
    }

    /// Whether the steps or the patience have run out, and the last step has been validated.
    pub fn is_over(&self, session: &Session) -> bool {
        let (standing, patience) = (session.trainer.standing, self.plan.validation.patience);
        let has_run_out = standing.step >= self.plan.steps.end
            || patience > 0 && standing.validations_since_kept >= patience;
        has_run_out && session.has_baseline() && session.stretch.steps == 0
    }

    /// Trains up to the next validation, of which the first comes before any step, and makes it.
    ///
    /// If no sample measures the followed loss there is no point to report, and the weights are kept.
    pub fn advance(
        &mut self,
        session: &mut Session,
    ) -> Result<Option<ValidationPoint>, TrainingError> {
        if session.has_baseline() {
            self.train(session)?;
        }
        let validation = self.validation_losses(&session.trainer)?;
        let followed = self.plan.validation.follow.loss(&validation);
        let keep = followed.map_or(Keep::Last, |_| self.plan.validation.keep);
        session.trainer.validated(followed.unwrap_or_default(), keep);

        let stretch = std::mem::take(&mut session.stretch);
        let training = self.mixer.sources().map(|source| source.name.clone()).zip(stretch.means());
        Ok(followed.map(|followed| ValidationPoint {
            generation: self.plan.generation,
            step: session.trainer.standing.step,
            training: training.filter(|(_, losses)| *losses != HeadLosses::default()).collect(),
            validation,
            followed,
        }))
    }

    /// Describes the checkpoint that the trainer holds as its best.
    pub fn kept(&self, trainer: &Trainer) -> Result<Kept, TrainingError> {
        let weights = Arc::new(trainer.kept.playing_weights());
        let followed = self
            .held_out
            .sources
            .iter()
            .filter(|source| self.plan.validation.follow.covers(&source.name));
        let samples: Vec<_> = followed.flat_map(|source| source.samples.iter().cloned()).collect();
        Ok(Kept {
            generation: self.plan.generation,
            step: trainer.standing.kept_step,
            loss: trainer.standing.kept_loss.unwrap_or_default(),
            improved: trainer.standing.kept_step > self.plan.steps.start,
            calibration: self.measure(&weights, &samples)?.calibration,
        })
    }

    /// An interruption keeps the steps that were taken.
    fn train(&mut self, Session { trainer, stretch }: &mut Session) -> Result<(), TrainingError> {
        let Plan { training, optimiser, validation, steps, device, progress, .. } = &self.plan;
        let end =
            steps.end.min(trainer.standing.step + validation.every.saturating_sub(stretch.steps));
        while trainer.standing.step < end {
            stop_if_asked(*progress)?;
            let first = trainer.standing.step;
            let most = (MOST_EXAMPLES_AT_ONCE / training.batch_size).max(1) as u64;
            let (numbers, learning_rate) = (first..end.min(first + most), &training.learning_rate);
            let steps = Steps { numbers, learning_rate, settings: optimiser };
            let losses = trainer.learn(device.gpu(), &mut self.mixer, &steps, || {
                progress.advance(1);
                !progress.interrupted()
            })?;
            for (source, losses) in losses {
                stretch.add(source, losses);
            }
            stretch.steps += trainer.standing.step - first;
        }
        Ok(())
    }

    /// Those of the latest playing weights, by source.
    fn validation_losses(
        &self,
        trainer: &Trainer,
    ) -> Result<BTreeMap<String, HeadLosses>, TrainingError> {
        let weights = Arc::new(trainer.latest.playing_weights());
        let sources = self.held_out.sources.iter().filter(|source| !source.samples.is_empty());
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
        measure(weights, samples, self.plan.device.backend(), self.plan.progress)?
            .ok_or(TrainingError::Interrupted)
    }
}
