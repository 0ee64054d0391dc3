//! `selfplay`: a series of games of Pathogen as shards, and as records.

use std::path::{Path, PathBuf};

use pathozero_data::{Sample, read_shard, write_shard};
use pathozero_files::{AtPath, FileError};
use pathozero_inference::{PlayerFactory, PlayerSpec};
use pathozero_rules::{Position, sgf};
use serde::{Deserialize, Serialize};

use super::{GAMES_PER_SHARD, SelfPlayError, Series, Totals};
use crate::Progress;
use crate::records::RecordFolder;
use crate::saved::JobFolder;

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
    /// The folder of shards.
    pub out: &'a Path,
    /// The folder of records, if they are wanted.
    pub sgf: Option<&'a Path>,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    player: String,
    weights: Option<String>,
    seed: u64,
    lambda: f64,
    /// Records cannot be added later, since shards do not keep whole games.
    sgf: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    totals: Totals,
    /// Those of the samples that are in the newest shard, if it is not full.
    in_open_shard: usize,
}

impl SelfPlayJob<'_> {
    /// Plays the games that are missing, unless `progress` is interrupted, and counts them all.
    pub fn run(&self, progress: &dyn Progress) -> Result<Totals, SelfPlayError> {
        let settings = Settings {
            player: self.spec.to_string(),
            weights: self.factory.fingerprint().map(|fingerprint| format!("{fingerprint:016x}")),
            seed: self.seed,
            lambda: self.lambda,
            sgf: self.sgf.is_some(),
        };
        let (folder, state) = JobFolder::claim::<State>(self.out, "selfplay", settings)?;
        let records = self.sgf.map(RecordFolder::open).transpose()?;
        let mut state = state.unwrap_or_default();
        let series = Series {
            player: &|| self.factory.explorer(),
            seed: self.seed,
            lambda: self.lambda as f32,
        };

        progress.begin("self-play", self.games);
        progress.advance(state.totals.games);
        while state.totals.games < self.games && !progress.interrupted() {
            let shard = state.totals.games / GAMES_PER_SHARD;
            let (path, end) = (self.shard_path(shard), (shard + 1) * GAMES_PER_SHARD);
            let mut samples = reopen(&path, state.in_open_shard)?;
            series.play(state.totals.games..end.min(self.games), progress, |game, of_game| {
                state.totals.add(&of_game);
                samples.extend(of_game);
                let Some(records) = &records else { return Ok(()) };
                records.write(state.totals.games, &sgf::write(game).at(&path)?)
            })?;
            if !samples.is_empty() {
                write_shard(&path, &samples)?;
            }
            state.in_open_shard = if state.totals.games == end { 0 } else { samples.len() };
            folder.commit(&state)?;
        }
        Ok(state.totals)
    }

    fn shard_path(&self, number: u64) -> PathBuf {
        self.out.join(format!("{number:06}.shard"))
    }
}

/// The committed samples of a shard, which a kill may have left ahead of the state.
fn reopen(shard: &Path, committed: usize) -> Result<Vec<Sample<Position>>, FileError> {
    let mut samples = if committed == 0 { Vec::new() } else { read_shard(shard)? };
    if samples.len() < committed {
        return Err(FileError::new(shard, "holds fewer samples than were written to it"));
    }
    samples.truncate(committed);
    Ok(samples)
}
