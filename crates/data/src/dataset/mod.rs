//! Jobs on whole data sets. Each streams its shards, so a data set may exceed memory.

mod distinct;
mod groups;
mod import;
mod output;
mod split;
mod statistics;
mod verify;

use std::path::{Path, PathBuf};

use crate::{Sample, read_shard, shards_in};
use pathozero_files::FileError;
use pathozero_rules::Game;

pub use groups::{Grouping, Proof, Stage};
pub use import::{Import, Imported};
pub use output::Output;
use pathozero_jobs::Progress;
pub use split::{Amount, Divided, split};
pub use statistics::{ProofCount, Statistics, statistics};
pub use verify::{Verified, verify};

/// Why a job on a data set gave no result. It has then written nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DatasetError {
    /// A file or folder is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// It was asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// The shards at or under some paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dataset {
    shards: Vec<PathBuf>,
}

impl Dataset {
    /// Lists the shards of each path, which must have some.
    pub fn open(paths: &[PathBuf]) -> Result<Self, FileError> {
        let lists = paths.iter().map(|path| shards_in(path)).collect::<Result<Vec<_>, _>>()?;
        Ok(Self { shards: lists.concat() })
    }

    /// Hands each shard's samples to `visit`, in order.
    pub fn for_each_shard<G: Game, E: From<DatasetError>>(
        &self,
        stage: &str,
        progress: &dyn Progress,
        mut visit: impl FnMut(&Path, Vec<Sample<G>>) -> Result<(), E>,
    ) -> Result<(), E> {
        for_each_file(&self.shards, stage, progress, |shard| {
            visit(shard, read_shard(shard).map_err(DatasetError::File)?)
        })
    }
}

fn for_each_file<E: From<DatasetError>>(
    files: &[PathBuf],
    stage: &str,
    progress: &dyn Progress,
    mut visit: impl FnMut(&Path) -> Result<(), E>,
) -> Result<(), E> {
    progress.begin(stage, files.len() as u64);
    for file in files {
        stop_if_asked(progress)?;
        visit(file)?;
        progress.advance(1);
    }
    Ok(stop_if_asked(progress)?)
}

/// Fails once `progress` is interrupted.
pub fn stop_if_asked(progress: &dyn Progress) -> Result<(), DatasetError> {
    if progress.interrupted() { Err(DatasetError::Interrupted) } else { Ok(()) }
}
