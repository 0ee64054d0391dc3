//! A named player, ready to play.

use pathozero_inference::players::{LoadPlayerError, Patience};
use pathozero_inference::{PlayerFactory, PlayerSpec};
use pathozero_rules::derive_seed;
use serde::{Deserialize, Serialize};

/// A player in a match or a rating list.
pub struct Entrant {
    /// What it is called in results and records.
    pub name: String,
    pub(crate) identity: Identity,
    /// What makes its players.
    pub factory: PlayerFactory,
}

/// All that decides how a player plays. The place where its weights are kept does not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(super) player: String,
    pub(super) weights: Option<u64>,
}

impl Entrant {
    /// Loads the player, and names it by its spec.
    pub fn load(spec: &PlayerSpec, patience: &Patience) -> Result<Self, LoadPlayerError> {
        let factory = spec.load_with(patience)?;
        Ok(Self::new(spec.to_string(), spec.clone().without_paths().to_string(), factory))
    }

    /// Entrants are the same player if their `settings` and their weights are.
    pub fn new(name: String, settings: String, factory: PlayerFactory) -> Self {
        let identity = Identity { player: settings, weights: factory.fingerprint() };
        Self { name, identity, factory }
    }
}

impl Identity {
    /// A hash that is the same on every platform.
    pub(crate) fn key(&self) -> u64 {
        derive_seed(&self.player.bytes().map(u64::from).chain(self.weights).collect::<Vec<_>>())
    }
}
