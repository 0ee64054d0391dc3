//! TOML recipes for `run` and `train`. A missing key has its default, and an unknown one is an error.

mod continuing;
mod file;
mod hints;
mod run;
mod slurm;
mod storage;
pub(crate) mod stored;
mod supply;
mod train;
mod training;

use std::fmt::Display;
use std::ops::RangeInclusive;

use pathozero_data::Schedule;

pub(crate) use continuing::{check_size, held_out_from};
pub use file::{Recipe, RecipeText};
pub use run::{Gate, Monitor, Replay, RunRecipe};
pub use slurm::Slurm;
pub use storage::Storage;
pub use supply::{EndgameMix, SelfPlay};
pub use train::{SourceRecipe, TrainRecipe};
pub use training::{Follow, Training, Validation};

use pathozero_files::Version;

/// Raised when a key changes its name or its meaning, and not for a new key or another default.
const VERSION: u32 = 2;

/// A value that makes no sense, with its key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) String);

fn check_table(table: &str, checked: Result<(), impl Display>) -> Result<(), Invalid> {
    checked.map_err(|cause| Invalid(format!("in [{table}], {cause}")))
}

fn check_range<T: PartialOrd + Display>(
    key: &str,
    value: &T,
    range: RangeInclusive<T>,
) -> Result<(), Invalid> {
    if range.contains(value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Invalid(format!("`{key}` must be from {least} to {most}, and is {value}")))
}

fn check_schedule(key: &str, schedule: &Schedule, most: f64) -> Result<(), Invalid> {
    schedule.validate().map_err(|cause| Invalid(format!("`{key}`: {cause}")))?;
    match schedule {
        Schedule::Constant(value) => check_range(key, value, 0.0..=most),
        Schedule::Points(points) => {
            points.iter().try_for_each(|[_, value]| check_range(key, value, 0.0..=most))
        }
    }
}

fn check_version(version: u32) -> Result<(), Invalid> {
    if version > VERSION {
        return Err(Invalid(Version(VERSION.into()).newer(version.into()).to_string()));
    }
    check_range("version", &version, 1..=VERSION)
}

/// TOML's integers are signed.
fn check_seed(seed: u64) -> Result<(), Invalid> {
    check_range("seed", &seed, 0..=i64::MAX as u64)
}
