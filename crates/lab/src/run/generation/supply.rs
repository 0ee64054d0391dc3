//! A generation's fresh data. A shard that an interrupted attempt finished is not made again.

use pathozero_data::{read_shard, write_shard};
use pathozero_rules::Game;

use super::Generation;
use crate::Progress;
use crate::run::replay::Stock;
use crate::run::supplier::Supplier;
use crate::selfplay::Totals;
use crate::training::TrainingError;

impl<G: Game> Generation<'_, G> {
    /// Makes the missing shards in this process, and counts the games in all of them.
    pub(super) fn make(&self, stock: Stock) -> Result<Totals, TrainingError> {
        let supplier = Supplier {
            recipe: self.recipe,
            generation: self.number,
            best: &self.folder.best,
            quick_player: self.quick_player,
            device: self.device,
        };
        let stage = if stock == Stock::Endgames { "endgames" } else { "self-play" };
        self.begin(stage, self.stocks().amount(stock, self.number));
        let mut totals = Totals::default();
        for lot in self.stocks().lots(stock, self.number) {
            if let Ok(samples) = read_shard::<G>(&lot.path) {
                self.clock.advance(lot.indices.end - lot.indices.start);
                totals.add(&samples);
                continue;
            }
            let Some(samples) = supplier.make(&lot, self.clock)? else { break };
            write_shard(&lot.path, &samples)?;
            totals.add(&samples);
        }
        Ok(totals)
    }
}
