//! Where each of a generation's tasks stands. Only its shard makes a task done.

use std::time::{Duration, Instant};

use super::queue::{JobId, Listing};

enum Standing {
    /// It is to be submitted.
    Due,
    Submitted {
        job: JobId,
        /// When the job was first seen to be over, without having failed.
        ended: Option<Instant>,
    },
    Done,
}

/// A job that ended and left no shard.
#[derive(Debug)]
pub(super) struct Loss {
    pub task: usize,
    pub job: JobId,
    pub cause: String,
    /// How many times the task has been submitted.
    pub attempts: u32,
}

pub(super) struct Roster {
    standings: Vec<Standing>,
    attempts: Vec<u32>,
}

impl Roster {
    pub fn new(tasks: usize) -> Self {
        Self { standings: (0..tasks).map(|_| Standing::Due).collect(), attempts: vec![0; tasks] }
    }

    pub fn due(&self) -> impl Iterator<Item = usize> {
        self.those(|standing| matches!(standing, Standing::Due))
    }

    pub fn submitted(&self) -> impl Iterator<Item = usize> {
        self.those(|standing| matches!(standing, Standing::Submitted { .. }))
    }

    pub fn unfinished(&self) -> impl Iterator<Item = usize> {
        self.those(|standing| !matches!(standing, Standing::Done))
    }

    pub fn submit(&mut self, task: usize, job: JobId) {
        self.standings[task] = Standing::Submitted { job, ended: None };
        self.attempts[task] += 1;
    }

    /// Gives the job that the task had, if any.
    pub fn finish(&mut self, task: usize) -> Option<JobId> {
        match std::mem::replace(&mut self.standings[task], Standing::Done) {
            Standing::Submitted { job, .. } => Some(job),
            Standing::Due | Standing::Done => None,
        }
    }

    /// Makes the lost tasks due again. A job that did not fail has `file_wait` for its shard to show.
    pub fn review(&mut self, listing: &Listing, file_wait: Duration) -> Vec<Loss> {
        let mut losses = Vec::new();
        for (task, standing) in self.standings.iter_mut().enumerate() {
            let Standing::Submitted { job, ended } = standing else { continue };
            let cause = match listing.get(job) {
                Some(status) if status.has_failed() => format!("ended as {}", status.state),
                Some(status) if !status.has_ended() => {
                    *ended = None;
                    continue;
                }
                _ if ended.get_or_insert_with(Instant::now).elapsed() < file_wait => continue,
                Some(_) => "completed, but its shard did not show here".to_owned(),
                None => "left the queue without a shard".to_owned(),
            };
            losses.push(Loss { task, job: job.clone(), cause, attempts: self.attempts[task] });
            *standing = Standing::Due;
        }
        losses
    }

    fn those(&self, wanted: fn(&Standing) -> bool) -> impl Iterator<Item = usize> {
        (0..self.standings.len()).filter(move |&task| wanted(&self.standings[task]))
    }
}
