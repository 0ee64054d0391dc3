//! A training on disk, and the order of writes that lets it be killed at any moment.

use std::collections::BTreeMap;

use pathozero_files::{FileError, write_atomically};
use pathozero_model::{Learner, Standing, Trainer};
use pathozero_rules::Game;
use pathozero_weights::Provenance;
use serde::{Deserialize, Serialize};

use super::{Checkpoints, Origin, TrainJob};
use crate::layout::BEST;
use crate::metrics::{self, Event, Kept, ValidationPoint};
use crate::recipe::{Recipe, TrainRecipe};
use crate::saved::{JobFolder, JobKind};

const JOB: JobKind = JobKind::new("train", 1);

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

pub(super) struct TrainFolder<'a> {
    recipe: &'a TrainRecipe,
    job: JobFolder<Settings>,
    checkpoints: Checkpoints,
    origin: Origin,
    events: Vec<Event>,
}

impl<'a> TrainFolder<'a> {
    /// Takes the job's folder, with the trainer that was last committed to it.
    pub fn open<G: Game>(
        TrainJob { recipe, init, out, .. }: TrainJob<'a>,
        shard_bytes: BTreeMap<String, u64>,
    ) -> Result<(Self, Option<Trainer>), FileError> {
        // How long to go on is no part of what a training is.
        let mut settings = Settings { recipe: recipe.clone(), shard_bytes };
        (settings.recipe.training.steps, settings.recipe.validation.patience) = (0, 0);
        let (job, state) = JobFolder::claim::<State>(out, JOB, settings)?;
        let checkpoints = Checkpoints::within(out);
        let mut folder =
            Self { recipe, job, checkpoints, origin: Origin::of(init), events: Vec::new() };
        let trainer = state.map(|State { origin, standing, events }| {
            origin.check(init, out)?;
            (folder.origin, folder.events) = (origin, metrics::read(out)?);
            folder.events.truncate(events);
            let [latest, kept] =
                [standing.step, standing.kept_step].map(|step| folder.checkpoints.load::<G>(step));
            Ok(Trainer { latest: latest?, kept: kept?, standing })
        });
        let trainer = trainer.transpose()?;
        write_atomically(&out.join("recipe.toml"), recipe.to_toml())?;
        Ok((folder, trainer))
    }

    /// Adds a measurement to the next commit.
    pub fn record(&mut self, point: Option<ValidationPoint>) {
        self.events.extend(point.map(Event::Validation));
    }

    pub fn commit(&self, trainer: &Trainer) -> Result<(), FileError> {
        let standing = trainer.standing;
        self.checkpoints.save(standing.step, &trainer.latest)?;
        metrics::write(self.job.path(), &self.events)?;

        self.job.commit(&State { origin: self.origin, standing, events: self.events.len() })?;

        self.checkpoints.retain(&[standing.step, standing.kept_step])?;
        self.publish(&trainer.kept, BEST)?;
        self.publish(&trainer.latest, "last.safetensors")
    }

    /// Marks the minimum. It is not committed, since more steps may yet find another.
    pub fn finish(mut self, kept: Kept) -> Result<(), FileError> {
        self.events.push(Event::Kept(kept));
        metrics::write(self.job.path(), &self.events)
    }

    fn publish(&self, learner: &Learner, name: &str) -> Result<(), FileError> {
        let mut weights = learner.playing_weights();
        weights.provenance = Provenance {
            seed: self.recipe.seed,
            steps: learner.steps(),
            recipe: self.recipe.to_toml(),
            ..Provenance::default()
        };
        weights.save(&self.job.join(name))
    }
}
