//! A generation's fresh data.

use pathozero_data::write_shard;
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use pathozero_selfplay::Totals;

use super::Generation;
use crate::run::Executor;
use crate::run::link::News;
use crate::run::replay::Stock;
use crate::run::supplier::Supplier;
use crate::train::{TrainingError, stop_if_asked};

impl<G: Game> Generation<'_, G> {
    /// Waits until self-play has made this generation's shards, and adds its time to `seconds`.
    /// Gives the games to train on, and how full their batches were.
    pub(super) fn await_games(
        &self,
        seconds: &mut f64,
    ) -> Result<(Totals, Option<f64>), TrainingError> {
        let amount = |stock| self.stocks().amount(stock, self.number);
        match self.executor {
            Executor::Local => {
                self.begin("self-play", amount(Stock::Games) + amount(Stock::ValidationGames));
            }
            Executor::Slurm => self.begin("tasks", self.stocks().tasks(self.number).len() as u64),
        }
        for news in self.news {
            match news {
                News::Advanced(units, time) => {
                    self.clock.advance(units);
                    *seconds += time.as_secs_f64();
                }
                News::Played { totals, batch_fill } => return Ok((totals, batch_fill)),
                News::Failed(error) => return Err(error),
            }
        }
        Err(TrainingError::Interrupted)
    }

    /// Makes the shards of endgames that are missing. On a cluster, tasks have made them.
    pub(super) fn prove_endgames(&self) -> Result<(), TrainingError> {
        if self.executor == Executor::Slurm {
            return stop_if_asked(self.clock);
        }
        let supplier = Supplier {
            recipe: self.recipe,
            generation: self.number,
            network: self.selfplay_network,
            quick_player: self.quick_player,
            backend: self.device.backend(),
        };
        self.begin("endgames", self.stocks().amount(Stock::Endgames, self.number));
        for lot in self.stocks().lots(Stock::Endgames, self.number) {
            stop_if_asked(self.clock)?;
            if lot.made::<G>(|bad| self.clock.note(bad)).is_some() {
                self.clock.advance(lot.indices.end - lot.indices.start);
            } else {
                let samples = supplier.make(&lot, self.clock)?.ok_or(TrainingError::Interrupted)?;
                write_shard(&lot.path, &samples)?;
            }
        }
        Ok(())
    }
}
