//! The content of a shard, which is the same whichever process makes it.

use std::ops::Range;
use std::sync::Arc;

use pathozero_data::Sample;
use pathozero_inference::mcts::{Goal, Gumbel};
use pathozero_inference::{MctsPlayer, Player};
use pathozero_rules::{Game, derive_seed};
use pathozero_weights::Weights;

use super::replay::{Lot, Stock};
use super::stage::Stage;
use crate::arena::NewPlayer;
use crate::device::Device;
use crate::recipe::RunRecipe;
use crate::selfplay::{SelfPlayNetwork, Series};
use crate::training::TrainingError;
use crate::{Progress, endgames};

/// All that decides a generation's fresh data.
pub(super) struct Supplier<'a, G: Game> {
    pub recipe: &'a RunRecipe,
    pub generation: u32,
    /// The network that was promoted last.
    pub best: &'a Arc<Weights>,
    pub quick_player: NewPlayer<'a, G>,
    /// Where the games are played. Endgames are mined on the CPU.
    pub device: &'a Device,
}

impl<G: Game> Supplier<'_, G> {
    /// `None` if it was interrupted.
    pub fn make(
        &self,
        lot: &Lot,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Sample<G>>>, TrainingError> {
        let samples = match lot.stock {
            Stock::Games | Stock::ValidationGames => self.play(lot.indices.clone(), progress),
            Stock::Endgames => self.mine(lot.indices.clone(), progress),
        }?;
        Ok((!progress.interrupted()).then_some(samples))
    }

    fn play(
        &self,
        indices: Range<u64>,
        progress: &dyn Progress,
    ) -> Result<Vec<Sample<G>>, TrainingError> {
        let network = SelfPlayNetwork::new(self.best, self.device);
        let series = Series {
            player: network.player(self.recipe.selfplay.method()),
            seed: Stage::SelfPlay.seed(self.recipe, self.generation),
            lambda: self.recipe.selfplay.lambda as f32,
        };
        let mut samples = Vec::new();
        series.play(indices, progress, |_, game| {
            samples.extend(game);
            Ok(())
        })?;
        Ok(samples)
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
        let network = network_player::<G>(self.best, Goal::Explore(gumbel));
        let player = if mix.simulations == 0 { self.quick_player } else { &network };
        let seed =
            derive_seed(&[Stage::Endgames.seed(self.recipe, self.generation), indices.start]);
        Ok(endgames::fresh(player, &mix.quotas, indices.count(), seed, progress)?)
    }
}

pub(super) fn network_player<G: Game>(
    weights: &Arc<Weights>,
    goal: Goal,
) -> impl Fn() -> Box<dyn Player<G>> + Sync {
    move || Box::new(MctsPlayer::network(weights, goal))
}
