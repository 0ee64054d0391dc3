//! How a run's tasks are submitted to Slurm.

use super::table::{Invalid, Rule, Table, table};

const DAY: f64 = 86_400.0;

/// With these a run could not find its tasks, their logs or its way back from `sbatch`.
const RESERVED: [(&str, char); 6] = [
    ("--job-name", 'J'),
    ("--array", 'a'),
    ("--output", 'o'),
    ("--error", 'e'),
    ("--clusters", 'M'),
    ("--wait", 'W'),
];

table! {
    /// `[slurm]`
    pub struct Slurm {
        /// The tasks run in this partition.
        partition: String = String::new();
        /// This account is charged for them.
        account: String = String::new();
        /// Each task has this time limit, written as `sbatch --time` takes it.
        time: String = String::new();
        /// Each task has this much memory, written as `sbatch --mem` takes it.
        memory: String = String::new();
        /// Each task has this many processors, and as many threads.
        cpus: u32 = 1, 1..=1024;
        /// Each task asks for this many GPUs, and plays on one of them. At 0 it plays on the CPU.
        /// `run --device` is for the trainer alone.
        gpus: u32 = 0, 0..=64;
        /// These options of `sbatch`, such as `["--qos=long"]`, override the keys above. They may not
        /// set the job's name, array, output or cluster, nor `--wait`.
        sbatch: Vec<String> = Vec::new();
        /// Each task first runs these lines of Bash, such as `["module load cuda"]`.
        setup: Vec<String> = Vec::new();
        /// This is the path of `pathozero` on the nodes, which must be of the same release. If it is
        /// empty, they use the file that is running.
        program: String = String::new();
        /// At most this many tasks run at once. At 0 there is no limit.
        max_tasks: u32 = 0, 0..=1_000_000;
        /// A task is submitted this many times before the run gives up. Raise it where jobs are
        /// preempted.
        attempts: u32 = 3, 1..=1000;
        /// The run asks `squeue` for lost tasks this often. It notices finished shards within a second.
        poll_seconds: f64 = 30.0, 0.01..=DAY;
        /// A file that one node wrote may take this long to show on another. NFS can take a minute.
        file_wait_seconds: f64 = 90.0, 0.0..=DAY;
        /// Slurm's commands may keep failing for this long before the run gives up.
        outage_seconds: f64 = 600.0, 0.0..=DAY;
    }
}

impl Slurm {
    pub(super) fn check_options(&self) -> Result<(), Invalid> {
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
