//! How a run's tasks are submitted to Slurm. None of it changes what the run learns.

use serde::{Deserialize, Serialize};

use super::{Invalid, check_range};

/// With these a run could not find its tasks, their logs or its way back from `sbatch`.
const RESERVED: [(&str, char); 6] = [
    ("--job-name", 'J'),
    ("--array", 'a'),
    ("--output", 'o'),
    ("--error", 'e'),
    ("--clusters", 'M'),
    ("--wait", 'W'),
];

/// `[slurm]`. An empty text leaves the choice to the cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Slurm {
    /// Where the tasks run.
    pub partition: String,
    /// Who is charged for them.
    pub account: String,
    /// Each task's time limit, as `sbatch --time` takes it.
    pub time: String,
    /// Each task's memory, as `sbatch --mem` takes it.
    pub memory: String,
    /// Each task's processors, and so its threads.
    pub cpus: u32,
    /// Each task's GPUs. At 0 it plays on the CPU.
    pub gpus: u32,
    /// More options for `sbatch`, which override those above.
    pub sbatch: Vec<String>,
    /// Lines of Bash that a task runs first.
    pub setup: Vec<String>,
    /// `pathozero` on the nodes, if it is not the program that submits.
    pub program: String,
    /// The most tasks that run at once. At 0 there is no limit.
    pub max_tasks: u32,
    /// How many times a task may be submitted.
    pub attempts: u32,
    /// The time between questions to the controller.
    pub poll_seconds: f64,
    /// How long a file that one node wrote may take to show on another.
    pub file_wait_seconds: f64,
    /// How long the controller may be out of reach.
    pub outage_seconds: f64,
}

impl Default for Slurm {
    fn default() -> Self {
        Self {
            partition: String::new(),
            account: String::new(),
            time: String::new(),
            memory: String::new(),
            cpus: 1,
            gpus: 0,
            sbatch: Vec::new(),
            setup: Vec::new(),
            program: String::new(),
            max_tasks: 0,
            attempts: 3,
            poll_seconds: 30.0,
            // NFS may cache a folder's entries for a minute.
            file_wait_seconds: 90.0,
            outage_seconds: 600.0,
        }
    }
}

impl Slurm {
    pub(super) fn validate(&self) -> Result<(), Invalid> {
        const DAY: f64 = 86_400.0;
        check_range("slurm.cpus", &self.cpus, 1..=1024)?;
        check_range("slurm.gpus", &self.gpus, 0..=64)?;
        check_range("slurm.max_tasks", &self.max_tasks, 0..=1_000_000)?;
        check_range("slurm.attempts", &self.attempts, 1..=1000)?;
        check_range("slurm.poll_seconds", &self.poll_seconds, 0.01..=DAY)?;
        check_range("slurm.file_wait_seconds", &self.file_wait_seconds, 0.0..=DAY)?;
        check_range("slurm.outage_seconds", &self.outage_seconds, 0.0..=DAY)?;
        self.sbatch.iter().try_for_each(|option| check_option(option))
    }
}

fn check_option(option: &str) -> Result<(), Invalid> {
    let name = option.split('=').next().unwrap_or_default();
    let cause = if is_reserved(name) {
        "which the run must decide for itself"
    } else if !name.starts_with('-') || name.ends_with('-') || name.contains(' ') {
        // `sbatch` would take a bare word for the script.
        "which is not one option in the form `--name=value` or `--name`"
    } else {
        return Ok(());
    };
    Err(Invalid(format!("`slurm.sbatch` has `{option}`, {cause}")))
}

/// `sbatch` takes any start of a long option, and a short one behind others that have no value.
fn is_reserved(name: &str) -> bool {
    const FLAGS: [char; 5] = ['H', 'O', 'Q', 's', 'v'];
    let letters = name.strip_prefix('-').unwrap_or_default().trim_start_matches(FLAGS);
    let matches = |&(long, short): &(&str, char)| {
        letters.starts_with(short) || name.len() > "--".len() && long.starts_with(name)
    };
    RESERVED.iter().any(matches)
}
