//! The recipe of `run`. Its defaults are the built-in recipe, which experiments/README.md explains.

use pathozero_data::Schedule;
use pathozero_files::JobKind;
use pathozero_inference::mcts::Gumbel;
use pathozero_model::OptimiserSettings;
use pathozero_selfplay::endgames::Quotas;
use pathozero_selfplay::{DEFAULT_LAMBDA, GAMES_PER_SHARD, Method};
use pathozero_weights::Architecture;

use super::count::Count;
use super::format::{MAX_SEED, Recipe, VERSION};
use super::learning::{Follow, SourceRecipe, Sources, Training, Validation};
use super::slurm::Slurm;
use super::table::{Invalid, Nested, Rule, Table, table};
use super::train::TrainRecipe;

const MOST: u32 = 10_000_000;
/// Of each kind, in one generation.
const MOST_SHARDS: u32 = 100_000;
const LEARNING_RATE: [[f64; 2]; 4] =
    [[0.0, 4e-3], [3_000.0, 1.5e-3], [20_000.0, 7e-4], [80_000.0, 2e-4]];

table! {
    /// How to train a player by self-play.
    pub struct RunRecipe {
        /// This is the version of the recipe's format. If it is left out, a job that resumes keeps
        /// its own. In version 1, `selfplay.games` and `endgames.count` are multiplied by their
        /// shares of a batch.
        version: u32 = VERSION, 1..=VERSION;
        /// The seed decides everything that is random. `--seed` overrides it.
        seed: u64 = 0, 0..=MAX_SEED;
        /// These keys set the size of the network.
        network: Tower = Tower::default(), Tower::validate;
        /// In each generation, the best network so far plays games against itself.
        selfplay: SelfPlay = SelfPlay::default(), Nested;
        /// Each generation also proves some endgames, and mixes them into its batches.
        endgames: EndgameMix = EndgameMix::default(), Nested;
        /// The replay buffer holds the games and endgames of the newest generations.
        replay: Replay = Replay::default(), Nested;
        /// These keys set the batches and the learning rate.
        training: Training =
            Training {
                steps: 200,
                batch_size: 256,
                learning_rate: Schedule::Points(LEARNING_RATE.into()),
                pool_samples: 1_000_000,
                ..Training::default()
            },
            Nested;
        /// These keys say how a gradient becomes a change of the weights.
        optimiser: OptimiserSettings =
            OptimiserSettings {
                average_decay: 0.998,
                weight_decay: 0.05,
                value_weight: 4.0,
                optimism: 3.0,
                ..OptimiserSettings::default()
            },
            OptimiserSettings::validate;
        /// Some games are held out, and their loss decides which checkpoint is kept. The sources
        /// that `run` makes for itself are named `games` and `endgames`.
        validation: Validation =
            Validation { follow: Follow::new(Self::GAMES), every: 100, ..Validation::default() }, Nested;
        /// The gate is a match against the best network so far, which a new one must pass to be
        /// promoted.
        gate: Gate = Gate::default(), Nested;
        /// After each generation, a short match against `rollout` shows whether the run is learning.
        /// It decides nothing.
        monitor: Monitor = Monitor::default(), Nested;
        /// A long run removes some of its old networks and shards.
        storage: Storage = Storage::default(), Nested;
        /// These keys say how `--executor slurm` submits its tasks. None of them changes what the
        /// run learns, and an empty text leaves the choice to the cluster.
        slurm: Slurm = Slurm::default(), Nested;
        /// Each of these tables names shards to train on, such as those that you wrote with your own
        /// targets. `train` needs at least one. `run` mixes them with its own games and endgames,
        /// which together have a weight of 1. A job does not resume if these shards have changed.
        sources: Sources = Sources::new(), Nested;
        /// Each of these tables names a fixed set of shards to validate on, in place of the held-out
        /// games of `sources`. It has the same keys, and you will often want `whole = true`. `run`
        /// measures its own held-out games too, so name the set in `validation.follow` to keep its
        /// minimum. A position that training also has is left out.
        validation_sources: Sources = Sources::new(), Nested;
    }
}

table! {
    /// `[network]`
    pub struct Tower {
        /// Residual blocks, of two convolutions each. For `run` it is a schedule over the generations,
        /// which must not fall. A new block begins as the identity, so nothing is forgotten.
        blocks: Count = Count::Points(vec![[0, 1], [1200, 2], [5000, 3]]), 1..=Architecture::MOST_BLOCKS;
        /// Channels of each convolution. A multiple of 16 wastes no work.
        channels: usize = Architecture::default().channels;
        /// Units of the layer that feeds the value and the global policy outputs.
        hidden: usize = Architecture::default().hidden;
    }
}

impl Tower {
    /// The size that a generation trains.
    pub fn at(&self, generation: u32) -> Architecture {
        let blocks = self.blocks.at(generation) as usize;
        Architecture { blocks, channels: self.channels, hidden: self.hidden }
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.check_keys("")?;
        if !self.blocks.numbers().is_sorted() {
            return Err(Invalid("`blocks` must not fall, since a network only grows".to_owned()));
        }
        self.at(0).validate().map_err(|cause| Invalid(cause.to_string()))
    }
}

impl From<Architecture> for Tower {
    fn from(Architecture { blocks, channels, hidden }: Architecture) -> Self {
        Self { blocks: Count::Constant(blocks as u32), channels, hidden }
    }
}

table! {
    /// `[selfplay]`
    pub struct SelfPlay {
        /// Each generation plays this many games, unless it trains on endgames alone.
        games: u32 = 300, 1..=MOST;
        /// A shard holds this many games. On a cluster, one task makes one shard.
        per_shard: u32 = GAMES_PER_SHARD as u32, 1..=10_000;
        /// The Gumbel search calls the network this many times for each move. It is a schedule over
        /// the generations.
        simulations: Count = Count::Points(vec![[60, 32], [250, 96], [1000, 160]]), 1..=MOST;
        /// The search samples this many moves at the root.
        candidates: usize = Gumbel::default().candidates, 1..=1024;
        /// The higher this is, the more the search's values outweigh the prior, both in the move
        /// and in the policy target. It is a schedule over the generations.
        value_scale: Schedule = Schedule::Points(vec![[30.0, 0.5], [200.0, 0.3]]), 0.0..=100.0;
        /// A value target takes this share from the next turn's target, and the rest from this
        /// turn's search. At 1 it is the outcome of the game.
        lambda: f64 = DEFAULT_LAMBDA, 0.0..=1.0;
        /// In this share of the games the network makes the set-up choices. The rest start from
        /// random set-ups.
        setup_share: f64 = 0.1, 0.0..=1.0;
        /// A game from a random set-up draws this many, and takes the one that the network thinks
        /// most even.
        balance: u32 = 8, 1..=MOST;
        /// This share of the games from random set-ups begin a few turns in, where loose play by the
        /// side that was ahead has left them even. Those turns are not learnt from. In version 1
        /// the default is 0.
        // A stored job that lacks this key, or the next, had no such games.
        #[serde(default)]
        even_share: f64 = 0.75, 0.0..=1.0;
        /// This share of the random set-ups are on terrains whose colours are scattered with no rule.
        /// In version 1 the default is 0.
        #[serde(default)]
        unusual_share: f64 = 0.1, 0.0..=1.0;
        /// Self-play may be this many generations ahead of training, with a network that much older.
        /// At 0 the two take turns.
        lag: u32 = 0, 0..=16;
    }
}

impl SelfPlay {
    pub(crate) fn gumbel(&self, generation: u32) -> Gumbel {
        Gumbel {
            simulations: self.simulations.at(generation),
            candidates: self.candidates,
            value_scale: self.value_scale.at(generation.into()) as f32,
        }
    }

    pub(crate) fn method(&self, generation: u32) -> Method {
        let Self { balance, even_share, unusual_share, .. } = *self;
        Method { gumbel: self.gumbel(generation), balance, even_share, unusual_share }
    }
}

table! {
    /// `[endgames]`
    pub struct EndgameMix {
        /// Endgames have this share of the run's own samples in a batch, and games have the rest.
        /// It is a schedule over the generations.
        share: Schedule = Schedule::Points(vec![[10.0, 0.25], [60.0, 0.1]]), 0.0..=1.0;
        /// Each generation proves this many fresh endgames, unless their share is 0. It is a
        /// schedule over the generations.
        count: Count = Count::Points(vec![[10, 1075], [60, 430]]), 1..=MOST;
        /// A shard holds this many endgames. On a cluster, one task makes one shard.
        per_shard: u32 = 20_000, 1..=1_000_000;
        /// Endgames are mined from games in which the network is called this many times for each
        /// move. At 0, a quick player with no network plays those games.
        simulations: u32 = 0, 0..=MOST;
        /// These weights say which kinds of endgame are wanted. They need not add up to 100.
        quotas: Quotas = Quotas::default(), Quotas::validate;
    }
}

table! {
    /// `[replay]`
    pub struct Replay {
        /// The trainer learns from this newest share of the generations so far, rounded up.
        window: f64 = 0.3, 0.0..=1.0;
        /// The window never holds more than this many generations.
        max_generations: u32 = 300, 1..=MOST;
    }
}

table! {
    /// `[gate]`
    pub struct Gate {
        /// The match has this many pairs of games. At 0 there is no gate.
        pairs: u32 = 0, 0..=MOST;
        /// Each side searches this many nodes for a move, here and against the weights of `--init`.
        nodes: u32 = 32, 1..=MOST;
        /// The new network needs this share of the points.
        score: f64 = 0.5, 0.0..=1.0;
    }
}

table! {
    /// `[monitor]`
    pub struct Monitor {
        /// The match has this many pairs of games. At 0 there is none.
        pairs: u32 = 8, 0..=MOST;
        /// The network searches this many nodes for a move. With more than a few it soon wins every
        /// game, which shows nothing.
        nodes: u32 = 1, 1..=MOST;
        /// Its opponent searches this many.
        opponent_nodes: u32 = 100, 1..=MOST;
    }
}

table! {
    /// `[storage]`
    pub struct Storage {
        /// This many networks are kept, spread over the run, besides the best and any given weights.
        /// At 0 all are kept.
        max_networks: u32 = 100, 0..=u32::MAX;
        /// The shards of this many of the newest generations are kept, and so are any that the
        /// replay buffer holds. At 0 all are kept.
        max_shard_generations: u32 = 100, 0..=u32::MAX;
    }
}

impl RunRecipe {
    /// The name of the self-play source, in metrics and in `validation.follow`.
    pub(crate) const GAMES: &'static str = "games";
    /// The name of the proved source.
    pub(crate) const ENDGAMES: &'static str = "endgames";

    /// In version 1, `selfplay.games` and `endgames.count` are multiplied by their shares of a batch.
    pub(crate) const fn scales_amounts(&self) -> bool {
        self.version == 1
    }

    /// The keys that the trainer reads.
    pub(crate) fn learning(&self) -> TrainRecipe {
        self.clone().into()
    }
}

impl From<RunRecipe> for TrainRecipe {
    fn from(run: RunRecipe) -> Self {
        let network = run.network.at(0);
        let RunRecipe { version, seed, training, optimiser, validation, .. } = run;
        let (sources, validation_sources) = (run.sources, run.validation_sources);
        Self {
            version,
            seed,
            network,
            training,
            optimiser,
            validation,
            sources,
            validation_sources,
        }
    }
}

impl Recipe for RunRecipe {
    /// These do not decide what a run learns. Its sources are known by their checksums.
    const JOB: JobKind = JobKind::new("run", 2).letting_change(|key| {
        matches!(
            key,
            ["monitor" | "storage" | "slurm"] | ["training", "skip_bad_shards"] | [_, _, "path"]
        )
    });

    fn validate(&self) -> Result<(), Invalid> {
        let Self { selfplay, endgames, .. } = self;
        self.check_keys("")?;
        self.slurm.check_options()?;
        for (key, per_shard, amount) in [
            ("selfplay.per_shard", selfplay.per_shard, selfplay.games),
            ("endgames.per_shard", endgames.per_shard, endgames.count.most()),
        ] {
            let least = amount.div_ceil(MOST_SHARDS);
            if per_shard < least {
                return Err(Invalid(format!("`{key}` must be at least {least} for so many")));
            }
        }
        for name in [Self::GAMES, Self::ENDGAMES] {
            if self.sources.contains_key(name) || self.validation_sources.contains_key(name) {
                return Err(Invalid(format!("a run's own source is named `{name}`; rename yours")));
            }
        }
        let (learning, mut names) = (self.learning(), vec![Self::GAMES]);
        names.extend(endgames.share.is_ever_positive().then_some(Self::ENDGAMES));
        names.extend(learning.validated_on().keys().map(String::as_str));
        self.validation.follow.check_among(&names)
    }

    fn in_version(mut self, version: u32) -> Self {
        if version == 1 && self.version != 1 {
            let Self { selfplay, endgames, .. } = &mut self;
            selfplay.simulations = Count::Constant(32);
            selfplay.value_scale = Schedule::Constant(0.5);
            (selfplay.even_share, selfplay.unusual_share) = (0.0, 0.0);
            (endgames.share, endgames.count) = (Schedule::Constant(0.25), Count::Constant(4300));
            self.network = Architecture::default().into();
            self.replay.max_generations = 60;
            self.validation.every = Validation::default().every;
            (self.monitor.pairs, self.monitor.nodes) = (4, 48);
            (self.training, self.optimiser) = Default::default();
        }
        Self { version, ..self }
    }

    fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn sources_mut(&mut self) -> impl Iterator<Item = &mut SourceRecipe> {
        self.sources.values_mut().chain(self.validation_sources.values_mut())
    }
}
