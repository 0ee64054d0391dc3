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
use crate::mcts::{Budget, Goal, Gumbel, Selection};
use crate::{CpuEvaluator, Evaluator, Playout, bundled_network, load_network};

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
    gumbel: Option<(Arc<Weights>, Gumbel)>,
    fingerprint: Option<u64>,
}

impl PlayerFactory {
    /// Players that search with a network that is already loaded.
    pub fn network(weights: Arc<Weights>, search: MctsSpec) -> Self {
        let evaluator = CpuEvaluator::new(Arc::clone(&weights));
        let players = Self::tree_search(Some(&weights), evaluator, Selection::PUCT, search);
        Self { gumbel: gumbel(search).map(|gumbel| (weights, gumbel)), ..players }
    }

    /// A player that does its best.
    pub fn player(&self) -> Box<dyn Player<Position>> {
        (self.make)()
    }

    /// A player for making training data. A network with a budget of nodes alone varies its moves
    /// by Gumbel search; any other player is the same as in a match.
    pub fn explorer(&self) -> Box<dyn Player<Position>> {
        match self.gumbel() {
            Some((weights, gumbel)) => {
                Box::new(MctsPlayer::network(weights, Goal::Explore(gumbel)))
            }
            None => self.player(),
        }
    }

    /// The network and the search of an [`explorer`](Self::explorer) that has its own.
    pub fn gumbel(&self) -> Option<(&Arc<Weights>, Gumbel)> {
        self.gumbel.as_ref().map(|(weights, gumbel)| (weights, *gumbel))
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
        if search.random_setup {
            return Self::new(weights, move || RandomSetup::before(Box::new(make())));
        }
        Self::new(weights, make)
    }

    fn new<P: Player<Position> + 'static>(
        weights: Option<&Weights>,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        Self {
            make: Box::new(move || Box::new(make())),
            gumbel: None,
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
            Self::Random => PlayerFactory::new(None, RandomPlayer::default),
            Self::AlphaBeta(ref spec) => load_alphabeta(spec)?,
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
            let shared = Arc::clone(&weights);
            PlayerFactory::new(Some(&weights), move || {
                AlphaBeta::new(NetworkValue(CpuEvaluator::new(Arc::clone(&shared))), limits)
            })
        }
    })
}

fn network_or_bundled(model: Option<&Path>) -> Result<Arc<Weights>, FileError> {
    model.map_or_else(|| Ok(bundled_network()), load_network)
}

fn gumbel(search: MctsSpec) -> Option<Gumbel> {
    let nodes = search.budget.nodes.filter(|&nodes| nodes > 1)?;
    (search == Budget::nodes(nodes).into())
        .then(|| Gumbel { simulations: nodes - 1, ..Gumbel::default() })
}
