//! What an interrupted generation had done besides its whole shards.
//!
//! It only saves time: without it, the generation comes out the same.

use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;

use pathozero_data::{read_shard, write_shard};
use pathozero_files::{AtPath, FileError, Version};
use pathozero_jobs::Progress;
use pathozero_report::metrics::ValidationPoint;
use pathozero_rules::Game;
use serde::{Deserialize, Serialize};

use super::supplier::Portion;
use crate::train::{Bookmark, Checkpoints, Session};

const VERSION: Version = Version(2);
/// Hidden, so that its games are no part of any data set.
const FOLDER: &str = ".unfinished";
const INDEX: &str = "index.json";
const GAMES: &str = "games.shard";

pub(super) struct Unfinished<G: Game> {
    generation: u32,
    pub games: Option<Portion<G>>,
    pub session: Option<Session>,
    pub log: Log,
}

/// What the generation's metrics will say.
#[derive(Clone, Default, Serialize, Deserialize)]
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
    session: Option<Bookmark>,
    log: Log,
}

impl<G: Game> Unfinished<G> {
    /// What was saved of this generation, which may be nothing.
    pub fn recall(run: &Path, generation: u32, progress: &dyn Progress) -> Self {
        let saved = Self::read(&run.join(FOLDER), generation).unwrap_or_else(|error| {
            progress.note(&format!("{error}; doing that work again"));
            None
        });
        saved.unwrap_or_else(|| Self::new(generation))
    }

    pub fn new(generation: u32) -> Self {
        Self { generation, games: None, session: None, log: Log::default() }
    }

    /// Saves it with the `games` that self-play had begun a shard with.
    pub fn save_with(&self, games: Option<Portion<G>>, run: &Path) -> Result<(), FileError> {
        discard(run)?;
        let folder = run.join(FOLDER);
        if let Some(games) = &games {
            write_shard(&folder.join(GAMES), &games.samples)?;
        }
        if let Some(Session { trainer, .. }) = &self.session {
            let checkpoints = Checkpoints::within(&folder);
            checkpoints.save(trainer.standing.step, &trainer.latest)?;
            checkpoints.save(trainer.standing.kept_step, &trainer.kept)?;
        }
        let index = Index {
            generation: self.generation,
            games_of: games.as_ref().map(|games| games.generation),
            games: games.map(|games| games.indices),
            session: self.session.as_ref().map(Session::bookmark),
            log: self.log.clone(),
        };
        VERSION.write(&folder.join(INDEX), &index)
    }

    fn read(folder: &Path, wanted: u32) -> Result<Option<Self>, FileError> {
        let index = VERSION.read::<Index>(&folder.join(INDEX))?;
        let Some(Index { generation, games, games_of, session, log }) =
            index.filter(|index| index.generation == wanted)
        else {
            return Ok(None);
        };
        let games = games.map(|indices| {
            Ok(Portion {
                generation: games_of.unwrap_or(generation),
                indices,
                samples: read_shard(&folder.join(GAMES))?,
            })
        });
        let session = session.map(|bookmark| Checkpoints::within(folder).resume::<G>(bookmark));
        Ok(Some(Self { generation, games: games.transpose()?, session: session.transpose()?, log }))
    }
}

pub(super) fn discard(run: &Path) -> Result<(), FileError> {
    let folder = run.join(FOLDER);
    pathozero_files::check_in_place(&folder)?;
    match fs::remove_dir_all(&folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.at(&folder),
    }
}
