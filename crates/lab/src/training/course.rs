//! A stretch of training against one fixed validation set.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use pathozero_data::{HeldOut, Mixer, Policy, ShardCache, Source, ValidationSet, ValidationSource};
use pathozero_files::FileError;
use pathozero_model::{ExampleLoss, Keep, OptimiserSettings, Trainer};
use pathozero_rules::Game;

use super::TrainingError;
use crate::Progress;
use crate::device::{Device, DeviceError};
use crate::evaluation::measure;
use crate::metrics::{HeadLosses, Kept, ValidationPoint};
use crate::recipe::{Training, Validation};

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
}

pub(crate) struct Course<'a, G: Game> {
    plan: Plan<'a>,
    mixer: Mixer<G>,
    pub held_out: ValidationSet<G>,
}

impl<'a, G: Game> Course<'a, G> {
    pub fn new(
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
        let mixer = Mixer::with_cache(sources, split, plan.seed, plan.training.batch_size, cache)?;
        Ok(Self { plan, mixer, held_out })
    }

    /// Whether any held-out sample measures the followed loss.
    pub fn can_validate(&self) -> bool {
        let measurable = |source: &HeldOut<G>| {
            let has_policy = source.samples.iter().any(|sample| sample.policy != Policy::None);
            let policy = (source.heads.policy && has_policy).then_some(0.0);
            let value = (source.heads.value && !source.samples.is_empty()).then_some(0.0);
            (source.name.clone(), HeadLosses { policy, value })
        };
        self.plan
            .validation
            .follow
            .loss(&self.held_out.sources.iter().map(measurable).collect())
            .is_some()
    }

    /// Whether the steps or the patience have run out.
    pub fn is_over(&self, trainer: &Trainer) -> bool {
        let patience = self.plan.validation.patience;
        trainer.standing.step >= self.plan.steps.end
            || patience > 0 && trainer.standing.validations_since_kept >= patience
    }

    /// Trains up to the next validation, and returns the mean losses by source, unless interrupted.
    pub fn train(
        &mut self,
        trainer: &mut Trainer,
        progress: &dyn Progress,
    ) -> Result<Option<BTreeMap<String, HeadLosses>>, TrainingError> {
        let Plan { training, optimiser, validation, steps, device, .. } = &self.plan;
        let count = steps.end.saturating_sub(trainer.standing.step).min(validation.every);
        let means = match device.gpu() {
            None => self.train_on_cpu(trainer, count, progress)?,
            Some(gpu) => {
                let rate = &training.learning_rate;
                trainer.steps_on(gpu, &mut self.mixer, count, rate, optimiser, || {
                    progress.advance(1);
                    !progress.interrupted()
                })?
            }
        };
        Ok(means.map(|means| {
            let named = self.mixer.sources().zip(means).map(|(source, mean)| {
                (source.name.clone(), HeadLosses { policy: mean.policy, value: mean.value })
            });
            named.filter(|(_, losses)| *losses != HeadLosses::default()).collect()
        }))
    }

    fn train_on_cpu(
        &mut self,
        trainer: &mut Trainer,
        count: u64,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<ExampleLoss>>, TrainingError> {
        let Plan { training, optimiser, .. } = &self.plan;
        let mut means = vec![MeanLosses::default(); self.mixer.sources().len()];
        for step in trainer.standing.step..trainer.standing.step + count {
            if progress.interrupted() {
                return Ok(None);
            }
            for (source, losses) in
                trainer.step(&mut self.mixer, training.learning_rate.at(step as f64), optimiser)?
            {
                means[source].add(losses);
            }
            progress.advance(1);
        }
        Ok(Some(means.into_iter().map(MeanLosses::losses).collect()))
    }

    /// Measures the latest playing weights, and lets the trainer keep them or not.
    ///
    /// If no sample measures the followed loss there is no point to report, and they are kept.
    pub fn validate(
        &self,
        trainer: &mut Trainer,
        training: BTreeMap<String, HeadLosses>,
    ) -> Result<Option<ValidationPoint>, DeviceError> {
        let weights = Arc::new(trainer.latest.playing_weights());
        let sources = self.held_out.sources.iter().filter(|source| !source.samples.is_empty());
        let measured = sources.map(|source| {
            let measurement = measure(&weights, &source.samples, self.plan.device)?;
            Ok((source.name.clone(), measurement.losses_of(source.heads)))
        });
        let validation = measured.collect::<Result<_, DeviceError>>()?;
        let followed = self.plan.validation.follow.loss(&validation);
        trainer.validated(
            followed.unwrap_or_default(),
            followed.map_or(Keep::Last, |_| self.plan.validation.keep),
        );
        Ok(followed.map(|followed| ValidationPoint {
            generation: self.plan.generation,
            step: trainer.standing.step,
            training,
            validation,
            followed,
        }))
    }

    /// Describes the checkpoint that the trainer holds as its best.
    pub fn kept(&self, trainer: &Trainer) -> Result<Kept, DeviceError> {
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
            calibration: measure(&weights, &samples, self.plan.device)?.calibration,
        })
    }
}

/// The sum and the count for each head.
#[derive(Clone, Copy, Default)]
struct MeanLosses([(f64, u64); 2]);

impl MeanLosses {
    fn add(&mut self, losses: ExampleLoss) {
        for ((sum, count), loss) in self.0.iter_mut().zip([losses.policy, losses.value]) {
            *sum += f64::from(loss.unwrap_or_default());
            *count += u64::from(loss.is_some());
        }
    }

    fn losses(self) -> ExampleLoss {
        let [policy, value] =
            self.0.map(|(sum, count)| (count > 0).then(|| (sum / count as f64) as f32));
        ExampleLoss { policy, value }
    }
}
