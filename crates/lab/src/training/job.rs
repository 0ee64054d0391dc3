//! `train`: one course, saved at every validation.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pathozero_data::{ShardCache, Source, ValidationSource, shards_in};
use pathozero_files::{FileError, write_atomically};
use pathozero_model::{Learner, Standing, Trainer};
use pathozero_rules::Game;
use pathozero_weights::{Provenance, Weights};
use serde::{Deserialize, Serialize};

use super::{BEST, Checkpoints, Course, Origin, Plan, TrainingError};
use crate::Progress;
use crate::metrics::{self, Event};
use crate::recipe::{Recipe, TrainRecipe};
use crate::saved::JobFolder;

/// Training on existing data. Running it again resumes it, and more steps extend it.
#[derive(Clone, Copy, Debug)]
pub struct TrainJob<'a> {
    /// What to do.
    pub recipe: &'a TrainRecipe,
    /// The folder that the recipe's paths are relative to.
    pub base: &'a Path,
    /// The weights to start from, in place of random ones.
    pub init: Option<&'a Weights>,
    /// Where the results go.
    pub out: &'a Path,
}

/// Where a training stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TrainSummary {
    /// The steps taken.
    pub steps: u64,
    /// The step whose weights were kept: 0 if nothing beat the starting weights.
    pub kept_step: u64,
    /// Their followed validation loss.
    pub kept_loss: Option<f32>,
    /// Their file.
    pub best: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    recipe: TrainRecipe,
    /// Losses on other data would not be comparable with the minimum so far.
    shard_bytes: BTreeMap<String, u64>,
}

#[derive(Serialize, Deserialize)]
struct State {
    origin: Origin,
    standing: Standing,
    events: usize,
}

impl TrainJob<'_> {
    /// Trains until the steps or the patience run out, or `progress` is interrupted.
    pub fn run<G: Game>(&self, progress: &dyn Progress) -> Result<TrainSummary, TrainingError> {
        let TrainRecipe { seed, training, optimiser, validation, .. } = self.recipe;
        self.recipe.validate()?;
        let (sources, validation_sources) = self.sources()?;
        let settings = self.settings(&sources, &validation_sources);
        let cache = ShardCache::<G>::new(training.loading());
        let plan = Plan {
            training,
            optimiser,
            validation,
            generation: 1,
            steps: 0..training.steps,
            seed: *seed,
        };
        let mut course = Course::new(plan, sources, &validation_sources, &cache)?;
        cache.skipped().iter().for_each(|bad| progress.note(&format!("skipped {bad}")));
        for source in &course.held_out.sources {
            let (name, used, left_out) = (&source.name, source.samples.len(), source.left_out);
            progress.note(&format!("validating on {used} samples of `{name}`; {left_out} that training also has are left out"));
        }
        if !course.can_validate() {
            return Err(TrainingError::NothingToValidate(validation.follow.0.clone()));
        }

        let (folder, state) = JobFolder::claim::<State>(self.out, "train", settings)?;
        let origin = state.as_ref().map_or_else(|| Origin::of(self.init), |state| state.origin);
        origin.check(self.init, self.out)?;
        let checkpoints = Checkpoints::within(self.out);
        let mut events = metrics::read(self.out)?;
        events.truncate(state.as_ref().map_or(0, |state| state.events));
        let mut trainer = if let Some(State { standing, .. }) = state {
            let [latest, kept] =
                [standing.step, standing.kept_step].map(|step| checkpoints.load::<G>(step));
            Trainer { latest: latest?, kept: kept?, standing }
        } else {
            let random = || Weights::random::<G>(self.recipe.network, *seed);
            let mut trainer =
                Trainer::new(Learner::new(&self.init.cloned().unwrap_or_else(random)), 0);
            events.extend(course.validate(&mut trainer, BTreeMap::new()).map(Event::Validation));
            trainer
        };
        write_atomically(&folder.join("recipe.toml"), self.recipe.to_toml())?;

        progress.begin("training", training.steps);
        progress.advance(trainer.standing.step);
        loop {
            checkpoints.save(trainer.standing.step, &trainer.latest)?;
            metrics::write(self.out, &events)?;
            folder.commit(&State { origin, standing: trainer.standing, events: events.len() })?;
            checkpoints.retain(&[trainer.standing.step, trainer.standing.kept_step])?;
            self.publish(&trainer.kept, BEST)?;
            self.publish(&trainer.latest, "last.safetensors")?;
            if course.is_over(&trainer) {
                break;
            }
            let Some(losses) = course.train(&mut trainer, progress)? else { break };
            if let Some(point) = course.validate(&mut trainer, losses) {
                let mark = if point.step == trainer.standing.kept_step { "  kept" } else { "" };
                progress.note(&format!(
                    "step {:>7}  validation loss {:.4}{mark}",
                    point.step, point.followed
                ));
                events.push(Event::Validation(point));
            }
        }
        if course.is_over(&trainer) {
            events.push(Event::Kept(course.kept(&trainer)));
            metrics::write(self.out, &events)?;
        }
        let Standing { step, kept_step, kept_loss, .. } = trainer.standing;
        Ok(TrainSummary { steps: step, kept_step, kept_loss, best: folder.join(BEST) })
    }

    fn sources(&self) -> Result<(Vec<Source>, Vec<ValidationSource>), FileError> {
        let (mut sources, mut validation_sources) = (Vec::new(), Vec::new());
        for (name, source) in &self.recipe.sources {
            let (name, shards) = (name.clone(), shards_in(&self.base.join(&source.path))?);
            sources.push(Source {
                name,
                shards,
                weight: source.weight.clone(),
                heads: source.heads(),
                whole: source.whole,
            });
        }
        for (name, source) in self.recipe.validated_on() {
            let (name, shards) = (name.clone(), shards_in(&self.base.join(&source.path))?);
            validation_sources.push(ValidationSource {
                name,
                shards,
                heads: source.heads(),
                whole: source.whole,
            });
        }
        Ok((sources, validation_sources))
    }

    fn settings(&self, sources: &[Source], validation_sources: &[ValidationSource]) -> Settings {
        let bytes = |shards: &[PathBuf]| {
            shards.iter().filter_map(|shard| shard.metadata().ok()).map(|file| file.len()).sum()
        };
        let trained = sources.iter().map(|source| (source.name.clone(), bytes(&source.shards)));
        let validated = validation_sources
            .iter()
            .map(|source| (format!("{} (validation)", source.name), bytes(&source.shards)));
        // How long to go on is no part of what a training is.
        let mut recipe = self.recipe.clone();
        (recipe.training.steps, recipe.validation.patience) = (0, 0);
        Settings { recipe, shard_bytes: trained.chain(validated).collect() }
    }

    fn publish(&self, learner: &Learner, name: &str) -> Result<(), FileError> {
        let mut weights = learner.playing_weights();
        weights.provenance = Provenance {
            seed: self.recipe.seed,
            steps: learner.steps(),
            recipe: self.recipe.to_toml(),
            ..Provenance::default()
        };
        weights.save(&self.out.join(name))
    }
}
