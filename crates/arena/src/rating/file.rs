//! `ratings.json`: a run's checkpoints and the baselines on one Elo scale.

use std::path::Path;

use pathozero_files::{FileError, Version};
use serde::{Deserialize, Serialize};

use crate::stats::EloEstimate;

const VERSION: Version = Version(1);

/// What `rate` found, and `report` plots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ratings {
    /// The player who is rated 0.
    pub anchor: String,
    /// Every player, the anchor included.
    pub ratings: Vec<Rating>,
}

/// One player's place on the scale, with a 95% interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// Its name.
    pub player: String,
    /// The generation of a checkpoint, or `None` for a baseline.
    pub generation: Option<u32>,
    /// The rating above the anchor's.
    pub elo: f64,
    /// The interval's lower end.
    pub elo_low: f64,
    /// The interval's upper end.
    pub elo_high: f64,
    /// How many games it played.
    pub games: u64,
}

impl Ratings {
    /// The name of the ratings file in a run's folder.
    pub const FILE_NAME: &str = "ratings.json";

    /// Replaces `dir/ratings.json`, adding the format's version.
    pub fn write(&self, dir: &Path) -> Result<(), FileError> {
        VERSION.write(&dir.join(Self::FILE_NAME), self)
    }

    /// Reads `dir/ratings.json`, if there is one.
    pub fn read(dir: &Path) -> Result<Option<Self>, FileError> {
        VERSION.read(&dir.join(Self::FILE_NAME))
    }
}

impl From<&Rating> for EloEstimate {
    fn from(rating: &Rating) -> Self {
        Self { elo: rating.elo, low: rating.elo_low, high: rating.elo_high }
    }
}
