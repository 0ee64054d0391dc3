//! The content of a shard, which is the same whichever process makes it.

use std::ops::Range;
use std::sync::Arc;

use pathozero_data::Sample;
use pathozero_device::Device;
use pathozero_inference::mcts::{Goal, Gumbel};
use pathozero_inference::{MctsPlayer, NewPlayer, Player};
use pathozero_jobs::Progress;
use pathozero_rules::{Game, derive_seed};
use pathozero_selfplay::{SelfPlayNetwork, Series, endgames};
use pathozero_weights::Weights;

use super::replay::{Lot, Stock};
use super::stage::Stage;
use crate::recipe::RunRecipe;
use crate::train::TrainingError;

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

/// The first games of a lot.
pub(super) struct Portion<G: Game> {
    pub indices: Range<u64>,
    pub samples: Vec<Sample<G>>,
}

impl<G: Game> Supplier<'_, G> {
    /// `None` if it was interrupted. Any games that were finished are then left in `begun`, from
    /// which the next call for this lot goes on.
    pub fn make(
        &self,
        lot: &Lot,
        begun: &mut Option<Portion<G>>,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Sample<G>>>, TrainingError> {
        let Range { start, end } = lot.indices;
        if lot.stock == Stock::Endgames {
            let samples = self.mine(start..end, progress)?;
            return Ok((!progress.interrupted()).then_some(samples));
        }
        // A generation plays only one kind of games, so their indices tell its lots apart.
        let earlier = begun.take().filter(|portion| portion.indices.start == start);
        let portion =
            begun.insert(earlier.unwrap_or(Portion { indices: start..start, samples: Vec::new() }));
        progress.advance(portion.indices.clone().count() as u64);
        self.play(portion, end, progress)?;
        Ok(begun.take_if(|portion| portion.indices.end == end).map(|whole| whole.samples))
    }

    fn play(
        &self,
        portion: &mut Portion<G>,
        end: u64,
        progress: &dyn Progress,
    ) -> Result<(), TrainingError> {
        let network = SelfPlayNetwork::new(self.best, self.device);
        let series = Series {
            player: network.player(self.recipe.selfplay.method()),
            seed: Stage::SelfPlay.seed(self.recipe, self.generation),
            lambda: self.recipe.selfplay.lambda as f32,
            setup_share: self.recipe.selfplay.setup_share,
        };
        Ok(series.play(portion.indices.end..end, progress, |_, game| {
            portion.samples.extend(game);
            portion.indices.end += 1;
            Ok(())
        })?)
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
