//! Running one of Slurm's commands, which may hang while the controller is busy.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// Says whether to stop waiting.
pub(super) type GiveUp<'a> = &'a dyn Fn() -> bool;

/// The time that a command then has to end by itself. An `sbatch` that is killed may still submit.
const GRACE: Duration = Duration::from_secs(2);
/// `sbatch` retries for minutes when the controller's queue is full.
const LONGEST_CALL: Duration = Duration::from_mins(5);

/// What `sbatch` prints, in lower case, at a limit on the jobs of a user, a group or the cluster.
const FULL_QUEUE: [&str; 5] =
    ["maxsubmit", "grpsubmit", "maxjobcount", "job queue full", "temporarily unable to accept job"];
/// What it prints for an array over `MaxArraySize`.
const LARGE_ARRAY: [&str; 1] = ["invalid job array specification"];
/// What any of the commands prints when the same call may well succeed later.
const PASSING_FAULTS: [&str; 13] = [
    "unable to contact slurm controller",
    "timed out",
    "zero bytes were transmitted",
    "communication connection failure",
    "message send failure",
    "message receive failure",
    "connection refused",
    "connection reset",
    "in standby mode",
    "temporarily",
    "rate limit exceeded",
    // A restart of munge, or a clock that is being set, spoils a credential.
    "authentication",
    "munge",
];
/// With these a user's defaults would send jobs or logs where we do not look, or make `sbatch` wait.
const MISLEADING: [&str; 3] = ["SBATCH_CLUSTERS", "SBATCH_ERROR", "SBATCH_WAIT"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Passing,
    FullQueue,
    LargeArray,
    Lasting,
}

/// One of Slurm's commands failed.
#[derive(Debug, thiserror::Error)]
#[error("`{program}` failed: {message}")]
pub struct CallError {
    program: String,
    message: String,
    pub(super) fault: Fault,
}

impl CallError {
    pub(super) fn new(command: &Command, fault: Fault, message: String) -> Self {
        Self { program: command.get_program().display().to_string(), message, fault }
    }
}

/// The standard output of a command that succeeds.
pub(super) fn call(command: &mut Command, give_up: GiveUp<'_>) -> Result<String, CallError> {
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("SQUEUE_")
            || text.starts_with("SCANCEL_")
            || MISLEADING.contains(&&*text)
        {
            command.env_remove(&name);
        }
    }
    // Ctrl-C is meant for this process, which then needs `scancel` to finish.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);

    let (fault, message) = match capture(command, give_up) {
        Ok(Some((status, [output, _]))) if status.success() => return Ok(output),
        Ok(Some((status, [_, errors]))) if errors.is_empty() => {
            (Fault::Lasting, status.to_string())
        }
        Ok(Some((_, [_, errors]))) => (diagnose(&errors), errors),
        Ok(None) => (Fault::Passing, "it gave no answer".to_owned()),
        Err(error) => (Fault::Lasting, error.to_string()),
    };
    Err(CallError::new(command, fault, message))
}

/// `None` if it had to be killed. Its outputs go to files, since a full pipe would block it.
fn capture(
    command: &mut Command,
    give_up: GiveUp<'_>,
) -> io::Result<Option<(ExitStatus, [String; 2])>> {
    let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let mut child = command.spawn()?;
    let mut deadline = Instant::now() + LONGEST_CALL;
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait()? {
            return Ok(Some((status, [text_of(output)?, text_of(errors)?])));
        }
        if give_up() {
            deadline = deadline.min(Instant::now() + GRACE);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
}

fn diagnose(errors: &str) -> Fault {
    let errors = errors.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| errors.contains(phrase));
    if says(&FULL_QUEUE) {
        Fault::FullQueue
    } else if says(&LARGE_ARRAY) {
        Fault::LargeArray
    } else if says(&PASSING_FAULTS) {
        Fault::Passing
    } else {
        Fault::Lasting
    }
}
