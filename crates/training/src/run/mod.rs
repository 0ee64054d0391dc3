//! The whole loop: self-play, shards, training, a checkpoint, and again.
//!
//! A generation is a pure function of the recipe, its number and the generation before, so a run
//! is the same on any number of threads, and whether or not it was interrupted.

mod clock;
mod folder;
mod generation;
mod pruning;
mod replay;
mod slurm;
mod stage;
mod status;
mod supplier;
mod task;
mod unfinished;

use std::path::{Path, PathBuf};

use pathozero_data::ShardCache;
use pathozero_rules::Game;
use pathozero_weights::Weights;
use serde::Serialize;

pub use clock::Limits;
pub use folder::stored_recipe;
pub use slurm::SlurmError;
pub use task::Task;

use crate::recipe::{Recipe, RunRecipe};
use crate::train::TrainingError;
use clock::Clock;
use folder::RunFolder;
use generation::Generation;
use pathozero_arena::layout::BEST;
use pathozero_device::Device;
use pathozero_inference::NewPlayer;
use pathozero_jobs::Progress;
use slurm::Cluster;
use status::describe;

/// Who makes the games and the endgames. Their shards are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Executor {
    /// This process.
    Local,
    /// A job array for each generation, whose tasks call this program's `task` command.
    Slurm,
}

/// A training run. Running it again resumes it, and larger limits extend it.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// What to do.
    pub recipe: &'a RunRecipe,
    /// The weights to start from, in place of random ones.
    pub init: Option<&'a Weights>,
    /// When to stop.
    pub limits: Limits,
    /// Who makes the data.
    pub executor: Executor,
    /// Where the results go.
    pub out: &'a Path,
    /// Where the network plays and learns. It may be another one after a resume.
    pub device: &'a Device,
}

/// Where a run stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunSummary {
    /// The generations finished.
    pub generations: u32,
    /// The games of self-play in them.
    pub games: u64,
    /// Wall-clock time, over all resumptions.
    pub seconds: f64,
    /// The generation whose network was promoted last: 0 for the starting weights.
    pub best_generation: u32,
    /// That network's file.
    pub best: PathBuf,
}

impl Run<'_> {
    /// Goes on until a limit is reached or `progress` is interrupted.
    ///
    /// `quick_player` plays the games that endgames are mined from, if the network does not.
    pub fn run<G: Game>(
        &self,
        quick_player: NewPlayer<'_, G>,
        progress: &dyn Progress,
    ) -> Result<RunSummary, TrainingError> {
        self.recipe.validate()?;
        if self.executor == Executor::Slurm {
            slurm::check_installed()?;
        }
        let mut folder = RunFolder::open::<G>(self.out, self.recipe, self.init, progress)?;
        let clock = Clock::start(folder.state.spent, self.limits, progress);
        let mut cluster = match self.executor {
            Executor::Local => slurm::leave(self.out, progress).map(|()| None),
            Executor::Slurm => Cluster::join(self.out, &self.recipe.slurm, &clock).map(Some),
        }?;
        let cache = ShardCache::<G>::new(self.recipe.training.loading());
        while !clock.interrupted()
            && self.limits.generations.is_none_or(|most| folder.state.generation < most)
        {
            let generation = Generation {
                recipe: self.recipe,
                number: folder.state.generation + 1,
                folder: &folder,
                cache: &cache,
                quick_player,
                clock: &clock,
                device: self.device,
            };
            let Some(finished) = generation.run(cluster.as_mut())? else { break };
            let line = describe(&finished.summary, finished.kept.as_ref(), folder.strengths());
            folder.commit(finished)?;
            progress.note(&line);
        }
        folder.record_time(clock.spent())?;
        let state = &folder.state;
        Ok(RunSummary {
            generations: state.generation,
            games: state.games,
            seconds: state.spent.seconds,
            best_generation: state.best_generation,
            best: self.out.join(BEST),
        })
    }
}
