//! `ratings.json`: a run's checkpoints and the baselines on one Elo scale.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use pathozero_files::{FileError, Version};
use serde::{Deserialize, Serialize};

use crate::matches::Strength;
use crate::stats::EloEstimate;

const VERSION: Version = Version(1);

/// What `rate` found, and `report` plots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ratings {
    /// The player who is rated 0.
    pub anchor: String,
    /// What the ratings were measured under, where that was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
    /// Every player, the anchor included.
    pub ratings: Vec<Rating>,
    /// Where several runs were compared, their recipes, the strongest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recipes: Vec<RecipeRating>,
    /// The standard deviation of the ratings of one recipe's seeds, if any recipe has several.
    /// Without it, the recipes' intervals leave out the luck of the seeds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed_deviation: Option<f64>,
    /// The winner's match on fresh games, if it was played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<Confirmation>,
}

/// The mean rating of the best networks of runs that differ only in their seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecipeRating {
    /// Their folders.
    pub runs: BTreeSet<String>,
    /// The mean, above the anchor.
    pub rating: EloEstimate,
    /// The mean above that of the strongest recipe, unless this is the one.
    pub against_first: Option<EloEstimate>,
}

/// The best of many is flattered by luck, so it plays its nearest rival on games that no rating has seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confirmation {
    /// The player with the highest rating.
    pub winner: String,
    /// Its lead over the rival in the ratings.
    pub rated_lead: f64,
    /// Its result in the fresh games alone.
    #[serde(flatten)]
    pub fresh: Strength,
    /// Whether the whole of that result's interval is above 0.
    pub confirmed: bool,
}

/// Ratings lie on one scale only if these are the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// The search budget of a run's networks, if any were rated.
    pub nodes: Option<u32>,
    /// Where the games started, in words. A book is known by a hash of its openings.
    pub starts: String,
    /// A hash of the anchor's settings and weights, since two runs use the same names.
    pub anchor_id: String,
}

/// As in `32 nodes, random set-ups`.
impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nodes.iter().try_for_each(|nodes| write!(f, "{nodes} nodes, "))?;
        f.write_str(&self.starts)
    }
}

/// One player's place on the scale, with a 95% interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// Its name.
    pub player: String,
    /// The folder of a checkpoint's run, where several were compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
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
    /// How many of them it lost by giving no legal move.
    #[serde(default)]
    pub forfeits: u64,
    /// How many it won because its opponent gave none.
    #[serde(default)]
    pub wins_by_forfeit: u64,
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
