use std::path::{Path, PathBuf};

use pathozero_files::FileError;

use super::call::CallError;

/// Why a generation's tasks were not all done. The shards of those that were are kept.
#[derive(Debug, thiserror::Error)]
pub enum SlurmError {
    /// One of Slurm's commands is not installed.
    #[error("`{0}` is not on the PATH; run this where Slurm takes jobs, or use `--executor local`")]
    Missing(&'static str),
    /// The run's folder is gone.
    #[error(transparent)]
    File(#[from] FileError),
    /// The cluster does not take such a job.
    #[error("{0}\ncheck the recipe's [slurm] table")]
    Refused(CallError),
    /// The controller did not come back.
    #[error("gave up on Slurm after {seconds} seconds (`slurm.outage_seconds`): {last}")]
    Outage {
        /// How long it was tried for.
        seconds: f64,
        /// The last failure.
        last: CallError,
    },
    /// A task has used up its attempts.
    #[error("{story}; {}", point_to(.log))]
    Lost {
        /// Which task, and how its last job ended.
        story: String,
        /// That job's output.
        log: PathBuf,
    },
}

fn point_to(log: &Path) -> String {
    let remark = if log.exists() {
        ""
    } else {
        ", which is missing: the job never started, or its node does not share this folder"
    };
    format!("its log is {}{remark}", log.display())
}
