//! What an interrupted generation had done besides its whole shards.
//!
//! It only saves time: without it, the generation comes out the same.

use std::ops::Range;
use std::path::Path;

use pathozero_data::{read_shard, write_shard};
use pathozero_files::{FileError, Version, remove};
use pathozero_jobs::Progress;
use pathozero_report::metrics::ValidationPoint;
use pathozero_rules::Game;
use serde::{Deserialize, Serialize};

use super::replay::PartialShard;
use crate::checkpoint::{Checkpoints, SavedState, TrainState};

const VERSION: Version = Version(2);
/// Hidden, so that its games are no part of any data set.
const FOLDER: &str = ".unfinished";
const INDEX: &str = "index.json";
const GAMES: &str = "games.shard";

#[derive(Default)]
pub(super) struct Snapshot {
    pub training: Option<TrainState>,
    pub log: Log,
}

/// What the generation's metrics will say.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Log {
    pub points: Vec<ValidationPoint>,
    pub selfplay_seconds: f64,
    pub train_seconds: f64,
}

/// Written last, so that the files that it speaks of are there.
#[derive(Serialize, Deserialize)]
struct Index {
    generation: u32,
    games: Option<Range<u64>>,
    /// Whose games those are, if not this generation's. Self-play may be ahead.
    games_of: Option<u32>,
    #[serde(rename = "session")]
    training: Option<SavedState>,
    log: Log,
}

impl Snapshot {
    /// What was saved of a generation, which may be nothing, and the games that were saved with it.
    pub fn load<G: Game>(
        run: &Path,
        generation: u32,
        progress: &dyn Progress,
    ) -> (Self, Option<PartialShard<G>>) {
        let folder = &run.join(FOLDER);
        let load = || -> Result<_, FileError> {
            let index = VERSION.read::<Index>(&folder.join(INDEX))?;
            let Some(index) = index.filter(|index| index.generation == generation) else {
                return Ok(Default::default());
            };
            let generation = index.games_of.unwrap_or(generation);
            let games = index.games.map(|indices| {
                read_shard(&folder.join(GAMES)).map(|samples| PartialShard {
                    generation,
                    indices,
                    samples,
                })
            });
            let training = index.training.map(|it| Checkpoints::within(folder).load_state::<G>(it));
            Ok((Self { training: training.transpose()?, log: index.log }, games.transpose()?))
        };
        let complain = |bad: &FileError| progress.note(&format!("{bad}; doing that work again"));
        load().inspect_err(complain).unwrap_or_default()
    }

    pub fn save<G: Game>(
        self,
        run: &Path,
        generation: u32,
        games: Option<PartialShard<G>>,
    ) -> Result<(), FileError> {
        Self::discard(run)?;
        let folder = &run.join(FOLDER);
        if let Some(games) = &games {
            write_shard(&folder.join(GAMES), &games.samples)?;
        }
        let (games_of, games) = games.map(|games| (games.generation, games.indices)).unzip();
        let training = self.training.map(|state| Checkpoints::within(folder).save_state(&state));
        let (training, log) = (training.transpose()?, self.log);
        VERSION.write(&folder.join(INDEX), &Index { generation, games, games_of, training, log })
    }

    pub fn discard(run: &Path) -> Result<(), FileError> {
        remove(&run.join(FOLDER))
    }
}
