//! Seeing one generation's tasks through.
//!
//! Only its shard makes a task done. The controller is asked only which tasks are lost.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pathozero_files::{FileError, check_in_place};
use pathozero_jobs::pause;

use super::call::{CallError, Fault};
use super::cluster::Cluster;
use super::error::SlurmError;
use super::queue::{JobId, Listing, Status};

/// The longest time between looks at the folders of shards.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// An array's tasks are listed on the command line of `sbatch`.
const LARGEST_ARRAY: usize = 10_000;

/// Runs a task for each shard, until `accept` has taken them all by their indices, or the run is
/// interrupted. A shard that it refuses is made again.
pub(crate) fn run_tasks<'a>(
    cluster: &mut Cluster<'_>,
    generation: u32,
    shards: impl Iterator<Item = &'a Path>,
    mut accept: impl FnMut(usize) -> Result<(), FileError>,
) -> Result<(), SlurmError> {
    for log in cluster.good_logs.drain(..) {
        // A log that stays does no harm.
        let _ = fs::remove_file(log);
    }
    let (progress, poll) =
        (cluster.progress, Duration::from_secs_f64(cluster.settings.poll_seconds));
    let task = |(index, shard)| Task { index, shard, job: None, ended: None, attempts: 0 };
    let tasks = shards.enumerate().map(task).collect();
    let mut watch =
        Watch { cluster, generation, tasks, array_size: LARGEST_ARRAY, failing_since: None };
    let mut next_poll = Instant::now();
    while !progress.interrupted() {
        check_in_place(&watch.cluster.arrays.folder())?;
        let polls = Instant::now() >= next_poll;
        // The queue comes before the shards, so a task that ends between the two is not lost.
        let listing = if polls { watch.list()? } else { None };
        watch.collect(&mut accept);
        if watch.tasks.is_empty() {
            break;
        }
        if let Some(listing) = &listing {
            watch.review(listing)?;
            watch.submit()?;
        }
        if polls {
            next_poll = Instant::now() + poll;
        }
        pause(poll.min(LOOK_INTERVAL), progress);
    }
    Ok(())
}

struct Task<'a> {
    index: usize,
    shard: &'a Path,
    /// `None` while it is due to be submitted.
    job: Option<JobId>,
    /// When that job was first seen to be over, without having failed.
    ended: Option<Instant>,
    attempts: u32,
}

impl Task<'_> {
    /// If its job has left no shard, makes it due again, and gives that job and how it ended. One
    /// that did not fail has `file_wait` for its shard to show.
    fn lose(&mut self, listing: &Listing, file_wait: Duration) -> Option<(JobId, String)> {
        let cause = match listing.get(self.job.as_ref()?) {
            Some(status) if status.has_failed() => format!("ended as {}", status.state),
            Some(status) if !status.has_ended() => {
                self.ended = None;
                return None;
            }
            _ if self.ended.get_or_insert_with(Instant::now).elapsed() < file_wait => return None,
            Some(_) => "completed, but its shard did not show here".to_owned(),
            None => "left the queue without a shard".to_owned(),
        };
        self.job.take().zip(Some(cause))
    }
}

struct Watch<'a, 'c, 's> {
    cluster: &'a mut Cluster<'c>,
    generation: u32,
    /// Those that are not done.
    tasks: Vec<Task<'s>>,
    /// It halves until the cluster takes it.
    array_size: usize,
    failing_since: Option<Instant>,
}

impl Watch<'_, '_, '_> {
    fn queued(&self) -> usize {
        self.tasks.iter().filter(|task| task.job.is_some()).count()
    }

    fn list(&mut self) -> Result<Option<Listing>, SlurmError> {
        if self.queued() == 0 {
            return Ok(Some(Listing::new()));
        }
        match self.cluster.queue.list(&|| self.cluster.progress.interrupted()) {
            Ok(listing) => {
                self.failing_since = None;
                Ok(Some(listing))
            }
            // Whatever is wrong, the tasks may still be at work.
            Err(error) => self.endure(error).map(|()| None),
        }
    }

    /// Lists the folders, which costs less than asking for each file, and makes NFS look afresh.
    fn collect(&mut self, accept: &mut impl FnMut(usize) -> Result<(), FileError>) {
        let Self { cluster, generation, tasks, .. } = self;
        let folders: HashSet<_> = tasks.iter().filter_map(|task| task.shard.parent()).collect();
        let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
        let present: HashSet<PathBuf> = entries.map(|entry| entry.path()).collect();
        let mut complain = |bad: &FileError| cluster.note_once(&format!("{bad}; making it again"));
        let is_done = |task: &mut Task<'_>| {
            present.contains(task.shard) && accept(task.index).inspect_err(&mut complain).is_ok()
        };
        let jobs: Vec<_> = tasks.extract_if(.., is_done).filter_map(|task| task.job).collect();
        cluster.good_logs.extend(jobs.iter().map(|job| cluster.arrays.log(*generation, job)));
    }

    fn review(&mut self, listing: &Listing) -> Result<(), SlurmError> {
        for obstacle in listing.values().filter_map(Status::obstacle) {
            self.cluster.note_once(&format!("Slurm is holding tasks back: {obstacle}"));
        }
        let Cluster { settings, progress, arrays, .. } = &*self.cluster;
        let file_wait = Duration::from_secs_f64(settings.file_wait_seconds);
        let lose =
            |task: &mut Task<'_>| Some((task.index, task.attempts, task.lose(listing, file_wait)?));
        let losses: Vec<_> = self.tasks.iter_mut().filter_map(lose).collect();
        let worst = losses.iter().min_by_key(|(_, attempts, _)| Reverse(attempts));
        let Some((task, attempts, (job, cause))) = worst else { return Ok(()) };
        let (generation, most) = (self.generation, settings.attempts);
        let story = format!(
            "generation {generation}: task {task} (job {}, attempt {attempts} of {most}) {cause}",
            job.0
        );
        if *attempts >= most {
            return Err(SlurmError::Lost { story, log: arrays.log(generation, job) });
        }
        progress.note(&match losses.len() - 1 {
            0 => format!("{story}; submitting it again"),
            others => format!("{story}; submitting it and {others} more again"),
        });
        Ok(())
    }

    /// Submits the tasks that are due, in as few arrays as the cluster takes.
    fn submit(&mut self) -> Result<(), SlurmError> {
        loop {
            let Cluster { settings, progress, queue, arrays, .. } = &*self.cluster;
            let (queued, most) = (self.queued(), settings.max_tasks as usize);
            let due = self.tasks.iter_mut().filter(|task| task.job.is_none());
            let due: Vec<_> = due.take(self.array_size).collect();
            // Slurm limits each array on its own, so a second must fit beside the first.
            let is_crowded = most > 0 && queued > 0 && queued + due.len() > most;
            if due.is_empty() || is_crowded || progress.interrupted() {
                return Ok(());
            }
            let indices: Vec<_> = due.iter().map(|task| task.index).collect();
            let arguments = arrays.arguments(self.generation, &indices);
            match queue.submit(&arguments, &|| progress.interrupted()) {
                Ok(jobs) => {
                    self.failing_since = None;
                    for (task, job) in due.into_iter().zip(jobs) {
                        (task.job, task.ended) = (Some(job), None);
                        task.attempts += 1;
                    }
                }
                Err(error) => match error.fault {
                    // An array of this size was taken before, so there will be room again.
                    Fault::FullQueue if queued > 0 => return Ok(()),
                    Fault::FullQueue | Fault::LargeArray if due.len() > 1 => {
                        self.array_size = due.len().div_ceil(2);
                    }
                    // Other jobs fill the quota. Like any wait in the queue, that has no limit.
                    Fault::FullQueue => {
                        self.failing_since = None;
                        self.cluster.note_once(&format!("{error}; waiting for room in the queue"));
                        return Ok(());
                    }
                    Fault::Passing => return self.endure(error),
                    Fault::LargeArray | Fault::Lasting => return Err(SlurmError::Refused(error)),
                },
            }
        }
    }

    fn endure(&mut self, error: CallError) -> Result<(), SlurmError> {
        let Cluster { settings, progress, .. } = &*self.cluster;
        if progress.interrupted() {
            return Ok(());
        }
        let seconds = settings.outage_seconds;
        let since = self.failing_since.get_or_insert_with(|| {
            progress.note(&format!("{error}; trying again for up to {seconds} seconds"));
            Instant::now()
        });
        if since.elapsed().as_secs_f64() < seconds {
            return Ok(());
        }
        Err(SlurmError::Outage { seconds, last: error })
    }
}
