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

/// What Slurm's commands print when the same call may well succeed later.
const PASSING_FAULTS: [&str; 7] = [
    "Unable to contact slurm controller",
    "Socket timed out",
    "Zero Bytes were transmitted",
    "Communication connection failure",
    "Connection refused",
    "in standby mode",
    "temporarily",
];
/// What `sbatch` prints for an array over `MaxArraySize`, or over a user's limit on queued jobs.
const TOO_MANY: [&str; 2] = ["Invalid job array specification", "MaxSubmit"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Passing,
    TooManyTasks,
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
    // A user's defaults could hide our jobs, or make a command wait.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("SQUEUE_") || text.starts_with("SCANCEL_") || text == "SBATCH_WAIT" {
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
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| errors.contains(phrase));
    if says(&TOO_MANY) {
        Fault::TooManyTasks
    } else if says(&PASSING_FAULTS) {
        Fault::Passing
    } else {
        Fault::Lasting
    }
}
