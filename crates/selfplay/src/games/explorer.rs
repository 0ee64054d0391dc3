//! The games of a run, whose network changes from one generation to the next.

use std::sync::Arc;

use pathozero_inference::mcts::{Goal, Gumbel};
use pathozero_inference::{Batcher, MctsPlayer, Network};
use pathozero_rules::Game;
use pathozero_weights::{Outputs, Weights};

use super::series::{Played, SelfPlayError, Series};

/// How a network plays itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    /// The search for each move.
    pub gumbel: Gumbel,
    /// A game that does not begin in the set-up takes the most even of this many starts.
    pub balance: u32,
}

/// Plays one game after another, each with the network that it is given.
pub struct Explorer<G: Game> {
    method: Method,
    /// Is kept for the memory of its tree.
    player: Option<MctsPlayer<G, Network>>,
}

impl<G: Game> Explorer<G> {
    /// It has no network yet.
    pub const fn new(method: Method) -> Self {
        Self { method, player: None }
    }

    /// Plays the game of this number, unless it stops being wanted.
    pub async fn play(
        &mut self,
        network: &Arc<Weights>,
        series: Series,
        index: u64,
        batcher: &Batcher<'_>,
    ) -> Result<Option<Played<G>>, SelfPlayError> {
        let Method { gumbel, balance } = self.method;
        let player =
            self.player.get_or_insert_with(|| MctsPlayer::network(network, Goal::Explore(gumbel)));
        player.change_network(network);
        let start = most_even(series.starts(index, balance), network, batcher).await;
        series.game(player, index, start, batcher).await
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
