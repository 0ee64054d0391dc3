//! From a player's name to as many such players as there are games to play.

use std::path::Path;
use std::sync::Arc;

use pathozero_files::FileError;
use pathozero_rules::Position;
use pathozero_weights::Weights;

use super::random_setup::RandomSetup;
use super::{
    AlphaBetaSpec, HeuristicSpec, MctsPlayer, MctsSpec, Patience, Player, PlayerSpec, RandomPlayer,
    StartEngineError, gtp,
};
use crate::alphabeta::{AlphaBeta, NetworkValue, PlayoutValue, StaticValue};
use crate::mcts::{Goal, Gumbel, Selection};
use crate::{Backend, Driver, Evaluator, Network, Playout, bundled_network, load_network};

/// Why a player cannot be made ready.
#[derive(Debug, thiserror::Error)]
pub enum LoadPlayerError {
    /// Its weights cannot be used.
    #[error(transparent)]
    Weights(#[from] FileError),
    /// Its command cannot be run.
    #[error(transparent)]
    Engine(#[from] StartEngineError),
}

type Make = Box<dyn Fn() -> Box<dyn Player<Position>> + Send + Sync>;

/// Makes players of one kind, which share whatever had to be loaded.
pub struct PlayerFactory {
    make: Make,
    /// A network, and how it is to search, if its budget is of nodes alone.
    counted: Option<(Arc<Weights>, MctsSpec)>,
    /// The nodes that a player keeps, unless it needs a thread or a process to itself.
    shared_nodes: Option<u32>,
    fingerprint: Option<u64>,
}

impl PlayerFactory {
    /// Players that search with a network that is already loaded.
    pub fn network(weights: Arc<Weights>, search: MctsSpec) -> Self {
        let evaluator = Network::new(Arc::clone(&weights));
        let players = Self::tree_search(Some(&weights), evaluator, Selection::PUCT, search);
        Self { counted: search.budget.time.is_none().then_some((weights, search)), ..players }
    }

    /// Players of the caller's own making, which can share a thread with other games.
    pub fn custom<P: Player<Position> + 'static>(
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        Self { shared_nodes: Some(0), ..Self::new(None, make) }
    }

    /// A player that does its best.
    pub fn player(&self) -> Box<dyn Player<Position>> {
        (self.make)()
    }

    /// A player for making training data. A network with a budget of nodes and no temperature
    /// varies its moves by Gumbel search, on one thread. Any other player is the same as in a match.
    pub fn explorer(&self) -> Box<dyn Player<Position>> {
        let (Some((weights, search)), Some(gumbel)) = (&self.counted, self.gumbel()) else {
            return self.player();
        };
        let explorer = Box::new(MctsPlayer::network(weights, Goal::Explore(gumbel)));
        if search.random_setup { Box::new(RandomSetup::before(explorer)) } else { explorer }
    }

    /// The search of an [`explorer`](Self::explorer) that has its own.
    pub fn gumbel(&self) -> Option<Gumbel> {
        let (_, search) = self.counted.as_ref().filter(|(_, search)| search.temperature == 0.0)?;
        let nodes = search.budget.nodes.filter(|&nodes| nodes > 1)?;
        Some(Gumbel { simulations: nodes - 1, ..Gumbel::default() })
    }

    /// Whether it is a network whose leaves can be batched, and so whether a GPU is of any use.
    pub const fn is_batched(&self) -> bool {
        self.counted.is_some() && self.shared_nodes.is_some()
    }

    /// The nodes that a player keeps, unless it needs a thread or a process to itself.
    pub const fn shared_nodes(&self) -> Option<u32> {
        self.shared_nodes
    }

    /// The driver for games among these players. Games share threads and the `backend` only if a
    /// network gains by it, and no player has a clock, threads or a process of its own.
    pub fn driver<'a>(players: &[&Self], backend: &'a dyn Backend) -> Driver<'a> {
        match players.iter().map(|player| player.shared_nodes).sum() {
            Some(nodes) if players.iter().any(|player| player.is_batched()) => {
                Driver::new(backend).for_trees_of(nodes)
            }
            _ => Driver::CPU,
        }
    }

    /// Tells apart players of one name whose weights file has changed.
    pub const fn fingerprint(&self) -> Option<u64> {
        self.fingerprint
    }

    fn tree_search(
        weights: Option<&Weights>,
        evaluator: impl Evaluator<Position> + Clone + Send + Sync + 'static,
        selection: Selection,
        search: MctsSpec,
    ) -> Self {
        let make = move || MctsPlayer::as_specified(evaluator.clone(), selection, search);
        let players = if search.random_setup {
            Self::new(weights, move || RandomSetup::before(Box::new(make())))
        } else {
            Self::new(weights, make)
        };
        Self { shared_nodes: search.shared_nodes(), ..players }
    }

    fn new<P: Player<Position> + 'static>(
        weights: Option<&Weights>,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        Self {
            make: Box::new(move || Box::new(make())),
            counted: None,
            shared_nodes: None,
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
                PlayerFactory::new(None, new_player)
            }
            Self::Random => PlayerFactory::custom(RandomPlayer::default),
            Self::AlphaBeta(ref spec) => {
                let shared_nodes = spec.limits.time.is_none().then_some(0);
                PlayerFactory { shared_nodes, ..load_alphabeta(spec)? }
            }
            Self::Rollout(search) => {
                PlayerFactory::tree_search(None, Playout::default(), Selection::UCT, search)
            }
            Self::Net { ref model, search } => {
                PlayerFactory::network(network_or_bundled(model.as_deref())?, search)
            }
        })
    }
}

fn load_alphabeta(spec: &AlphaBetaSpec) -> Result<PlayerFactory, LoadPlayerError> {
    let limits = spec.limits;
    Ok(match spec.heuristic {
        HeuristicSpec::Static => {
            PlayerFactory::new(None, move || AlphaBeta::new(StaticValue, limits))
        }
        HeuristicSpec::Playouts(playouts) => {
            PlayerFactory::new(None, move || AlphaBeta::new(PlayoutValue::new(playouts), limits))
        }
        HeuristicSpec::Net(ref model) => {
            let weights = network_or_bundled(model.as_deref())?;
            let network = Network::new(Arc::clone(&weights));
            PlayerFactory::new(Some(&weights), move || {
                AlphaBeta::new(NetworkValue(network.clone()), limits)
            })
        }
    })
}

fn network_or_bundled(model: Option<&Path>) -> Result<Arc<Weights>, FileError> {
    model.map_or_else(|| Ok(bundled_network()), load_network)
}
