//! What can be measured, and the figures that it gives.

use serde::Serialize;

/// One part of a bench.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measurement {
    /// Games that are uniform at each decision.
    Random,
    /// The network, on one position at a time.
    Evals,
    /// Training steps.
    Train,
    /// Self-play, and the network's share of it.
    Selfplay,
    /// Batched self-play on one thread, against a device that costs nothing.
    Host,
    /// Self-play and training on several threads, against one.
    Threads,
}

impl Measurement {
    /// Each one, in the order in which they are made.
    pub const ALL: [Self; 6] =
        [Self::Random, Self::Evals, Self::Train, Self::Selfplay, Self::Host, Self::Threads];

    /// What the command line calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Evals => "evals",
            Self::Train => "train",
            Self::Selfplay => "selfplay",
            Self::Host => "host",
            Self::Threads => "threads",
        }
    }
}

/// What a bench found. Each rate is for one thread or one GPU, and what was not measured is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Speeds {
    /// Random games, each from a new terrain and set-up.
    pub random_games_per_s: Option<f64>,
    /// Positions that are encoded and judged, with a logit for each move.
    pub evals_per_s: Option<f64>,
    /// The network's layers alone, on inputs that are ready.
    pub forward_passes_per_s: Option<f64>,
    /// Samples that are drawn, encoded and learnt from.
    pub train_samples_per_s: Option<f64>,
    /// Games of Gumbel search, turned into samples.
    pub selfplay_games_per_s: Option<f64>,
    /// The samples of those games: one for each move.
    pub selfplay_samples_per_s: Option<f64>,
    /// The share of self-play's time that its forward passes take.
    pub selfplay_network_share: Option<f64>,
    /// The leaves that self-play searches on a GPU.
    pub leaves_per_s: Option<f64>,
    /// The kernels that a GPU launches for a batch of those.
    pub launches_per_batch: Option<f64>,
    /// Those that it launches for a training step.
    pub launches_per_step: Option<f64>,
    /// What is copied to it for a training sample, with the targets.
    pub bytes_per_sample: Option<f64>,
    /// The leaves that one thread searches, with a device that costs nothing.
    pub host_leaves_per_s: Option<f64>,
    /// The share of those that its cache answers.
    pub host_cache_share: Option<f64>,
    /// The mean batch of the rest, as a share of a full one.
    pub batch_fill: Option<f64>,
    /// Self-play on several threads, as a multiple of one.
    pub selfplay_speedup: Option<f64>,
    /// The same for training.
    pub train_speedup: Option<f64>,
}
