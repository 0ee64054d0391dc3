//! A generation's fresh data. A shard that an interrupted attempt finished is not made again.

use std::collections::HashSet;

use pathozero_data::write_shard;
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use pathozero_selfplay::Totals;

use super::{Generation, timed};
use crate::run::replay::Stock;
use crate::run::slurm::Cluster;
use crate::run::supplier::{Portion, Supplier};
use crate::run::unfinished::Unfinished;
use crate::train::{TrainingError, stop_if_asked};

impl<G: Game> Generation<'_, G> {
    /// Counts the games to train on.
    pub(super) fn supply_here(&self, work: &mut Unfinished<G>) -> Result<Totals, TrainingError> {
        let played = timed(&mut work.log.selfplay_seconds, || {
            let played = self.make(Stock::Games, &mut work.games)?;
            self.make(Stock::ValidationGames, &mut work.games).map(|_| played)
        })?;
        self.make(Stock::Endgames, &mut None)?;
        Ok(played)
    }

    /// Like [`supply_here`](Self::supply_here).
    pub(super) fn supply_from(
        &self,
        cluster: &mut Cluster<'_>,
        work: &mut Unfinished<G>,
    ) -> Result<Totals, TrainingError> {
        let lots = self.stocks().tasks(self.number);
        let (mut played, mut told) = (Totals::default(), HashSet::new());
        // A bad shard is seen at every look, until a task has replaced it.
        let mut tell_once = |bad: &str| {
            if told.insert(bad.to_owned()) {
                self.clock.note(bad);
            }
        };
        self.begin("tasks", lots.len() as u64);
        timed(&mut work.log.selfplay_seconds, || {
            cluster.make(self.number, &lots, |lot| {
                let Some(samples) = lot.made::<G>(&mut tell_once) else { return false };
                if lot.stock == Stock::Games {
                    played.add(&samples);
                }
                true
            })
        })?;
        stop_if_asked(self.clock).map(|()| played)
    }

    /// Makes the missing shards, and counts the games in all of them.
    fn make(&self, stock: Stock, begun: &mut Option<Portion<G>>) -> Result<Totals, TrainingError> {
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
            stop_if_asked(self.clock)?;
            if let Some(samples) = lot.made::<G>(|bad| self.clock.note(bad)) {
                self.clock.advance(lot.indices.end - lot.indices.start);
                totals.add(&samples);
                continue;
            }
            let samples =
                supplier.make(&lot, begun, self.clock)?.ok_or(TrainingError::Interrupted)?;
            write_shard(&lot.path, &samples)?;
            totals.add(&samples);
        }
        Ok(totals)
    }
}
