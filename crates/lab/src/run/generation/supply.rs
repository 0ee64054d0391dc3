//! A generation's fresh data. A shard that an interrupted attempt finished is not made again.

use std::time::Instant;

use pathozero_data::{read_shard, write_shard};
use pathozero_rules::Game;

use super::Generation;
use crate::Progress;
use crate::run::replay::Stock;
use crate::run::slurm::Cluster;
use crate::run::supplier::Supplier;
use crate::selfplay::Totals;
use crate::training::TrainingError;

pub(super) struct Supplied {
    /// The games to train on.
    pub played: Totals,
    pub selfplay_seconds: f64,
}

impl<G: Game> Generation<'_, G> {
    pub(super) fn supply_here(&self) -> Result<Supplied, TrainingError> {
        let started = Instant::now();
        let played = self.make(Stock::Games)?;
        self.make(Stock::ValidationGames)?;
        let selfplay_seconds = started.elapsed().as_secs_f64();
        self.make(Stock::Endgames)?;
        Ok(Supplied { played, selfplay_seconds })
    }

    pub(super) fn supply_from(&self, cluster: &mut Cluster<'_>) -> Result<Supplied, TrainingError> {
        let (started, lots) = (Instant::now(), self.stocks().tasks(self.number));
        let mut played = Totals::default();
        self.begin("tasks", lots.len() as u64);
        cluster.make(self.number, &lots, |lot| {
            let Ok(samples) = read_shard::<G>(&lot.path) else { return false };
            if lot.stock == Stock::Games {
                played.add(&samples);
            }
            true
        })?;
        Ok(Supplied { played, selfplay_seconds: started.elapsed().as_secs_f64() })
    }

    /// Makes the missing shards, and counts the games in all of them.
    fn make(&self, stock: Stock) -> Result<Totals, TrainingError> {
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
