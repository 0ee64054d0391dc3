//! The recipe of `run`. Its defaults are the built-in recipe, which experiments/tuning explains.

use pathozero_device::Device;
use pathozero_model::OptimiserSettings;
use pathozero_weights::Architecture;
use serde::{Deserialize, Serialize};

use super::{
    EndgameMix, Follow, Invalid, Recipe, SelfPlay, Slurm, Storage, Training, VERSION, Validation,
    check_range, check_schedule, check_seed, check_table, check_version,
};

/// How to train a player by self-play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunRecipe {
    /// The version of the recipe's format.
    pub version: u32,
    /// Decides everything that is random.
    pub seed: u64,
    /// The size of the network.
    pub network: Architecture,
    /// How games are made.
    pub selfplay: SelfPlay,
    /// How proved endgames are made and mixed in.
    pub endgames: EndgameMix,
    /// Which generations' data is trained on.
    pub replay: Replay,
    /// Batches and the learning rate.
    pub training: Training,
    /// The rest of the optimiser's settings.
    pub optimiser: OptimiserSettings,
    /// What is held out, and which checkpoint each generation keeps.
    pub validation: Validation,
    /// The match that a network must win to be promoted.
    pub gate: Gate,
    /// The match that shows whether the run is learning.
    pub monitor: Monitor,
    /// What stays on disk.
    pub storage: Storage,
    /// How tasks are submitted, in a run on a cluster.
    pub slurm: Slurm,
}

impl Default for RunRecipe {
    fn default() -> Self {
        Self {
            version: VERSION,
            seed: 0,
            network: Architecture::default(),
            selfplay: SelfPlay::default(),
            endgames: EndgameMix::default(),
            replay: Replay::default(),
            training: Training::default(),
            optimiser: OptimiserSettings::default(),
            validation: Validation {
                follow: Follow(Self::GAMES.to_owned()),
                ..Validation::default()
            },
            gate: Gate::default(),
            monitor: Monitor::default(),
            storage: Storage::default(),
            slurm: Slurm::default(),
        }
    }
}

/// `[replay]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Replay {
    /// The newest share of the generations so far, rounded up.
    pub window: f64,
    /// The window's limit in a long run.
    pub max_generations: u32,
}

impl Default for Replay {
    fn default() -> Self {
        Self { window: 0.3, max_generations: 60 }
    }
}

/// `[gate]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gate {
    /// Pairs of games against the best so far. At 0 there is no gate.
    pub pairs: u32,
    /// Each side's budget for a move.
    pub nodes: u32,
    /// The score that promotion needs.
    pub score: f64,
}

impl Default for Gate {
    fn default() -> Self {
        Self { pairs: 0, nodes: 32, score: 0.5 }
    }
}

/// `[monitor]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Monitor {
    /// Pairs of games against UCT with random playouts. At 0 there are none.
    pub pairs: u32,
    /// The network's budget for a move.
    pub nodes: u32,
    /// The opponent's.
    pub opponent_nodes: u32,
}

impl Default for Monitor {
    fn default() -> Self {
        Self { pairs: 4, nodes: 48, opponent_nodes: 100 }
    }
}

impl RunRecipe {
    /// The name of the self-play source, in metrics and in `validation.follow`.
    pub const GAMES: &'static str = "games";
    /// The name of the proved source.
    pub const ENDGAMES: &'static str = "endgames";

    /// The built-in recipe for a device. A real GPU's is that of `recipes/gpu.toml`.
    pub(crate) fn suiting(device: &Device) -> Self {
        match device.gpu() {
            Some(gpu) if !gpu.is_software() => Self::for_a_gpu(),
            _ => Self::default(),
        }
    }

    fn for_a_gpu() -> Self {
        Self::parse(include_str!("gpu.toml")).expect("a test reads this recipe")
    }

    /// In version 1, `selfplay.games` and `endgames.count` are multiplied by their shares of a batch.
    pub(crate) const fn scales_amounts(&self) -> bool {
        self.version == 1
    }
}

impl Recipe for RunRecipe {
    fn in_version(mut self, version: u32) -> Self {
        self.version = version;
        if self.scales_amounts() {
            (self.selfplay.games, self.endgames.count) = (300, 4300);
        }
        self
    }

    fn validate(&self) -> Result<(), Invalid> {
        const MOST: u32 = 10_000_000;
        const MOST_SHARDS: u32 = 100_000;
        let Self { selfplay, endgames, replay, gate, monitor, .. } = self;
        for (key, count, least) in [
            ("selfplay.games", selfplay.games, 1),
            ("selfplay.simulations", selfplay.simulations, 1),
            ("selfplay.balance", selfplay.balance, 1),
            ("endgames.count", endgames.count, 1),
            ("endgames.simulations", endgames.simulations, 0),
            ("replay.max_generations", replay.max_generations, 1),
            ("gate.pairs", gate.pairs, 0),
            ("gate.nodes", gate.nodes, 1),
            ("monitor.pairs", monitor.pairs, 0),
            ("monitor.nodes", monitor.nodes, 1),
            ("monitor.opponent_nodes", monitor.opponent_nodes, 1),
        ] {
            check_range(key, &count, least..=MOST)?;
        }
        for (key, per_shard, amount, most) in [
            ("selfplay.per_shard", selfplay.per_shard, selfplay.games, 10_000),
            ("endgames.per_shard", endgames.per_shard, endgames.count, 1_000_000),
        ] {
            check_range(key, &per_shard, amount.div_ceil(MOST_SHARDS)..=most)?;
        }
        check_version(self.version)?;
        check_seed(self.seed)?;
        check_range("selfplay.lag", &selfplay.lag, 0..=16)?;
        check_range("selfplay.candidates", &selfplay.candidates, 1..=1024)?;
        check_range("selfplay.value_scale", &selfplay.value_scale, 0.0..=100.0)?;
        check_range("selfplay.lambda", &selfplay.lambda, 0.0..=1.0)?;
        check_range("selfplay.setup_share", &selfplay.setup_share, 0.0..=1.0)?;
        check_range("replay.window", &replay.window, 0.0..=1.0)?;
        check_range("gate.score", &gate.score, 0.0..=1.0)?;
        check_schedule("endgames.share", &endgames.share, 1.0)?;
        check_table("endgames.quotas", endgames.quotas.validate())?;
        check_table("network", self.network.validate())?;
        check_table("optimiser", self.optimiser.validate())?;
        self.training.validate()?;
        self.slurm.validate()?;
        let sources = if endgames.share.is_ever_positive() {
            &[Self::GAMES, Self::ENDGAMES][..]
        } else {
            &[Self::GAMES]
        };
        self.validation.validate(sources)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_s_recipe_is_the_one_that_users_can_read() {
        let shown = concat!(env!("CARGO_MANIFEST_DIR"), "/../../recipes/gpu.toml");
        assert_eq!(RunRecipe::read(shown.as_ref()).unwrap(), RunRecipe::for_a_gpu());
    }
}
