//! Numbered games, each with a sample for every move.

use std::ops::{ControlFlow, Range};

use pathozero_data::{Sample, SearchTarget, samples_of_game};
use pathozero_files::FileError;
use pathozero_inference::{Batcher, DeviceError, Driver, NewPlayer, Player, PlayerError};
use pathozero_jobs::Progress;
use pathozero_rules::{Game, History, Rng, derive_seed, seeded_rng};
use rand::RngExt;

/// The share of a value target that comes from later in the game, unless the user sets another.
pub const DEFAULT_LAMBDA: f64 = 0.6;

/// An endless, numbered series of games. Each follows from its player, the seed and its number alone.
#[derive(Clone, Copy, Debug)]
pub struct Series {
    /// Decides the starts, and seeds the player.
    pub seed: u64,
    /// See [`samples_of_game`].
    pub lambda: f32,
    /// The share of games that begin [in the set-up](Game::start_in_setup).
    pub setup_share: f64,
}

/// A whole game, and a sample for each of its moves.
pub type Played<G> = (History<G>, Vec<Sample<G>>);

/// Why self-play stopped short.
#[derive(Debug, thiserror::Error)]
pub enum SelfPlayError {
    /// A file is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// The GPU failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// The player gave no move.
    #[error("game {number}: {cause}", number = .index + 1)]
    Player {
        /// The game's place in its series, from 0.
        index: u64,
        /// What went wrong.
        cause: PlayerError,
    },
}

impl Series {
    /// Games with no set-up choices, and with the usual value targets.
    pub const fn new(seed: u64) -> Self {
        Self { seed, lambda: DEFAULT_LAMBDA as f32, setup_share: 0.0 }
    }

    /// Plays games on all threads, and hands them to `take` in order, until they are done or
    /// `progress` is interrupted.
    pub fn play<G: Game>(
        &self,
        player: NewPlayer<'_, G>,
        driver: Driver<'_>,
        indices: Range<u64>,
        progress: &dyn Progress,
        mut take: impl FnMut(&History<G>, Vec<Sample<G>>) -> Result<(), FileError> + Send,
    ) -> Result<(), SelfPlayError> {
        let flow = driver.in_order(
            indices,
            progress,
            |stop| player().stopped_by(stop.signal()),
            async |player, index, batcher| {
                self.game(player.as_mut(), index, self.start(index), batcher).await.transpose()
            },
            |played| {
                progress.advance(1);
                let taken = played.and_then(|(game, samples)| Ok(take(&game, samples)?));
                taken.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            },
        )?;
        flow.break_value().map_or(Ok(()), Err)
    }

    pub(super) fn begins_in_setup(&self, index: u64) -> bool {
        seeded_rng(&[self.seed, index, 2]).random_bool(self.setup_share)
    }

    /// What a game's start is drawn with.
    pub(super) fn rng(&self, index: u64) -> Rng {
        seeded_rng(&[self.seed, index])
    }

    pub(super) fn start<G: Game>(&self, index: u64) -> G {
        let start = if self.begins_in_setup(index) { G::start_in_setup } else { G::start };
        start(&mut self.rng(index))
    }

    /// Plays from `start` to the end, unless the game stops being wanted.
    pub(super) async fn game<G: Game>(
        &self,
        player: &mut dyn Player<G>,
        index: u64,
        start: G,
        batcher: &Batcher<'_>,
    ) -> Result<Option<Played<G>>, SelfPlayError> {
        let (mut game, mut searches) = (History::new(start), Vec::new());
        player.new_game(derive_seed(&[self.seed, index, 1]));
        while game.current().outcome().is_none() {
            let choice = match player.think(&game, batcher).await {
                // A player that was stopped may have failed, or moved in haste.
                _ if !batcher.is_wanted() => return Ok(None),
                answer => answer.map_err(|cause| SelfPlayError::Player { index, cause })?,
            };
            game.play_unchecked(choice.chosen);
            searches.push(SearchTarget { policy: choice.policy, value: choice.value });
        }
        let samples = samples_of_game(&game, &searches, self.lambda);
        Ok(Some((game, samples)))
    }
}
