//! Games of a player against itself, as training data.

mod game;
mod herd;
mod job;
mod network;
mod totals;

use std::ops::{ControlFlow, Range};

use pathozero_data::{Sample, SearchTarget, samples_of_game};
use pathozero_files::FileError;
use pathozero_inference::{Evaluator, Player, PlayerError};
use pathozero_rules::{Game, History, derive_seed, seeded_rng};
use rand::RngExt;

pub use game::Method;
pub use job::SelfPlayJob;
pub use network::{NewEvaluator, SelfPlayNetwork};
pub use totals::Totals;

use game::NetworkGame;
use herd::{HERDS, play_in_herds};
use pathozero_device::DeviceError;
use pathozero_inference::NewPlayer;
use pathozero_jobs::Progress;
use pathozero_jobs::{Wanted, in_order, share_out};

/// The share of a value target that comes from later in the game, unless the user sets another.
pub const DEFAULT_LAMBDA: f64 = 0.6;

/// The games in a shard: few enough that little is lost to a crash, and enough to compress well.
pub const GAMES_PER_SHARD: u64 = 500;

/// An endless, numbered series of games. Each follows from the seed and its number alone.
#[derive(Clone, Copy)]
pub struct Series<'a, G: Game> {
    /// Plays both seats.
    pub player: SelfPlayer<'a, G>,
    /// Decides the starts, and seeds the player.
    pub seed: u64,
    /// See [`samples_of_game`].
    pub lambda: f32,
    /// The share of games that begin [in the set-up](Game::start_in_setup).
    pub setup_share: f64,
}

/// Who plays a series.
#[derive(Clone, Copy)]
pub enum SelfPlayer<'a, G: Game> {
    /// Any player, one game at a time on each thread.
    Any(NewPlayer<'a, G>),
    /// A network, whose games can share its calls.
    Network {
        /// Makes one for each thread.
        evaluator: NewEvaluator<'a, G>,
        /// How it plays.
        method: Method,
        /// The most games whose leaves make one batch. At 1, each thread plays by itself.
        games_at_once: usize,
    },
}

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

impl<'a, G: Game> Series<'a, G> {
    /// Games with no set-up choices, and with the usual value targets.
    pub const fn new(player: SelfPlayer<'a, G>, seed: u64) -> Self {
        Self { player, seed, lambda: DEFAULT_LAMBDA as f32, setup_share: 0.0 }
    }

    /// Plays games on all threads, and hands them to `take` in order, until they are done or
    /// `progress` is interrupted.
    pub fn play(
        &self,
        indices: Range<u64>,
        progress: &dyn Progress,
        mut take: impl FnMut(&History<G>, Vec<Sample<G>>) -> Result<(), FileError> + Send,
    ) -> Result<(), SelfPlayError> {
        let take = |played: Result<Searched<G>, SelfPlayError>| {
            progress.advance(1);
            let taken = played.and_then(|(game, searches)| {
                Ok(take(&game, samples_of_game(&game, &searches, self.lambda))?)
            });
            taken.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        };
        let flow = match self.player {
            SelfPlayer::Any(new_player) => {
                let work = |player: &mut Box<dyn Player<G>>, index, wanted: Wanted<'_>| {
                    let played = self.play_one(player.as_mut(), index, wanted);
                    played.map_err(|cause| SelfPlayError::Player { index, cause }).transpose()
                };
                in_order(
                    indices,
                    progress,
                    |stop| new_player().stopped_by(stop.signal()),
                    work,
                    take,
                )
            }
            SelfPlayer::Network { evaluator, method, games_at_once: ..=1 } => {
                let work = |evaluator: &mut Box<dyn Evaluator<G>>, index, wanted: Wanted<'_>| {
                    self.network_game(method, index).play(evaluator.as_mut(), wanted).map(Ok)
                };
                in_order(indices, progress, |_| evaluator(), work, take)
            }
            SelfPlayer::Network { evaluator, method, games_at_once } => {
                let games = indices.end.saturating_sub(indices.start) as usize;
                let size = games_at_once.min(games.div_ceil(HERDS));
                let new_game = |index| self.network_game(method, index);
                share_out(indices, progress, take, |orders| {
                    play_in_herds(orders, evaluator, size, &new_game);
                })
            }
        };
        flow.break_value().map_or(Ok(()), Err)
    }

    /// One start in the set-up, or else so many to choose from.
    fn starts(&self, index: u64, choices: u32) -> Vec<G> {
        let rng = &mut seeded_rng(&[self.seed, index]);
        if seeded_rng(&[self.seed, index, 2]).random_bool(self.setup_share) {
            return vec![G::start_in_setup(rng)];
        }
        (0..choices.max(1)).map(|_| G::start(rng)).collect()
    }

    fn player_seed(&self, index: u64) -> u64 {
        derive_seed(&[self.seed, index, 1])
    }

    fn network_game(&self, method: Method, index: u64) -> NetworkGame<G> {
        NetworkGame::new(method.gumbel, self.starts(index, method.balance), self.player_seed(index))
    }

    fn play_one(
        &self,
        player: &mut dyn Player<G>,
        index: u64,
        wanted: Wanted<'_>,
    ) -> Result<Option<Searched<G>>, PlayerError> {
        let mut game = History::new(self.starts(index, 1).remove(0));
        let mut searches = Vec::new();
        player.new_game(self.player_seed(index));
        while game.current().outcome().is_none() {
            let choice = match player.choose(&game) {
                // A player that was stopped may have failed, or moved in haste.
                _ if !wanted() => return Ok(None),
                answer => answer?,
            };
            game.play_unchecked(choice.chosen);
            searches.push(SearchTarget { policy: choice.policy, value: choice.value });
        }
        Ok(Some((game, searches)))
    }
}

type Searched<G> = (History<G>, Vec<SearchTarget<<G as Game>::Move>>);
