//! A training in progress, which can be saved after any step.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pathozero_files::FileError;
use pathozero_model::{Learner, Standing, Trainer};
use pathozero_rules::Game;
use pathozero_weights::{HeadLosses, MeanLosses};
use serde::{Deserialize, Serialize};

/// The folder of checkpoints within a job's.
pub(crate) const CHECKPOINTS: &str = "checkpoints";

/// All that changes as a training goes on.
pub(crate) struct TrainState {
    /// The latest checkpoint and the kept one.
    pub model: Trainer,
    pub unvalidated: RunningLosses,
}

impl TrainState {
    /// Begins at `step`, from a learner that has not been validated yet.
    pub fn new(learner: Learner, step: u64) -> Self {
        Self { model: Trainer::new(learner, step), unvalidated: RunningLosses::default() }
    }
}

/// The training losses of the steps since the last validation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RunningLosses {
    pub steps: u64,
    /// For each source.
    pub losses: Vec<MeanLosses>,
}

impl RunningLosses {
    pub fn add(&mut self, source: usize, losses: HeadLosses) {
        self.losses.resize(self.losses.len().max(source + 1), MeanLosses::default());
        self.losses[source].add(losses);
    }
}

/// A [`TrainState`] as JSON holds it: without its two checkpoints, which are files of their own.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedState {
    standing: Standing,
    #[serde(rename = "stretch")]
    unvalidated: RunningLosses,
}

/// A folder of checkpoints, named by step.
pub(crate) struct Checkpoints {
    folder: PathBuf,
    /// The steps of those that the job made. Any other file may be the user's copy, whatever its name.
    pub own: BTreeSet<u64>,
}

impl Checkpoints {
    pub fn within(job: &Path) -> Self {
        Self { folder: job.join(CHECKPOINTS), own: BTreeSet::new() }
    }

    pub fn save(&mut self, step: u64, learner: &Learner) -> Result<(), FileError> {
        self.own.insert(step);
        learner.save(&self.path(step))
    }

    pub fn load<G: Game>(&mut self, step: u64) -> Result<Learner, FileError> {
        self.own.insert(step);
        Learner::load::<G>(&self.path(step))
    }

    pub fn remove(&mut self, step: u64) -> Result<(), FileError> {
        self.own.remove(&step);
        pathozero_files::remove(&self.path(step))
    }

    pub fn save_state(&mut self, state: &TrainState) -> Result<SavedState, FileError> {
        let Trainer { latest, kept, standing } = &state.model;
        self.save(standing.step, latest)?;
        if !self.own.contains(&standing.kept_step) {
            self.save(standing.kept_step, kept)?;
        }
        Ok(SavedState { standing: *standing, unvalidated: state.unvalidated.clone() })
    }

    pub fn load_state<G: Game>(&mut self, saved: SavedState) -> Result<TrainState, FileError> {
        let SavedState { standing, unvalidated } = saved;
        let (latest, kept) = (self.load::<G>(standing.step)?, self.load::<G>(standing.kept_step)?);
        Ok(TrainState { model: Trainer { latest, kept, standing }, unvalidated })
    }

    fn path(&self, step: u64) -> PathBuf {
        self.folder.join(format!("step-{step:08}.checkpoint"))
    }
}
