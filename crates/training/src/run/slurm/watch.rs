//! Seeing one generation's tasks through.
//!
//! Progress is read from the file system. The controller is asked only which tasks are lost.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pathozero_files::check_in_place;

use super::call::{CallError, Fault};
use super::queue::{Listing, Status};
use super::roster::{Loss, Roster};
use super::{Cluster, SlurmError};
use crate::run::clock::pause;
use crate::run::replay::Lot;

/// The longest time between looks at the folders of shards.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// An array's tasks are listed on the command line of `sbatch`.
const LARGEST_ARRAY: usize = 10_000;

pub(super) struct Watch<'a, 'c> {
    cluster: &'a mut Cluster<'c>,
    generation: u32,
    lots: &'a [Lot],
    roster: Roster,
    /// It halves until the cluster takes it.
    array_size: usize,
    failing_since: Option<Instant>,
}

impl<'a, 'c> Watch<'a, 'c> {
    pub fn new(cluster: &'a mut Cluster<'c>, generation: u32, lots: &'a [Lot]) -> Self {
        let roster = Roster::new(lots.len());
        Self { cluster, generation, lots, roster, array_size: LARGEST_ARRAY, failing_since: None }
    }

    pub fn run(mut self, mut accept: impl FnMut(&Lot) -> bool) -> Result<(), SlurmError> {
        let progress = self.cluster.progress;
        let poll = Duration::from_secs_f64(self.cluster.settings.poll_seconds);
        let mut next_poll = Instant::now();
        while !progress.interrupted() {
            check_in_place(&self.cluster.arrays.folder())?;
            let polls = Instant::now() >= next_poll;
            // The queue comes before the shards, so a task that ends between the two is not lost.
            let listing = if polls { self.list()? } else { None };
            self.collect(&mut accept);
            if self.roster.unfinished().next().is_none() {
                break;
            }
            if let Some(listing) = &listing {
                self.review(listing)?;
                self.submit()?;
            }
            if polls {
                next_poll = Instant::now() + poll;
            }
            pause(poll.min(LOOK_INTERVAL), progress);
        }
        Ok(())
    }

    fn list(&mut self) -> Result<Option<Listing>, SlurmError> {
        if self.roster.submitted().next().is_none() {
            return Ok(Some(Listing::new()));
        }
        let Cluster { queue, progress, .. } = &*self.cluster;
        match queue.list(&|| progress.interrupted()) {
            Ok(listing) => {
                self.failing_since = None;
                Ok(Some(listing))
            }
            // Whatever is wrong, the tasks may still be at work.
            Err(error) => self.endure(error).map(|()| None),
        }
    }

    /// Lists the folders, which costs less than asking for each file, and makes NFS look afresh.
    fn collect(&mut self, accept: &mut impl FnMut(&Lot) -> bool) {
        let mut tasks: Vec<_> = self.roster.unfinished().collect();
        let folders: HashSet<&Path> =
            tasks.iter().filter_map(|&task| self.lots[task].path.parent()).collect();
        let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
        let present: HashSet<PathBuf> = entries.map(|entry| entry.path()).collect();
        tasks.retain(|&task| present.contains(&self.lots[task].path) && accept(&self.lots[task]));
        let Cluster { progress, arrays, good_logs, .. } = &mut *self.cluster;
        for task in tasks {
            progress.advance(1);
            good_logs.extend(self.roster.finish(task).map(|job| arrays.log(self.generation, &job)));
        }
    }

    fn review(&mut self, listing: &Listing) -> Result<(), SlurmError> {
        let Cluster { settings, progress, arrays, obstacles, .. } = &mut *self.cluster;
        for obstacle in listing.values().filter_map(Status::obstacle) {
            if obstacles.insert(obstacle.to_owned()) {
                progress.note(&format!("Slurm is holding tasks back: {obstacle}"));
            }
        }
        let losses =
            self.roster.review(listing, Duration::from_secs_f64(settings.file_wait_seconds));
        let Some(worst) = losses.iter().min_by_key(|loss| Reverse(loss.attempts)) else {
            return Ok(());
        };
        let Loss { task, job, cause, attempts } = worst;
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
            let tasks: Vec<_> = self.roster.due().take(self.array_size).collect();
            let (queued, most) = (self.roster.submitted().count(), settings.max_tasks as usize);
            // Slurm limits each array on its own, so a second must fit beside the first.
            let is_crowded = most > 0 && queued > 0 && queued + tasks.len() > most;
            if tasks.is_empty() || is_crowded || progress.interrupted() {
                return Ok(());
            }
            let arguments = arrays.arguments(self.generation, &tasks);
            match queue.submit(&arguments, &|| progress.interrupted()) {
                Ok(jobs) => {
                    self.failing_since = None;
                    tasks
                        .into_iter()
                        .zip(jobs)
                        .for_each(|(task, job)| self.roster.submit(task, job));
                }
                Err(error) => match error.fault {
                    // An array of this size was taken before, so there will be room again.
                    Fault::FullQueue if queued > 0 => return Ok(()),
                    Fault::FullQueue | Fault::LargeArray if tasks.len() > 1 => {
                        self.array_size = tasks.len().div_ceil(2);
                    }
                    Fault::FullQueue => {
                        self.await_room(&error);
                        return Ok(());
                    }
                    Fault::Passing => return self.endure(error),
                    Fault::LargeArray | Fault::Lasting => return Err(SlurmError::Refused(error)),
                },
            }
        }
    }

    /// Other jobs fill the quota. That is no outage, and like any wait in the queue it has no limit.
    fn await_room(&mut self, error: &CallError) {
        self.failing_since = None;
        let Cluster { progress, obstacles, .. } = &mut *self.cluster;
        if obstacles.insert(error.to_string()) {
            progress.note(&format!("{error}; waiting for room in the queue"));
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
