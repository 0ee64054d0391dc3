//! One run's part of Slurm's queue.
//!
//! Its jobs are known by a name that follows from the run's folder. So they can be found after a
//! kill, or when `sbatch` submitted one and gave no answer, and a copy of the folder has its own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use pathozero_rules::derive_seed;

use super::call::{CallError, Fault, GiveUp, call};

/// The commands that are used. None of them needs an accounting database.
pub(super) const PROGRAMS: [&str; 3] = ["sbatch", "squeue", "scancel"];

const LONGEST_CLEARING: Duration = Duration::from_secs(20);

/// Slurm's name for one task of an array, such as `1234_5`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct JobId(pub String);

/// What `squeue` says of a job.
#[derive(Debug)]
pub(super) struct Status {
    pub state: String,
    reason: String,
}

impl Status {
    pub fn has_failed(&self) -> bool {
        const FAILURES: [&str; 8] = [
            "BOOT_FAIL",
            "CANCELLED",
            "DEADLINE",
            "FAILED",
            "NODE_FAIL",
            "OUT_OF_MEMORY",
            "PREEMPTED",
            "TIMEOUT",
        ];
        FAILURES.contains(&self.state.as_str())
    }

    pub fn has_ended(&self) -> bool {
        self.state == "COMPLETED" || self.has_failed()
    }

    /// Why it is pending, unless it is only waiting for its turn.
    pub fn obstacle(&self) -> Option<&str> {
        const ORDINARY: [&str; 4] = ["None", "Priority", "Resources", "JobArrayTaskLimit"];
        let reason = self.reason.as_str();
        (self.state == "PENDING" && !ORDINARY.contains(&reason)).then_some(reason)
    }
}

/// The jobs that the controller remembers. It forgets one some minutes after its end.
pub(super) type Listing = HashMap<JobId, Status>;

pub(super) struct Queue {
    pub job_name: String,
}

impl Queue {
    /// `run` is a canonical path.
    pub fn of(run: &Path) -> Self {
        let bytes: Vec<_> =
            run.as_os_str().as_encoded_bytes().iter().map(|&byte| u64::from(byte)).collect();
        Self { job_name: format!("pathozero-{:016x}", derive_seed(&bytes)) }
    }

    /// Submits an array, and gives the ids of its tasks in order.
    pub fn submit(
        &self,
        arguments: &[OsString],
        give_up: GiveUp<'_>,
    ) -> Result<impl Iterator<Item = JobId> + use<>, CallError> {
        let mut sbatch = Command::new("sbatch");
        sbatch.args(["--parsable", &format!("--job-name={}", self.job_name)]).args(arguments);
        let output = call(&mut sbatch, give_up)?;
        // A site's wrapper may print more lines, and a cluster's name may follow the number.
        let number = |line: &str| line.split(';').next()?.trim().parse::<u64>().ok();
        let array = output.lines().rev().find_map(number).ok_or_else(|| {
            CallError::new(&sbatch, Fault::Lasting, format!("it printed no job id: {output}"))
        })?;
        Ok((0_u32..).map(move |place| JobId(format!("{array}_{place}"))))
    }

    pub fn list(&self, give_up: GiveUp<'_>) -> Result<Listing, CallError> {
        let mut squeue = Command::new("squeue");
        squeue.args([
            "--me",
            "--all",
            "--states=all",
            "--array",
            "--noheader",
            "--format=%i|%T|%r",
        ]);
        let output = call(squeue.arg(self.filter()), give_up)?;
        let job = |line: &str| {
            let mut fields = line.trim().splitn(3, '|').map(str::to_owned);
            Some((JobId(fields.next()?), Status { state: fields.next()?, reason: fields.next()? }))
        };
        Ok(output.lines().filter_map(job).collect())
    }

    /// Cancels all of the run's jobs, waits a little for them to go, and says how many there were.
    pub fn clear(&self) -> Result<usize, CallError> {
        let started = Instant::now();
        let give_up = || started.elapsed() >= LONGEST_CLEARING;
        let (mut most, mut pause) = (0, Duration::from_millis(250));
        loop {
            let unfinished = |jobs: Listing| jobs.values().filter(|job| !job.has_ended()).count();
            match self.list(&give_up).map(unfinished) {
                Ok(0) => return Ok(most),
                count => most = most.max(count.unwrap_or_default()),
            }
            let cancelled = call(Command::new("scancel").arg(self.filter()), &give_up);
            let is_futile = cancelled.as_ref().is_err_and(|error| error.fault == Fault::Lasting);
            if is_futile || started.elapsed() + pause >= LONGEST_CLEARING {
                return cancelled.map(|_| most);
            }
            std::thread::sleep(pause);
            pause *= 2;
        }
    }

    fn filter(&self) -> String {
        format!("--name={}", self.job_name)
    }
}
