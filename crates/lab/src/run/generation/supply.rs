//! A generation's fresh data. A shard that an interrupted attempt finished is not made again.

use pathozero_data::{read_shard, write_shard};
use pathozero_inference::mcts::{Goal, Gumbel};
use pathozero_rules::{Game, derive_seed};

use super::{Generation, Stage, network_player};
use crate::run::replay::Stock;
use crate::selfplay::{SelfPlayer, Series, Totals, on_cpu};
use crate::training::TrainingError;
use crate::{Progress, endgames};

impl<G: Game> Generation<'_, G> {
    pub(super) fn play_games(&self, stock: Stock) -> Result<Totals, TrainingError> {
        let (evaluator, method) = (&on_cpu::<G>(&self.folder.best), self.recipe.selfplay.method());
        let series = Series {
            player: SelfPlayer::Network { evaluator, method, games_at_once: 1 },
            seed: self.seed(Stage::SelfPlay),
            lambda: self.recipe.selfplay.lambda as f32,
        };
        let mut totals = Totals::default();
        self.begin("self-play", self.stocks().amount(stock, self.number));
        for lot in self.stocks().lots(stock, self.number) {
            if let Ok(samples) = read_shard::<G>(&lot.path) {
                totals.add(&samples);
                self.clock.advance(lot.indices.end - lot.indices.start);
                continue;
            }
            let mut samples = Vec::new();
            series.play(lot.indices, self.clock, |_, game| {
                samples.extend(game);
                Ok(())
            })?;
            if self.clock.interrupted() {
                break;
            }
            totals.add(&samples);
            write_shard(&lot.path, &samples)?;
        }
        Ok(totals)
    }

    pub(super) fn mine_endgames(&self) -> Result<(), TrainingError> {
        let mix = &self.recipe.endgames;
        let full = self.recipe.selfplay.gumbel();
        let candidates = full.candidates.min(mix.simulations as usize);
        let gumbel = Gumbel { simulations: mix.simulations, candidates, ..full };
        let network = network_player::<G>(&self.folder.best, Goal::Explore(gumbel));
        let player = if mix.simulations == 0 { self.quick_player } else { &network };
        self.begin("endgames", self.stocks().amount(Stock::Endgames, self.number));
        let lots = self.stocks().lots(Stock::Endgames, self.number);
        for lot in lots.filter(|lot| read_shard::<G>(&lot.path).is_err()) {
            let seed = derive_seed(&[self.seed(Stage::Endgames), lot.indices.start]);
            let samples =
                endgames::fresh(player, &mix.quotas, lot.indices.count(), seed, self.clock)?;
            if self.clock.interrupted() {
                break;
            }
            write_shard(&lot.path, &samples)?;
        }
        Ok(())
    }
}
