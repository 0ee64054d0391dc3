//! One shard of a run, made by a process that does not own the run's folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pathozero_arena::layout::network_path;
use pathozero_data::{Sample, read_shard, write_shard};
use pathozero_device::Device;
use pathozero_files::{AtPath, FileError};
use pathozero_inference::NewPlayer;
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use pathozero_weights::Weights;

use super::clock::pause;
use super::folder::{TASK_DRAFTS, committed};
use super::replay::{Lot, Stocks};
use super::supplier::Supplier;
use crate::recipe::RunRecipe;
use crate::train::TrainingError;

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// It takes no lock. Any number of copies may run, at any time, and leave what one would.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    /// The run's folder.
    pub run: &'a Path,
    /// The generation that the run is making, or one that its lag lets begin.
    pub generation: u32,
    /// Which of its shards, from 0: those of games, and then those of endgames.
    pub index: usize,
    /// How long the run's newest files may take to show on this machine.
    pub wait: Duration,
    /// Where the network plays.
    pub device: &'a Device,
}

/// What the run's folder tells a task.
struct Orders {
    recipe: RunRecipe,
    /// The network to play with, unless the generation is over.
    best: Option<Arc<Weights>>,
}

impl Task<'_> {
    /// Makes the shard, unless it is there or `progress` is interrupted, and says where it belongs.
    pub fn run<G: Game>(
        &self,
        quick_player: NewPlayer<'_, G>,
        progress: &dyn Progress,
    ) -> Result<PathBuf, TrainingError> {
        let Self { run, generation, device, .. } = *self;
        let orders = self.await_orders::<G>(progress)?;
        let lot = self.lot(&orders.recipe)?;
        if lot.made::<G>(|bad| progress.note(bad)).is_some() {
            return Ok(lot.path);
        }
        let Some(best) = &orders.best else {
            return Err(FileError::new(run, format!("generation {generation} is over")).into());
        };

        progress.note(&format!("making {}", lot.path.display()));
        progress.begin(lot.stock.folder(), lot.indices.end - lot.indices.start);
        let supplier = Supplier {
            recipe: &orders.recipe,
            generation,
            network: best,
            quick_player,
            backend: device.backend(),
        };
        let is_made = || read_shard::<G>(&lot.path).is_ok();
        if let Some(samples) = supplier.make(&lot, progress)?
            && !is_made()
        {
            let published = self.confirm::<G>(&orders).and_then(|()| self.publish(&lot, &samples));
            // Another copy may have won the race, and the run moved on.
            published.or_else(|error| if is_made() { Ok(()) } else { Err(error) })?;
        }
        Ok(lot.path)
    }

    fn await_orders<G: Game>(&self, progress: &dyn Progress) -> Result<Orders, FileError> {
        let started = Instant::now();
        loop {
            match self.orders::<G>() {
                Err(_) if started.elapsed() < self.wait && !progress.interrupted() => {
                    pause(RETRY_INTERVAL, progress);
                }
                orders => return orders,
            }
        }
    }

    fn orders<G: Game>(&self) -> Result<Orders, FileError> {
        let (recipe, state) = committed(self.run)?;
        let (wanted, lag) = (self.generation, recipe.selfplay.lag);
        let Some(player) = state.plays_for(wanted, lag) else {
            let awaited = wanted - 1 - lag;
            let cause =
                format!("generation {wanted} cannot begin before generation {awaited} is over");
            return Err(FileError::new(self.run, cause));
        };
        let network = network_path(self.run, player);
        let best = (wanted > state.generation).then(|| Weights::load::<G>(&network)).transpose()?;
        Ok(Orders { recipe, best: best.map(Arc::new) })
    }

    fn lot(&self, recipe: &RunRecipe) -> Result<Lot, FileError> {
        let Self { run, generation, index, .. } = *self;
        let lots = Stocks { recipe, folder: run }.tasks(generation);
        let last = lots.len().saturating_sub(1);
        lots.into_iter().nth(index).ok_or_else(|| {
            FileError::new(
                run,
                format!("generation {generation} has tasks 0 to {last}, not {index}"),
            )
        })
    }

    /// A task can outlive its run, and must not leave a shard in a new one at the same path.
    fn confirm<G: Game>(&self, orders: &Orders) -> Result<(), FileError> {
        let now = self.orders::<G>()?;
        let network = |orders: &Orders| orders.best.as_deref().map(Weights::fingerprint);
        if now.recipe == orders.recipe && network(&now) == network(orders) {
            return Ok(());
        }
        Err(FileError::new(self.run, "no longer holds the run that this task began in"))
    }

    /// Drafts beside the shard would be swept away by a run that resumes meanwhile.
    fn publish<G: Game>(&self, lot: &Lot, samples: &[Sample<G>]) -> Result<(), FileError> {
        let drafts = self.run.join(TASK_DRAFTS).join(self.generation.to_string());
        for folder in [&drafts, &self.run.join(lot.stock.folder())] {
            fs::create_dir_all(folder).at(folder)?;
        }
        let own = tempfile::tempdir_in(&drafts).at(&drafts)?;
        let draft = own.path().join("draft");
        write_shard(&draft, samples)?;
        fs::rename(&draft, &lot.path).at(&lot.path)
    }
}
