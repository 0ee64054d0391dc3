//! The content of a shard, which is the same whichever process makes it.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use pathozero_data::Sample;
use pathozero_inference::mcts::{Goal, Gumbel};
use pathozero_inference::{Backend, Driver, MctsPlayer, NewPlayer, Player};
use pathozero_jobs::Progress;
use pathozero_rules::{Game, derive_seed};
use pathozero_selfplay::{Explorer, SelfPlayError, Series, endgames};
use pathozero_weights::Weights;

use super::replay::{Lot, Stock};
use super::stage::Stage;
use crate::recipe::RunRecipe;
use crate::train::TrainingError;

/// All that decides a generation's fresh data.
pub(super) struct Supplier<'a, G: Game> {
    pub recipe: &'a RunRecipe,
    pub generation: u32,
    /// The network that plays its games.
    pub network: &'a Arc<Weights>,
    pub quick_player: NewPlayer<'a, G>,
    /// Where the games are played. Endgames are mined on the CPU.
    pub backend: &'a dyn Backend,
}

/// The first games of a lot.
pub(super) struct Portion<G: Game> {
    pub generation: u32,
    pub indices: Range<u64>,
    pub samples: Vec<Sample<G>>,
}

impl<G: Game> Supplier<'_, G> {
    /// `None` if it was interrupted.
    pub fn make(
        &self,
        lot: &Lot,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Sample<G>>>, TrainingError> {
        let samples = match lot.stock {
            Stock::Endgames => self.mine(lot.indices.clone(), progress)?,
            Stock::Games | Stock::ValidationGames => self.play(lot.indices.clone(), progress)?,
        };
        Ok((!progress.interrupted()).then_some(samples))
    }

    fn play(
        &self,
        indices: Range<u64>,
        progress: &dyn Progress,
    ) -> Result<Vec<Sample<G>>, SelfPlayError> {
        let (selfplay, series) = (&self.recipe.selfplay, series(self.recipe, self.generation));
        let mut samples = Vec::new();
        let flow = Driver::new(self.backend).for_trees_of(selfplay.simulations).in_order(
            indices,
            progress,
            |_| Explorer::new(selfplay.method()),
            async |explorer, index, batcher| {
                explorer.play(self.network, series, index, batcher).await.transpose()
            },
            |played| {
                progress.advance(1);
                played
                    .map(|(_, game)| samples.extend(game))
                    .map_or_else(ControlFlow::Break, ControlFlow::Continue)
            },
        )?;
        flow.break_value().map_or(Ok(samples), Err)
    }

    fn mine(
        &self,
        indices: Range<u64>,
        progress: &dyn Progress,
    ) -> Result<Vec<Sample<G>>, TrainingError> {
        let mix = &self.recipe.endgames;
        let full = self.recipe.selfplay.gumbel();
        let candidates = full.candidates.min(mix.simulations as usize);
        let gumbel = Gumbel { simulations: mix.simulations, candidates, ..full };
        let network = network_player::<G>(self.network, Goal::Explore(gumbel));
        let player = if mix.simulations == 0 { self.quick_player } else { &network };
        let seed =
            derive_seed(&[Stage::Endgames.seed(self.recipe, self.generation), indices.start]);
        Ok(endgames::fresh(player, &mix.quotas, indices.count(), seed, progress)?)
    }
}

/// The games of a generation.
pub(super) fn series(recipe: &RunRecipe, generation: u32) -> Series {
    let (seed, selfplay) = (Stage::SelfPlay.seed(recipe, generation), &recipe.selfplay);
    Series { seed, lambda: selfplay.lambda as f32, setup_share: selfplay.setup_share }
}

pub(super) fn network_player<G: Game>(
    weights: &Arc<Weights>,
    goal: Goal,
) -> impl Fn() -> Box<dyn Player<G>> + Sync {
    move || Box::new(MctsPlayer::network(weights, goal))
}
