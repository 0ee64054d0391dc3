//! Everything that can choose a move.

mod alphabeta_spec;
mod choice;
mod constants;
mod factory;
mod gtp;
mod level;
mod mcts_spec;
mod options;
mod random;
mod random_setup;
mod searcher;
mod spec;
mod winning;

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use pathozero_rules::{Game, History};

pub use alphabeta_spec::{AlphaBetaSpec, HeuristicSpec};
pub use choice::Choice;
pub use constants::Constants;
pub use factory::{LoadPlayerError, PlayerFactory};
pub use gtp::{EngineCommand, Patience, StartEngineError};
pub use level::Level;
pub use mcts_spec::MctsSpec;
pub use options::{ParsePlayerError, nearest};
pub use random::RandomPlayer;
pub use searcher::MctsPlayer;
pub use spec::PlayerSpec;

use crate::Batcher;
use crate::mcts::Analysis;

/// Plays one game at a time, from either seat or both.
pub trait Player<G: Game>: Send {
    /// Forgets the last game. Unless it has a budget of time or several threads, a player's moves follow from the seed.
    fn new_game(&mut self, seed: u64);

    /// Chooses a legal move in a game that is not over.
    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError>;

    /// The same, for a player that can send its leaves to a `batcher` and pause until they are back.
    fn think<'a>(&'a mut self, game: &'a History<G>, _batcher: &'a Batcher<'_>) -> Thinking<'a, G> {
        Box::pin(std::future::ready(self.choose(game)))
    }

    /// Caps the time for each coming move, as a game clock does. `None` lifts the cap.
    fn limit_time(&mut self, _per_move: Option<Duration>) {}

    /// While `signal` is set, a search gives the best move that it has, at once.
    fn stop_when(&mut self, _signal: Arc<AtomicBool>) {}

    /// What the last [`choose`](Self::choose) found, if it searched a tree.
    fn analysis(&self) -> Option<Analysis<G::Move>> {
        None
    }
}

/// A choice that is being made.
pub type Thinking<'a, G> =
    Pin<Box<dyn Future<Output = Result<Choice<<G as Game>::Move>, PlayerError>> + 'a>>;

/// Why a player gave no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayerError {
    /// An outside engine crashed, hung or broke a rule. In a match it forfeits.
    #[error("{0}")]
    Fault(String),
    /// This program could not put the question, which says nothing about the player.
    #[error("{0}")]
    Host(String),
}

/// Makes a player for each thread that needs one.
pub type NewPlayer<'a, G> = &'a (dyn Fn() -> Box<dyn Player<G>> + Sync);

impl<G: Game> dyn Player<G> {
    /// This player, which gives up its search once `signal` is set.
    pub fn stopped_by(mut self: Box<Self>, signal: Arc<AtomicBool>) -> Box<Self> {
        self.stop_when(signal);
        self
    }
}
