//! From a player's name to as many such players as there are games to play.

use std::path::Path;
use std::sync::Arc;

use pathozero_files::FileError;
use pathozero_rules::Position;
use pathozero_weights::Weights;

use super::random_setup::RandomSetup;
use super::{MctsPlayer, MctsSpec, Player, StartEngineError};
use crate::mcts::{Goal, Gumbel, Selection};
use crate::{Backend, Driver, Evaluator, Network, bundled_network, load_network};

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

/// Raised by each release in which a network's search plays differently.
const SEARCH_REVISION: u32 = 2;

type Make = Box<dyn Fn() -> Box<dyn Player<Position>> + Send + Sync>;

/// Makes players of one kind, which share whatever had to be loaded.
pub struct PlayerFactory {
    make: Make,
    /// A network, and how it is to search, if its budget is of nodes alone.
    counted: Option<(Arc<Weights>, MctsSpec)>,
    /// The nodes that a player keeps, unless it needs a thread or a process to itself.
    shared_nodes: Option<u32>,
    fingerprint: Option<u64>,
    search_revision: Option<u32>,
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
        Self::new(None, make).sharing_threads()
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
        self.counted.as_ref()?.1.gumbel()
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

    /// Tells apart players of one name whose search has changed. The baselines' searches never have.
    pub const fn search_revision(&self) -> Option<u32> {
        self.search_revision
    }

    /// These players, which keep no tree and no clock, so that they can share a thread.
    pub(super) fn sharing_threads(self) -> Self {
        Self { shared_nodes: Some(0), ..self }
    }

    pub(super) fn tree_search(
        weights: Option<&Weights>,
        evaluator: impl Evaluator<Position> + Clone + Send + Sync + 'static,
        selection: Selection,
        search: MctsSpec,
    ) -> Self {
        let selection = search.constants.applied_to(selection);
        let make = move || MctsPlayer::as_specified(evaluator.clone(), selection, search);
        let players = if search.random_setup {
            Self::new(weights, move || RandomSetup::before(Box::new(make())))
        } else {
            Self::new(weights, make)
        };
        let search_revision =
            matches!(selection, Selection::Puct { .. }).then_some(SEARCH_REVISION);
        Self { shared_nodes: search.shared_nodes(), search_revision, ..players }
    }

    pub(super) fn new<P: Player<Position> + 'static>(
        weights: Option<&Weights>,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        Self {
            make: Box::new(move || Box::new(make())),
            counted: None,
            shared_nodes: None,
            fingerprint: weights.map(Weights::fingerprint),
            search_revision: None,
        }
    }
}

pub(super) fn network_or_bundled(model: Option<&Path>) -> Result<Arc<Weights>, FileError> {
    model.map_or_else(|| Ok(bundled_network()), load_network)
}
