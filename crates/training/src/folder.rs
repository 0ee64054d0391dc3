//! What the folders of `run` and `train` both hold: a recipe, metrics and checkpoints.

use std::path::Path;

use pathozero_files::{FileError, JobFolder, remove_drafts};
use pathozero_jobs::Progress;
use pathozero_report::metrics::{self, Event};
use pathozero_weights::Weights;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{CHECKPOINTS, Checkpoints};
use crate::dataset::Checksums;
use crate::recipe::{Recipe, stored};

/// What must stay the same when a job resumes.
#[derive(Serialize, Deserialize)]
#[serde(from = "StoredSettings<R>")]
struct Settings<R> {
    #[serde(flatten)]
    recipe: R,
    /// Losses on other data would not be comparable with those so far.
    data: Checksums,
}

/// Earlier folders of `train` have their recipe under a key of its own.
#[derive(Deserialize)]
struct StoredSettings<R> {
    recipe: Option<R>,
    #[serde(flatten)]
    flat: R,
    #[serde(default)]
    data: Checksums,
}

impl<R> From<StoredSettings<R>> for Settings<R> {
    fn from(stored: StoredSettings<R>) -> Self {
        Self { recipe: stored.recipe.unwrap_or(stored.flat), data: stored.data }
    }
}

/// A job's own `state`, and what it counts of the folder's files.
#[derive(Serialize, Deserialize)]
pub(crate) struct Commit<S> {
    /// The fingerprint of the starting weights, unless they were random.
    pub origin: Option<u64>,
    /// The lines of metrics.
    events: usize,
    /// The steps of checkpoints that are yet to be removed.
    #[serde(default)]
    superseded: Vec<u64>,
    #[serde(flatten)]
    pub state: S,
}

pub(crate) struct Folder<R> {
    job: JobFolder<Settings<R>>,
    origin: Option<u64>,
    pub checkpoints: Checkpoints,
    /// The metrics, as the next commit will write them.
    pub events: Vec<Event>,
}

impl<R: Recipe> Folder<R> {
    /// Takes the folder, with the state that was last committed to it.
    pub fn claim<S: DeserializeOwned>(
        path: &Path,
        recipe: &R,
        data: Checksums,
        init: Option<&Weights>,
        progress: &dyn Progress,
    ) -> Result<(Self, Option<S>), FileError> {
        let recipe = recipe.with_absolute_paths();
        let settings = Settings { recipe: recipe.clone(), data };
        let (job, commit) = JobFolder::claim::<Commit<S>>(path, R::JOB, settings)?;
        let (origin, checkpoints) = (init.map(Weights::fingerprint), Checkpoints::within(path));
        let mut folder = Self { job, origin, checkpoints, events: Vec::new() };
        if let Some(commit) = &commit {
            // Resuming needs no weights, but must not seem to start from other ones.
            if origin.is_some() && origin != commit.origin {
                let cause = "was begun from other weights; leave out `--init` to resume it, or \
                    choose a new folder";
                return Err(FileError::new(path, cause));
            }
            folder.origin = commit.origin;
            folder.events = metrics::recall(path, commit.events, progress)?;
            folder.checkpoints.own.extend(&commit.superseded);
        }
        remove_drafts(&path.join(CHECKPOINTS))?;
        stored::write(&recipe, path)?;
        Ok((folder, commit.map(|commit| commit.state)))
    }

    /// The recipe and the last commit of the job in a folder, for a process that does not own it.
    pub fn peek<S: DeserializeOwned>(path: &Path) -> Result<Option<(R, Commit<S>)>, FileError> {
        let saved = JobFolder::<Settings<R>>::peek(path, R::JOB)?;
        Ok(saved.map(|(settings, commit)| (settings.recipe, commit)))
    }

    /// Commits the metrics and `state`, and then removes the job's checkpoints but for those `needed`.
    pub fn commit(&mut self, state: &impl Serialize, needed: &[u64]) -> Result<(), FileError> {
        metrics::write(self.path(), &self.events)?;
        let own = self.checkpoints.own.iter().copied();
        let superseded = own.filter(|step| !needed.contains(step)).collect();
        let mut commit =
            Commit { origin: self.origin, events: self.events.len(), superseded, state };
        self.job.commit(&commit)?;
        if !commit.superseded.is_empty() {
            commit.superseded.drain(..).try_for_each(|step| self.checkpoints.remove(step))?;
            self.job.commit(&commit)?;
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        self.job.path()
    }
}
