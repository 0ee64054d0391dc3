//! The content of a shard, which is the same whichever process makes it.

use std::ops::ControlFlow;
use std::sync::Arc;

use pathozero_data::Sample;
use pathozero_inference::mcts::{Goal, Gumbel};
use pathozero_inference::{Backend, Driver, MctsPlayer, NewPlayer, Player};
use pathozero_jobs::Progress;
use pathozero_rules::{Game, derive_seed};
use pathozero_selfplay::{Explorer, SelfPlayError, Series, endgames};
use pathozero_weights::Weights;

use super::replay::{Kind, Shard};
use super::stage::Stage;
use crate::error::{TrainingError, stop_if_asked};
use crate::recipe::RunRecipe;

/// Plays a run's games, and proves its endgames.
pub(super) struct Worker<'a, G: Game> {
    recipe: &'a RunRecipe,
    quick_player: NewPlayer<'a, G>,
    driver: Driver<'a>,
}

impl<'a, G: Game> Worker<'a, G> {
    /// The games are played on `backend`. Endgames are mined on the CPU.
    pub fn new(
        recipe: &'a RunRecipe,
        quick_player: NewPlayer<'a, G>,
        backend: &'a dyn Backend,
    ) -> Self {
        let driver = Driver::new(backend).with_these_threads();
        Self {
            recipe,
            quick_player,
            driver: driver.for_trees_of(recipe.selfplay.simulations.most()),
        }
    }

    /// All of a shard's samples.
    pub fn make(
        &self,
        shard: &Shard,
        network: &Arc<Weights>,
        progress: &dyn Progress,
    ) -> Result<Vec<Sample<G>>, TrainingError> {
        let mut samples = Vec::new();
        if shard.kind == Kind::Endgames {
            samples = self.prove(shard, network, progress)?;
        } else {
            let games = shard.indices.clone().map(|index| (shard.generation, Some(index)));
            let take = |game| {
                samples.extend(game);
                progress.advance(1);
            };
            self.play(games, |_| Some(Arc::clone(network)), progress, take)?;
        }
        stop_if_asked(progress).map(|()| samples)
    }

    /// Plays games, each named by its generation and its index, and hands them to `take` in order.
    ///
    /// Each waits until `network_for` knows its generation's network. One with no index only waits.
    pub fn play(
        &self,
        games: impl Iterator<Item = (u32, Option<u64>)> + Send,
        network_for: impl Fn(u32) -> Option<Arc<Weights>> + Sync,
        progress: &dyn Progress,
        mut take: impl FnMut(Vec<Sample<G>>) + Send,
    ) -> Result<(), SelfPlayError> {
        let selfplay = &self.recipe.selfplay;
        let (lambda, setup_share) = (selfplay.lambda as f32, selfplay.setup_share);
        let flow = self.driver.in_order(
            games,
            progress,
            |_| Explorer::default(),
            async |explorer, (generation, index), batcher| {
                let network = batcher.wait_for(|| network_for(generation)).await;
                let Some(index) = index else { return Some(None) };
                let seed = Stage::SelfPlay.seed(self.recipe, generation);
                let series = Series { seed, lambda, setup_share };
                let method = selfplay.method(generation);
                explorer.play(&network, method, series, index, batcher).await.transpose().map(Some)
            },
            |played| match played {
                Some(Ok((_, samples))) => {
                    take(samples);
                    ControlFlow::Continue(())
                }
                Some(Err(error)) => ControlFlow::Break(error),
                None => ControlFlow::Continue(()),
            },
        )?;
        flow.break_value().map_or(Ok(()), Err)
    }

    fn prove(
        &self,
        shard: &Shard,
        network: &Arc<Weights>,
        progress: &dyn Progress,
    ) -> Result<Vec<Sample<G>>, TrainingError> {
        let (mix, full) = (&self.recipe.endgames, self.recipe.selfplay.gumbel(shard.generation));
        let gumbel = Gumbel { simulations: mix.simulations, ..full };
        let explorer = network_player::<G>(network, Goal::Explore(gumbel));
        let player = if mix.simulations == 0 { self.quick_player } else { &explorer };
        let seed = Stage::Endgames.seed(self.recipe, shard.generation);
        let seed = derive_seed(&[seed, shard.indices.start]);
        Ok(endgames::fresh(player, network, &mix.quotas, shard.size() as usize, seed, progress)?)
    }
}

pub(super) fn network_player<G: Game>(
    weights: &Arc<Weights>,
    goal: Goal,
) -> impl Fn() -> Box<dyn Player<G>> + Sync {
    move || Box::new(MctsPlayer::network(weights, goal))
}
