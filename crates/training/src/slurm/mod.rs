//! A generation's shards as a job array. Slurm does the scheduling, and the run only watches.

mod array;
mod call;
mod cluster;
mod error;
mod queue;
mod watch;

pub(crate) use cluster::{Cluster, check_installed, leave};
pub use error::SlurmError;
pub(crate) use watch::run_tasks;
