use pathozero_data::MixError;
use pathozero_files::FileError;
use pathozero_inference::DeviceError;
use pathozero_jobs::Progress;
use pathozero_model::BatchError;
use pathozero_selfplay::SelfPlayError;
use pathozero_selfplay::endgames::EndgameError;

use crate::recipe::Invalid;
use crate::slurm::SlurmError;

/// Why `run` or `train` failed. Whatever it had saved before is intact.
#[derive(Debug, thiserror::Error)]
pub enum TrainingError {
    /// A file is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// The recipe is.
    #[error(transparent)]
    Recipe(#[from] Invalid),
    /// The sources give no batch.
    #[error(transparent)]
    Data(#[from] MixError),
    /// A step failed.
    #[error(transparent)]
    Step(#[from] BatchError),
    /// The GPU did.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// Self-play did.
    #[error(transparent)]
    SelfPlay(#[from] SelfPlayError),
    /// The mining of endgames did.
    #[error(transparent)]
    Endgames(#[from] EndgameError),
    /// A cluster did.
    #[error(transparent)]
    Slurm(#[from] SlurmError),
    /// There is nothing to find a minimum on.
    #[error(
        "no held-out sample measures the followed loss, `{0}`: give more games, raise `validation.share`, or add a validation source"
    )]
    NothingToValidate(String),
    /// It was told to stop. Only a job that was still reading its sources fails with this.
    #[error("interrupted")]
    Interrupted,
}

pub(crate) fn stop_if_asked(progress: &dyn Progress) -> Result<(), TrainingError> {
    if progress.interrupted() { Err(TrainingError::Interrupted) } else { Ok(()) }
}
