//! A folder of endgames: numbered shards, and a state file that says how much of them counts.
//!
//! The state is written last, so whatever a kill leaves beyond it is dropped and made again.

use std::path::Path;
use std::time::Instant;

use pathozero_data::{Sample, numbered_shard, read_shard, write_shard};
use pathozero_files::{FileError, JobFolder, JobKind, SAVE_INTERVAL};
use pathozero_rules::{Game, Position};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::collection::{Collection, ROUND};
use super::kind::Kind;
use super::seam::Seam;
use crate::records::{CountedRecords, Ledger};

const JOB: JobKind = JobKind::new("endgames", 1);

#[derive(Debug, Default, Serialize, Deserialize)]
struct State {
    /// The count for which recorded games were last scanned.
    scanned_for: Option<usize>,
    endgames: usize,
    next_game: u64,
    #[serde(default)]
    records: Ledger,
}

pub(super) struct Folder {
    /// Its settings are all that decides the endgames, apart from the count.
    job: JobFolder<Value>,
    records: Option<CountedRecords>,
    state: State,
    /// The samples after the last full shard.
    tail: Vec<Sample<Position>>,
    saved: Instant,
}

impl Folder {
    /// Takes a new folder, or one that was made with the same settings, and recalls what it holds.
    pub fn open(
        path: &Path,
        records: Option<&Path>,
        settings: Value,
    ) -> Result<(Self, Collection), FileError> {
        let (job, earlier) = JobFolder::claim::<State>(path, JOB, settings)?;
        let made = earlier.as_ref().map(|state| state.endgames);
        let state = earlier.unwrap_or_default();
        let records = records
            .map(|records| CountedRecords::open(records, made, &state.records))
            .transpose()?;
        let mut folder = Self { job, records, state, tail: Vec::new(), saved: Instant::now() };
        let collection = folder.recall()?;
        folder.save()?;
        Ok((folder, collection))
    }

    /// Goes back to the first game if the count has changed, for what the old count passed over.
    pub fn rewind_for(&mut self, count: usize, collection: &mut Collection) {
        if self.state.scanned_for.replace(count) != Some(count) {
            (self.state.next_game, collection.next_game) = (0, 0);
        }
    }

    /// Takes the endgames of the next game.
    pub fn add(&mut self, seam: Seam<'_, Position>) -> Result<(), FileError> {
        if let Some(records) = &self.records {
            let games = (seam.endgames.iter())
                .map(|endgame| (endgame.kind.name(), endgame.history(&seam.game)));
            records.add(&mut self.state.records, self.state.endgames, games)?;
        }
        self.state.endgames += seam.endgames.len();
        self.state.next_game = seam.number + 1;
        self.tail.extend(seam.endgames.into_iter().map(|endgame| endgame.sample));
        if self.tail.len() >= ROUND || self.saved.elapsed() >= SAVE_INTERVAL {
            self.save()?;
        }
        Ok(())
    }

    pub fn save(&mut self) -> Result<(), FileError> {
        let first = (self.state.endgames - self.tail.len()) / ROUND;
        for (number, samples) in (first..).zip(self.tail.chunks(ROUND)) {
            write_shard(&numbered_shard(self.job.path(), number as u64), samples)?;
        }
        self.tail.drain(..self.tail.len() / ROUND * ROUND);
        CountedRecords::commit(self.records.as_ref(), &self.job, &mut self.state, |state| {
            &mut state.records
        })?;
        self.saved = Instant::now();
        Ok(())
    }

    fn recall(&mut self) -> Result<Collection, FileError> {
        let (made, shards) = (self.state.endgames, self.state.endgames.div_ceil(ROUND));
        let mut collection = Collection::default();
        collection.next_game = self.state.next_game;
        for number in 0..shards {
            let (path, due) =
                (numbered_shard(self.job.path(), number as u64), ROUND.min(made - number * ROUND));
            let mut samples = read_shard::<Position>(&path)?;
            samples.truncate(due);
            for Sample { position, proved, .. } in &samples {
                if let Some(kind) = proved.and_then(|proved| Kind::of(proved, position.mover())) {
                    collection.add(kind, position.canonical_key());
                }
            }
            if collection.census.total() != number * ROUND + due {
                return Err(FileError::new(path, "is not the shard that the state file counts"));
            }
            if due < ROUND {
                self.tail = samples;
            }
        }
        let surplus = (shards..).map(|number| numbered_shard(self.job.path(), number as u64));
        for path in surplus.take_while(|path| path.exists()) {
            pathozero_files::remove(&path)?;
        }
        Ok(collection)
    }
}
