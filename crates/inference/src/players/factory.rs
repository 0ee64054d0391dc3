//! From a player's name to as many such players as there are games to play.

use std::path::Path;
use std::sync::Arc;

use pathozero_files::FileError;
use pathozero_rules::Position;
use pathozero_weights::Weights;

use super::{
    AlphaBetaSpec, HeuristicSpec, MctsPlayer, Patience, Player, PlayerSpec, RandomPlayer,
    StartEngineError, gtp,
};
use crate::CpuEvaluator;
use crate::alphabeta::{AlphaBeta, NetworkValue, PlayoutValue, StaticValue};
use crate::mcts::{Budget, Goal, Gumbel};

/// Why a player cannot be made ready.
#[derive(Debug, thiserror::Error)]
pub enum LoadPlayerError {
    /// Its weights cannot be used.
    #[error(transparent)]
    Weights(#[from] FileError),
    /// Its command cannot be run.
    #[error(transparent)]
    Engine(#[from] StartEngineError),
    /// It names no model.
    #[error(
        "this build has no bundled network: train one with `pathozero run --out DIR`, and name it with `model=DIR/best.safetensors`"
    )]
    NoBundledNetwork,
}

type Make = Box<dyn Fn(Purpose) -> Box<dyn Player<Position>> + Send + Sync>;

#[derive(Clone, Copy)]
enum Purpose {
    Compete,
    SelfPlay,
}

/// Makes players of one kind, which share whatever had to be loaded.
pub struct PlayerFactory {
    make: Make,
    fingerprint: Option<u64>,
}

impl PlayerFactory {
    /// A player that does its best.
    pub fn player(&self) -> Box<dyn Player<Position>> {
        (self.make)(Purpose::Compete)
    }

    /// A player for making training data. A network with a budget of nodes alone varies its moves
    /// by Gumbel search; any other player is the same as in a match.
    pub fn explorer(&self) -> Box<dyn Player<Position>> {
        (self.make)(Purpose::SelfPlay)
    }

    /// Tells apart players of one name whose weights file has changed.
    pub const fn fingerprint(&self) -> Option<u64> {
        self.fingerprint
    }

    fn new<P: Player<Position> + 'static>(
        weights: Option<&Weights>,
        make: impl Fn(Purpose) -> P + Send + Sync + 'static,
    ) -> Self {
        Self {
            make: Box::new(move |purpose| Box::new(make(purpose))),
            fingerprint: weights.map(Weights::fingerprint),
        }
    }
}

impl PlayerSpec {
    /// Reads the player's files, so that nothing can be missing once games begin.
    pub fn load(&self) -> Result<PlayerFactory, LoadPlayerError> {
        self.load_with(&Patience::default())
    }

    /// Like [`load`](Self::load), with a say in how long an outside engine is waited for.
    pub fn load_with(&self, patience: &Patience) -> Result<PlayerFactory, LoadPlayerError> {
        Ok(match *self {
            Self::Gtp(ref command) => {
                let new_player = gtp::launch(command.clone(), patience.clone())?;
                PlayerFactory::new(None, move |_| new_player())
            }
            Self::Random => PlayerFactory::new(None, |_| RandomPlayer::default()),
            Self::AlphaBeta(ref spec) => load_alphabeta(spec)?,
            Self::Rollout(budget) => PlayerFactory::new(None, move |_| MctsPlayer::rollout(budget)),
            Self::Net { ref model, budget } => {
                let weights = load_network(model.as_deref())?;
                let shared = Arc::clone(&weights);
                PlayerFactory::new(Some(&weights), move |purpose| {
                    MctsPlayer::network(&shared, goal(budget, purpose))
                })
            }
        })
    }
}

fn load_alphabeta(spec: &AlphaBetaSpec) -> Result<PlayerFactory, LoadPlayerError> {
    let limits = spec.limits;
    Ok(match spec.heuristic {
        HeuristicSpec::Static => {
            PlayerFactory::new(None, move |_| AlphaBeta::new(StaticValue, limits))
        }
        HeuristicSpec::Playouts(playouts) => {
            PlayerFactory::new(None, move |_| AlphaBeta::new(PlayoutValue::new(playouts), limits))
        }
        HeuristicSpec::Net(ref model) => {
            let weights = load_network(model.as_deref())?;
            let shared = Arc::clone(&weights);
            PlayerFactory::new(Some(&weights), move |_| {
                AlphaBeta::new(NetworkValue(CpuEvaluator::new(Arc::clone(&shared))), limits)
            })
        }
    })
}

fn load_network(model: Option<&Path>) -> Result<Arc<Weights>, LoadPlayerError> {
    Ok(Arc::new(Weights::load::<Position>(model.ok_or(LoadPlayerError::NoBundledNetwork)?)?))
}

fn goal(budget: Budget, purpose: Purpose) -> Goal {
    match (purpose, budget) {
        (Purpose::SelfPlay, Budget { nodes: Some(nodes @ 2..), time: None }) => {
            Goal::Explore(Gumbel { simulations: nodes - 1, ..Gumbel::default() })
        }
        _ => Goal::Play(budget),
    }
}
