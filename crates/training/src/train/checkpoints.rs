//! The learners that a job's state refers to.

use std::fs;
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, remove_drafts};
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

    /// Removes those that a committed state lists as `superseded`, and says whether it had any.
    /// Any other file here may be the user's copy, whatever its name.
    pub fn remove(&self, superseded: &mut Vec<u64>) -> Result<bool, FileError> {
        remove_drafts(&self.0)?;
        for path in superseded.iter().map(|&step| self.path(step)).filter(|path| path.exists()) {
            fs::remove_file(&path).at(&path)?;
        }
        Ok(!std::mem::take(superseded).is_empty())
    }

    fn path(&self, step: u64) -> PathBuf {
        self.0.join(format!("step-{step:08}.checkpoint"))
    }
}
