//! The tables that say how a run makes its data.

use pathozero_data::Schedule;
use pathozero_inference::mcts::Gumbel;
use pathozero_selfplay::endgames::Quotas;
use pathozero_selfplay::{DEFAULT_LAMBDA, GAMES_PER_SHARD, Method};
use serde::{Deserialize, Serialize};

/// `[selfplay]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SelfPlay {
    /// Games in each generation that trains on any.
    pub games: u32,
    /// Games in a shard, which is what one task on a cluster makes.
    pub per_shard: u32,
    /// Network calls for each move.
    pub simulations: u32,
    /// The moves that are sampled at the root.
    pub candidates: usize,
    /// How far search values outweigh the prior, in the move and in the policy target.
    pub value_scale: f64,
    /// How much of the value target comes from later in the game. At 1 it is the outcome.
    pub lambda: f64,
    /// The share of games in which the network makes set-up choices. The rest start from random ones.
    pub setup_share: f64,
    /// A game from a random set-up takes the one, of this many, that the network thinks most even.
    pub balance: u32,
    /// How many generations self-play may be ahead of training, with a network that much older. At 0
    /// they take turns.
    pub lag: u32,
}

impl Default for SelfPlay {
    fn default() -> Self {
        let Gumbel { simulations, candidates, value_scale } = Gumbel::default();
        Self {
            games: 225,
            per_shard: GAMES_PER_SHARD as u32,
            simulations,
            candidates,
            value_scale: value_scale.into(),
            lambda: DEFAULT_LAMBDA,
            setup_share: 0.1,
            balance: 8,
            lag: 0,
        }
    }
}

impl SelfPlay {
    pub(crate) const fn method(&self) -> Method {
        Method { gumbel: self.gumbel(), balance: self.balance }
    }

    pub(crate) const fn gumbel(&self) -> Gumbel {
        Gumbel {
            simulations: self.simulations,
            candidates: self.candidates,
            value_scale: self.value_scale as f32,
        }
    }
}

/// `[endgames]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EndgameMix {
    /// Their share of each batch, by generation.
    pub share: Schedule,
    /// Fresh endgames in each generation that trains on any.
    pub count: u32,
    /// Endgames in a shard, which is what one task on a cluster makes.
    pub per_shard: u32,
    /// Network calls for each move of the games that they are mined from. At 0 a quick player with
    /// no network plays those.
    pub simulations: u32,
    /// The kinds that are wanted.
    pub quotas: Quotas,
}

impl Default for EndgameMix {
    fn default() -> Self {
        Self {
            // The verdict of experiments/mixing.
            share: Schedule::Constant(0.25),
            count: 1075,
            per_shard: 20_000,
            simulations: 0,
            quotas: Quotas::default(),
        }
    }
}
