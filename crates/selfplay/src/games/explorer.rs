//! The games of a run, whose network changes from one generation to the next.

use std::sync::Arc;

use pathozero_inference::mcts::{Goal, Gumbel};
use pathozero_inference::{Batcher, MctsPlayer, Network};
use pathozero_rules::{Game, seeded_rng};
use pathozero_weights::{Outputs, Weights};
use rand::RngExt;

use super::opening::even_opening;
use super::series::{Played, SelfPlayError, Series};

/// How a network plays itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    /// The search for each move.
    pub gumbel: Gumbel,
    /// A game that does not begin in the set-up takes the most even of this many starts.
    pub balance: u32,
    /// The share of those games that begin after an [even opening](even_opening).
    pub even_share: f64,
    /// The share of them whose starts are [unusual](Game::unusual_start).
    pub unusual_share: f64,
}

impl Method {
    /// Takes each start as it comes.
    pub const fn plain(gumbel: Gumbel) -> Self {
        Self { gumbel, balance: 1, even_share: 0.0, unusual_share: 0.0 }
    }
}

/// Plays one game after another, each with the network and the method that it is given.
pub struct Explorer<G: Game> {
    /// Is kept for the memory of its tree.
    player: Option<MctsPlayer<G, Network>>,
}

impl<G: Game> Default for Explorer<G> {
    fn default() -> Self {
        Self { player: None }
    }
}

impl<G: Game> Explorer<G> {
    /// Plays the game of this number, unless it stops being wanted.
    pub async fn play(
        &mut self,
        network: &Arc<Weights>,
        method: Method,
        series: Series,
        index: u64,
        batcher: &Batcher<'_>,
    ) -> Result<Option<Played<G>>, SelfPlayError> {
        let start = Self::start(network, method, series, index, batcher).await;
        let goal = Goal::Explore(method.gumbel);
        let player = self.player.get_or_insert_with(|| MctsPlayer::network(network, goal));
        player.change(network, goal);
        series.game(player, index, start, batcher).await
    }

    async fn start(
        network: &Arc<Weights>,
        Method { balance, even_share, unusual_share, .. }: Method,
        series: Series,
        index: u64,
        batcher: &Batcher<'_>,
    ) -> G {
        if series.begins_in_setup(index) {
            return series.start(index);
        }
        let (rng, kind) = (&mut series.rng(index), &mut seeded_rng(&[series.seed, index, 3]));
        let start = if kind.random_bool(unusual_share) { G::unusual_start } else { G::start };
        if kind.random_bool(even_share) {
            let network = &mut Network::new(Arc::clone(network));
            return even_opening(start, balance, rng, network, batcher).await.current().clone();
        }
        most_even((0..balance.max(1)).map(|_| start(rng)).collect(), network, batcher).await
    }
}

async fn most_even<G: Game>(
    mut starts: Vec<G>,
    network: &Arc<Weights>,
    batcher: &Batcher<'_>,
) -> G {
    let (mut best, mut least) = (0, f32::INFINITY);
    if starts.len() > 1 {
        for (place, start) in starts.iter().enumerate().rev() {
            let imbalance = Outputs(&batcher.evaluate(network, start).await).value().0.abs();
            if imbalance < least {
                (best, least) = (place, imbalance);
            }
        }
    }
    starts.swap_remove(best)
}
