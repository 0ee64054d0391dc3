//! The recipe of `train`.

use pathozero_data::Schedule;
use pathozero_files::JobKind;
use pathozero_model::OptimiserSettings;
use pathozero_weights::Architecture;

use super::format::{MAX_SEED, Recipe, VERSION};
use super::learning::{SourceRecipe, Sources, Training, Validation};
use super::table::{Invalid, Nested, Rule, Table, table};

table! {
    /// How to train on data that exists.
    pub struct TrainRecipe {
        /// The version of the recipe's format.
        version: u32 = VERSION, 1..=VERSION;
        /// Decides the first weights and every batch.
        seed: u64 = 0, 0..=MAX_SEED;
        /// The size of the network.
        network: Architecture = Architecture::default(), Architecture::validate;
        /// Batches and the learning rate.
        training: Training = Training { steps: 10_000, ..Training::default() }, Nested;
        /// The rest of the optimiser's settings.
        optimiser: OptimiserSettings = OptimiserSettings::default(), OptimiserSettings::validate;
        /// What is held out, and which checkpoint is kept.
        validation: Validation =
            Validation { every: 250, patience: 10, ..Validation::default() }, Nested;
        /// What to train on.
        sources: Sources = Sources::new(), Nested;
        /// What to validate on. If there is nothing here, the held-out games of `sources`.
        validation_sources: Sources = Sources::new(), Nested;
    }
}

impl TrainRecipe {
    pub(crate) fn validated_on(&self) -> &Sources {
        if self.validation_sources.is_empty() { &self.sources } else { &self.validation_sources }
    }

    /// The weights are linear between their points, so only those and the ends need looking at.
    fn step_without_weight(&self) -> Option<f64> {
        let weights = || self.sources.values().map(|source| &source.weight);
        let corners = weights().flat_map(|weight| match weight {
            Schedule::Points(points) => &points[..],
            Schedule::Constant(_) => &[],
        });
        let last = self.training.steps.saturating_sub(1) as f64;
        let steps = corners.flat_map(|&[step, _]| [step.ceil(), step.ceil() - 1.0]);
        let mut steps = steps.chain([0.0, last]).filter(|step| (0.0..=last).contains(step));
        steps.find(|&step| weights().all(|weight| weight.at(step) == 0.0))
    }
}

impl Recipe for TrainRecipe {
    /// How long to go on is no part of what a training is, and the data is known by its checksums.
    const JOB: JobKind = JobKind::new("train", 2).letting_change(|key| {
        matches!(
            key,
            ["training", "steps" | "skip_bad_shards"] | ["validation", "patience"] | [_, _, "path"]
        )
    });

    fn validate(&self) -> Result<(), Invalid> {
        self.check_keys("")?;
        if let Some(step) = self.step_without_weight().filter(|_| !self.sources.is_empty()) {
            return Err(Invalid(format!("no source has any `weight` at step {step}")));
        }
        let names: Vec<_> = self.validated_on().keys().map(String::as_str).collect();
        self.validation.follow.check_among(&names)
    }

    fn in_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn sources_mut(&mut self) -> impl Iterator<Item = &mut SourceRecipe> {
        self.sources.values_mut().chain(self.validation_sources.values_mut())
    }
}
