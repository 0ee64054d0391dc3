//! A run's use of Slurm, from the first of its jobs to the last.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pathozero_files::{AtPath, FileError, check_in_place, write_atomically};
use pathozero_jobs::Progress;

use super::array::{Arrays, FOLDER};
use super::error::SlurmError;
use super::queue::{PROGRAMS, Queue};
use crate::recipe::Slurm;

/// The file that holds the jobs' name, for as long as any of them may be in the queue.
const JOB_NAME: &str = "job-name";

/// Fails unless Slurm's commands are installed.
pub(crate) fn check_installed() -> Result<(), SlurmError> {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_missing =
        |name: &&str| env::split_paths(&path).all(|folder| !folder.join(name).is_file());
    PROGRAMS.into_iter().find(is_missing).map_or(Ok(()), |name| Err(SlurmError::Missing(name)))
}

/// Cancels the jobs that a killed process left, for a run that goes on without the cluster.
pub(crate) fn leave(run: &Path, progress: &dyn Progress) -> Result<(), FileError> {
    let marker = run.join(FOLDER).join(JOB_NAME);
    if marker.exists() {
        cancel_jobs(&Queue::of(&run.canonicalize().at(run)?), progress);
        fs::remove_file(&marker).at(&marker)?;
    }
    Ok(())
}

/// Dropping it cancels the run's jobs, so it must not outlive the folder's lock.
pub(crate) struct Cluster<'a> {
    pub(super) settings: &'a Slurm,
    pub(super) progress: &'a dyn Progress,
    pub(super) queue: Queue,
    pub(super) arrays: Arrays<'a>,
    /// The logs of the newest generation's tasks that succeeded.
    pub(super) good_logs: Vec<PathBuf>,
    told: HashSet<String>,
}

impl<'a> Cluster<'a> {
    /// Cancels any jobs that a killed process left, since `settings` may have changed.
    pub fn join(
        run: &Path,
        settings: &'a Slurm,
        progress: &'a dyn Progress,
    ) -> Result<Self, FileError> {
        let run = run.canonicalize().at(run)?;
        let queue = Queue::of(&run);
        let arrays = Arrays::prepare(settings, run)?;
        write_atomically(&arrays.folder().join(JOB_NAME), format!("{}\n", queue.job_name))?;
        progress.note(&format!("this run's Slurm jobs are named {}", queue.job_name));
        cancel_jobs(&queue, progress);
        Ok(Self { settings, progress, queue, arrays, good_logs: Vec::new(), told: HashSet::new() })
    }

    /// For what is seen again at every look.
    pub(super) fn note_once(&mut self, line: &str) {
        if self.told.insert(line.to_owned()) {
            self.progress.note(line);
        }
    }
}

impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        // A run that has taken this one's path has its jobs' name too, and has cancelled ours.
        let marker = self.arrays.folder().join(JOB_NAME);
        if marker.exists() && check_in_place(&marker).is_err() {
            return;
        }
        if cancel_jobs(&self.queue, self.progress) {
            // If it stays, the next process only looks at the queue for nothing.
            let _ = fs::remove_file(marker);
        }
    }
}

/// Whether it could. Jobs that stay waste time but do no harm, so a failure is only noted.
fn cancel_jobs(queue: &Queue, progress: &dyn Progress) -> bool {
    let cleared = queue.clear();
    match &cleared {
        Ok(0) => {}
        Ok(count) => progress.note(&format!("cancelled {count} of this run's tasks")),
        Err(error) => progress.note(&format!(
            "{error}; if jobs are left, cancel them with `scancel --name={}`",
            queue.job_name
        )),
    }
    cleared.is_ok()
}
