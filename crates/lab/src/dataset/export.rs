//! A data set as `.npz` files.

use std::num::NonZeroUsize;
use std::path::Path;

use pathozero_data::{Sample, write_npz};
use pathozero_rules::Game;
use serde::Serialize;

use super::output::Output;
use super::{Dataset, DatasetError};
use crate::Progress;

/// What was exported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Exported {
    /// The `.npz` files.
    pub parts: u64,
    /// The samples in all of them.
    pub samples: u64,
}

/// Writes the samples, in order, as numbered files of `part_samples` each and a shorter last one.
pub fn export<G: Game>(
    data: &Dataset,
    part_samples: NonZeroUsize,
    out: &Path,
    progress: &dyn Progress,
) -> Result<Exported, DatasetError> {
    let output = Output::claim(out)?;
    let mut exported = Exported::default();
    let mut write_part = |part: &[Sample<G>]| {
        let path = output.draft().join(format!("{:06}.npz", exported.parts));
        exported.parts += 1;
        exported.samples += part.len() as u64;
        write_npz(&path, part)
    };
    let mut pending = Vec::new();
    data.for_each_shard("Exporting", progress, |_, samples| {
        pending.extend(samples);
        pending.chunks_exact(part_samples.get()).try_for_each(&mut write_part)?;
        pending.drain(..pending.len() - pending.len() % part_samples);
        Ok(())
    })?;
    if !pending.is_empty() {
        write_part(&pending)?;
    }
    output.publish()?;
    Ok(exported)
}
