//! Which weights a training began with.

use std::path::Path;

use pathozero_files::FileError;
use pathozero_weights::Weights;
use serde::{Deserialize, Serialize};

/// The fingerprint of the weights that were given, unless they were random.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin(Option<u64>);

impl Origin {
    pub fn of(init: Option<&Weights>) -> Self {
        Self(init.map(Weights::fingerprint))
    }

    /// Whether weights were given.
    pub const fn is_given(self) -> bool {
        self.0.is_some()
    }

    /// Resuming needs no weights, but must not seem to start from other ones.
    pub fn check(self, init: Option<&Weights>, folder: &Path) -> Result<(), FileError> {
        if init.is_none() || self == Self::of(init) {
            return Ok(());
        }
        let cause =
            "was begun from other weights; leave out `--init` to resume it, or choose a new folder";
        Err(FileError::new(folder, cause))
    }
}
