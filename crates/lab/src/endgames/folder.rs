//! A folder of endgames: numbered shards, and a state file that says how much of them counts.
//!
//! The state is written last, so whatever a kill leaves beyond it is dropped and made again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pathozero_data::{Sample, read_shard, write_shard};
use pathozero_files::{AtPath, FileError, OwnedFolder, write_atomically};
use pathozero_rules::{Game, Position};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::collection::{Collection, ROUND};
use super::kind::Kind;
use super::records::Records;
use super::seam::Seam;

const STATE_FILE: &str = "endgames.json";
const VERSION: u64 = 1;
/// The most work that a kill can undo.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, Default, Serialize, Deserialize)]
struct State {
    version: u64,
    /// All that decides the endgames, apart from the count.
    settings: Value,
    /// The count for which recorded games were last scanned.
    scanned_for: Option<usize>,
    endgames: usize,
    next_game: u64,
}

#[derive(Debug)]
pub(super) struct Folder {
    claim: OwnedFolder,
    records: Option<Records>,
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
        let claim = OwnedFolder::claim(path, "endgames")?;
        let state_file = path.join(STATE_FILE);
        let earlier = state_file.exists().then(|| State::read(&state_file)).transpose()?;
        match &earlier {
            Some(earlier) => earlier.check(&settings).at(path)?,
            None if shard_path(path, 0).exists() => {
                return Err(FileError::new(
                    state_file,
                    "is missing, so this folder cannot be resumed",
                ));
            }
            None => {}
        }
        let records = records.map(|records| match &earlier {
            Some(earlier) => Records::resume(records, earlier.endgames),
            None => Records::create(records),
        });
        let records = records.transpose()?;
        let state = earlier.unwrap_or(State { version: VERSION, settings, ..State::default() });
        let mut folder = Self { claim, records, state, tail: Vec::new(), saved: Instant::now() };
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
            for (number, endgame) in (self.state.endgames..).zip(&seam.endgames) {
                records.write(number, endgame.kind, &seam.game.truncated(endgame.moves))?;
            }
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
            write_shard(&shard_path(self.claim.path(), number), samples)?;
        }
        self.tail.drain(..self.tail.len() / ROUND * ROUND);
        let state_file = self.claim.path().join(STATE_FILE);
        write_atomically(&state_file, serde_json::to_string(&self.state).at(&state_file)? + "\n")?;
        self.saved = Instant::now();
        Ok(())
    }

    fn recall(&mut self) -> Result<Collection, FileError> {
        let (made, shards) = (self.state.endgames, self.state.endgames.div_ceil(ROUND));
        let mut collection = Collection::default();
        collection.next_game = self.state.next_game;
        for number in 0..shards {
            let (path, due) =
                (shard_path(self.claim.path(), number), ROUND.min(made - number * ROUND));
            let mut samples = read_shard::<Position>(&path)?;
            samples.truncate(due);
            for Sample { position, proved, .. } in &samples {
                if let Some(kind) = proved.and_then(|proved| Kind::of(proved, position.mover())) {
                    collection.add(kind, position.canonical_key());
                }
            }
            if collection.census.total() != number * ROUND + due {
                return Err(FileError::new(
                    path,
                    format!("is not the shard that {STATE_FILE} counts"),
                ));
            }
            if due < ROUND {
                self.tail = samples;
            }
        }
        let surplus = (shards..).map(|number| shard_path(self.claim.path(), number));
        for path in surplus.take_while(|path| path.exists()) {
            fs::remove_file(&path).at(&path)?;
        }
        Ok(collection)
    }
}

impl State {
    fn read(path: &Path) -> Result<Self, FileError> {
        let json: Value = serde_json::from_slice(&fs::read(path).at(path)?).at(path)?;
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
            let cause = format!("has format version {version}, which is newer than this program's");
            return Err(FileError::new(path, cause));
        }
        serde_json::from_value(json).at(path)
    }

    /// Names each setting that has changed.
    fn check(&self, settings: &Value) -> Result<(), String> {
        let changes: Vec<String> = (settings.as_object().into_iter().flatten())
            .filter(|&(key, now)| self.settings[key] != *now)
            .map(|(key, now)| format!("{key} was {} and is now {now}", self.settings[key]))
            .collect();
        if changes.is_empty() {
            return Ok(());
        }
        Err(format!("was made with other settings: {}; choose a new folder", changes.join("; ")))
    }
}

fn shard_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{number:06}.shard"))
}
