//! A training on disk, and the order of writes that lets it be killed at any moment.

use std::collections::BTreeMap;
use std::path::Path;

use pathozero_arena::layout::BEST;
use pathozero_files::{FileError, JobFolder, JobKind, OwnedFolder};
use pathozero_jobs::Progress;
use pathozero_model::{Learner, Standing};
use pathozero_report::metrics::{self, Event, Kept, ValidationPoint};
use pathozero_rules::Game;
use pathozero_weights::Provenance;
use serde::{Deserialize, Serialize};

use super::{Bookmark, Checkpoints, Origin, Session, TrainJob};
use crate::recipe::{Recipe, TrainRecipe, stored};

const JOB: JobKind = JobKind::new("train", 2);

#[derive(Serialize, Deserialize)]
struct Settings {
    recipe: TrainRecipe,
    /// Losses on other data would not be comparable with the minimum so far.
    data: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct State {
    origin: Origin,
    session: Bookmark,
    events: usize,
    /// The steps of checkpoints that are yet to be removed.
    #[serde(default)]
    superseded: Vec<u64>,
}

/// How the training in a folder began, if there is one.
pub(super) fn begun_with(folder: &Path) -> Result<Option<(TrainRecipe, Origin)>, FileError> {
    if !OwnedFolder::belongs_to(folder, JOB.name) {
        return Ok(None);
    }
    let saved = JobFolder::<Settings>::peek::<State>(folder, JOB)?;
    Ok(saved.map(|(settings, state)| (settings.recipe, state.origin)))
}

pub(super) struct TrainFolder<'a> {
    recipe: &'a TrainRecipe,
    job: JobFolder<Settings>,
    checkpoints: Checkpoints,
    /// The steps of those that this training has made and not removed.
    own_steps: Vec<u64>,
    origin: Origin,
    events: Vec<Event>,
}

impl<'a> TrainFolder<'a> {
    /// Takes the job's folder, with the session that was last committed to it. `data` describes
    /// each source.
    pub fn open<G: Game>(
        TrainJob { recipe, init, out, .. }: TrainJob<'a>,
        data: BTreeMap<String, String>,
        progress: &dyn Progress,
    ) -> Result<(Self, Option<Session>), FileError> {
        // How long to go on is no part of what a training is, and what is skipped shows in `data`.
        let mut settings = Settings { recipe: recipe.clone(), data };
        let TrainRecipe { training, validation, .. } = &mut settings.recipe;
        (training.steps, validation.patience, training.skip_bad_shards) = (0, 0, false);
        let (job, state) = JobFolder::claim::<State>(out, JOB, settings)?;
        let checkpoints = Checkpoints::within(out);
        let mut folder = Self {
            recipe,
            job,
            checkpoints,
            own_steps: Vec::new(),
            origin: Origin::of(init),
            events: Vec::new(),
        };
        let session = state.map(|State { origin, session, events, superseded }| {
            origin.check(init, out)?;
            let Standing { step, kept_step, .. } = session.standing;
            folder.own_steps = [superseded, vec![step, kept_step]].concat();
            (folder.origin, folder.events) = (origin, metrics::recall(out, events, progress)?);
            folder.checkpoints.resume::<G>(session)
        });
        let session = session.transpose()?;
        stored::store(recipe, out)?;
        Ok((folder, session))
    }

    /// Adds a measurement to the next commit.
    pub fn record(&mut self, point: Option<ValidationPoint>) {
        self.events.extend(point.map(Event::Validation));
    }

    pub fn commit(&mut self, session: &Session) -> Result<(), FileError> {
        let (trainer, origin) = (&session.trainer, self.origin);
        let Standing { step, kept_step, .. } = trainer.standing;
        self.checkpoints.save(step, &trainer.latest)?;
        metrics::write(self.job.path(), &self.events)?;

        let mut superseded = self.own_steps.clone();
        superseded.retain(|own| ![step, kept_step].contains(own));
        let events = self.events.len();
        let mut state = State { origin, session: session.bookmark(), events, superseded };
        self.job.commit(&state)?;

        if self.checkpoints.remove(&mut state.superseded)? {
            self.job.commit(&state)?;
        }
        self.own_steps = vec![step, kept_step];
        self.publish(&trainer.kept, BEST)?;
        self.publish(&trainer.latest, "last.safetensors")
    }

    /// Marks the minimum. It is not committed, since more steps may yet find another.
    pub fn finish(&mut self, kept: Kept) -> Result<(), FileError> {
        self.events.push(Event::Kept(kept));
        metrics::write(self.job.path(), &self.events)
    }

    fn publish(&self, learner: &Learner, name: &str) -> Result<(), FileError> {
        let mut weights = learner.playing_weights();
        weights.provenance = Provenance {
            seed: self.recipe.seed,
            steps: learner.steps(),
            recipe: self.recipe.without_paths().to_toml(),
            ..Provenance::default()
        };
        weights.save(&self.job.join(name))
    }
}
