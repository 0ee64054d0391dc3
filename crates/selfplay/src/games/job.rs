//! `selfplay`: a series of games of Pathogen as shards, and as records.

use std::path::Path;
use std::time::Instant;

use pathozero_data::{Sample, numbered_shard, read_shard, write_shard};
use pathozero_files::{FileError, JobFolder, JobKind, SAVE_INTERVAL};
use pathozero_inference::{Backend, PlayerFactory, PlayerSpec};
use pathozero_jobs::Progress;
use pathozero_rules::{History, Position};
use serde::{Deserialize, Serialize};

use super::series::{SelfPlayError, Series};
use super::totals::Totals;
use crate::records::{CountedRecords, Ledger};

/// The games in a shard: few enough that little is lost to a crash, and enough to compress well.
pub const GAMES_PER_SHARD: u64 = 500;

const JOB: JobKind = JobKind::new("selfplay", 2);

/// Running it again resumes it, and more games extend it.
#[derive(Clone, Copy)]
pub struct SelfPlayJob<'a> {
    /// The player's name.
    pub spec: &'a PlayerSpec,
    /// What that name loaded.
    pub factory: &'a PlayerFactory,
    /// How many games the folder is to hold.
    pub games: u64,
    /// Decides the set-ups, and seeds the player.
    pub seed: u64,
    /// See [`samples_of_game`](pathozero_data::samples_of_game).
    pub lambda: f64,
    /// See [`Series::setup_share`].
    pub setup_share: f64,
    /// The folder of shards.
    pub out: &'a Path,
    /// The folder of records, if they are wanted.
    pub sgf: Option<&'a Path>,
    /// Where a player that [is batched](PlayerFactory::is_batched) runs. Any other is on the CPU.
    pub backend: &'a dyn Backend,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    player: String,
    weights: Option<String>,
    seed: u64,
    lambda: f64,
    setup_share: f64,
    /// Records cannot be added later, since shards do not keep whole games.
    sgf: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    totals: Totals,
    /// Those of the samples that are in the newest shard, if it is not full.
    in_open_shard: usize,
    /// Whether the player is its [explorer](PlayerFactory::explorer). Version 1 does not say.
    by_gumbel: Option<bool>,
    #[serde(default)]
    records: Ledger,
}

impl SelfPlayJob<'_> {
    /// Plays the games that are missing, unless `progress` is interrupted, and counts them all.
    pub fn run(&self, progress: &dyn Progress) -> Result<Totals, SelfPlayError> {
        let settings = Settings {
            player: self.spec.to_string(),
            weights: self.factory.fingerprint().map(|fingerprint| format!("{fingerprint:016x}")),
            seed: self.seed,
            lambda: self.lambda,
            setup_share: self.setup_share,
            sgf: self.sgf.map(|folder| CountedRecords::place(folder, self.out)).transpose()?,
        };
        let (job, state) = JobFolder::claim::<State>(self.out, JOB, settings)?;
        let made = state.as_ref().map(|state| state.totals.games as usize);
        let mut state = state.unwrap_or(State { by_gumbel: Some(true), ..State::default() });
        // In version 1, `threads` or `setup` meant PUCT, and one folder must not mix the two.
        let was_gumbel =
            matches!(self.spec, PlayerSpec::Net { search, .. } if *search == search.budget.into());
        let by_gumbel = *state.by_gumbel.get_or_insert(was_gumbel);
        let records = self.sgf.map(|folder| CountedRecords::open(folder, made, &state.records));
        let mut store = Store::open(job, records.transpose()?, state, progress)?;
        let first = store.state.totals.games;
        let player = || if by_gumbel { self.factory.explorer() } else { self.factory.player() };
        let driver = PlayerFactory::driver(&[self.factory], self.backend);
        let series =
            Series { seed: self.seed, lambda: self.lambda as f32, setup_share: self.setup_share };

        progress.begin("self-play", self.games);
        progress.advance(first);
        let finished =
            series.play(&player, driver, first..self.games, progress, |game, samples| {
                store.add(game, samples)
            });
        store.save()?;
        finished.map(|()| store.state.totals)
    }
}

/// The folder of shards. All but the newest hold the same number of games.
struct Store {
    job: JobFolder<Settings>,
    records: Option<CountedRecords>,
    state: State,
    open_shard: Vec<Sample<Position>>,
    saved: Instant,
}

impl Store {
    fn open(
        job: JobFolder<Settings>,
        records: Option<CountedRecords>,
        state: State,
        progress: &dyn Progress,
    ) -> Result<Self, FileError> {
        let full_shards = state.totals.games / GAMES_PER_SHARD;
        // The totals count their games, and must not vouch for one that is lost or damaged.
        for number in (0..full_shards).take_while(|_| !progress.interrupted()) {
            read_shard::<Position>(&numbered_shard(job.path(), number))?;
        }
        let (path, committed) = (numbered_shard(job.path(), full_shards), state.in_open_shard);
        let mut open_shard = if committed == 0 { Vec::new() } else { read_shard(&path)? };
        if open_shard.len() < committed {
            return Err(FileError::new(path, "holds fewer samples than were written to it"));
        }
        // A kill may have left the shard ahead of the state.
        open_shard.truncate(committed);
        let mut store = Self { job, records, state, open_shard, saved: Instant::now() };
        store.commit()?;
        Ok(store)
    }

    fn add(
        &mut self,
        game: &History<Position>,
        samples: Vec<Sample<Position>>,
    ) -> Result<(), FileError> {
        if let Some(records) = &self.records {
            let number = self.state.totals.games as usize;
            records.add(&mut self.state.records, number, [("game", game.clone())])?;
        }
        self.state.totals.add(&samples);
        self.open_shard.extend(samples);
        if self.is_shard_full() || self.saved.elapsed() >= SAVE_INTERVAL {
            self.save()
        } else {
            Ok(())
        }
    }

    fn save(&mut self) -> Result<(), FileError> {
        if !self.open_shard.is_empty() {
            let last_game = self.state.totals.games - 1;
            write_shard(
                &numbered_shard(self.job.path(), last_game / GAMES_PER_SHARD),
                &self.open_shard,
            )?;
        }
        if self.is_shard_full() {
            self.open_shard.clear();
        }
        (self.state.in_open_shard, self.saved) = (self.open_shard.len(), Instant::now());
        self.commit()
    }

    fn commit(&mut self) -> Result<(), FileError> {
        CountedRecords::commit(self.records.as_ref(), &self.job, &mut self.state, |state| {
            &mut state.records
        })
    }

    const fn is_shard_full(&self) -> bool {
        self.state.totals.games.is_multiple_of(GAMES_PER_SHARD)
    }
}
