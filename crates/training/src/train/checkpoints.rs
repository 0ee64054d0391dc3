//! The learners that a job's state refers to.

use std::fs;
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, files_in, remove_drafts};
use pathozero_model::{Learner, Trainer};
use pathozero_rules::Game;

use super::{Bookmark, Session};

/// A folder of checkpoints, named by step. A new one never replaces one that is committed.
pub(crate) struct Checkpoints(PathBuf);

impl Checkpoints {
    pub fn within(job: &Path) -> Self {
        Self(job.join("checkpoints"))
    }

    pub fn save(&self, step: u64, learner: &Learner) -> Result<(), FileError> {
        learner.save(&self.path(step))
    }

    pub fn load<G: Game>(&self, step: u64) -> Result<Learner, FileError> {
        Learner::load::<G>(&self.path(step))
    }

    /// The session that was put down at `bookmark`.
    pub fn resume<G: Game>(&self, bookmark: Bookmark) -> Result<Session, FileError> {
        let Bookmark { standing, stretch } = bookmark;
        let (latest, kept) = (self.load::<G>(standing.step)?, self.load::<G>(standing.kept_step)?);
        Ok(Session { trainer: Trainer { latest, kept, standing }, stretch })
    }

    /// Removes all but these, once the state that names them is committed.
    pub fn retain(&self, steps: &[u64]) -> Result<(), FileError> {
        remove_drafts(&self.0)?;
        let is_ours =
            |file: &PathBuf| file.extension().is_some_and(|extension| extension == "checkpoint");
        let is_stale = |file: &PathBuf| steps.iter().all(|&step| *file != self.path(step));
        files_in(&self.0)?
            .into_iter()
            .filter(is_ours)
            .filter(is_stale)
            .try_for_each(|file| fs::remove_file(&file).at(&file))
    }

    fn path(&self, step: u64) -> PathBuf {
        self.0.join(format!("step-{step:08}.checkpoint"))
    }
}
