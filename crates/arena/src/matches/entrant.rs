//! A named player, ready to play.

use pathozero_inference::players::{LoadPlayerError, Patience};
use pathozero_inference::{PlayerFactory, PlayerSpec, bundled_network};
use pathozero_rules::derive_seed;
use serde::{Deserialize, Serialize};

/// The fingerprints of the networks that earlier releases bundled.
const ONCE_BUNDLED: [u64; 1] = [17_825_042_255_829_818_256];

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
    player: String,
    weights: Option<u64>,
    /// Its [revision](PlayerFactory::search_revision). Version 1 has none.
    search: Option<u32>,
}

impl Entrant {
    /// Loads the player, and names it by its spec.
    pub fn load(spec: &PlayerSpec, patience: &Patience) -> Result<Self, LoadPlayerError> {
        let factory = spec.load_with(patience)?;
        Ok(Self::new(spec.to_string(), spec.clone().without_paths().to_string(), factory))
    }

    /// Entrants are the same player if their `settings` and their weights are.
    pub fn new(name: String, settings: String, factory: PlayerFactory) -> Self {
        let (weights, search) = (factory.fingerprint(), factory.search_revision());
        Self { name, identity: Identity { player: settings, weights, search }, factory }
    }
}

impl Identity {
    /// A hash that is the same on every platform.
    pub(crate) fn key(&self) -> u64 {
        let numbers = self.weights.into_iter().chain(self.search.map(u64::from));
        derive_seed(&self.player.bytes().map(u64::from).chain(numbers).collect::<Vec<_>>())
    }

    /// Whether the name that once meant this player means the `other` in this release.
    pub(super) fn has_become(&self, other: &Self) -> bool {
        let is_bundled = || {
            self.weights.is_some_and(|weights| ONCE_BUNDLED.contains(&weights))
                && other.weights == Some(bundled_network().fingerprint())
        };
        self.player == other.player && (self.weights == other.weights || is_bundled())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A rating finds its stored games by these keys.
    #[test]
    fn a_network_has_another_key_than_in_version_1_and_a_baseline_the_same() {
        for (name, is_same) in [("net:nodes=8", false), ("rollout:nodes=8", true), ("random", true)]
        {
            let now = Entrant::load(&name.parse().unwrap(), &Patience::default()).unwrap().identity;
            assert_eq!(Identity { search: None, ..now.clone() }.key() == now.key(), is_same);
        }
    }
}
