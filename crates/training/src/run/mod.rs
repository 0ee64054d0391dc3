//! The whole loop: self-play, shards, training, a checkpoint, and again.
//!
//! A generation is a pure function of the recipe, its number and the generations before, so a run
//! is the same on any number of threads, and whether or not it was interrupted. Self-play has
//! threads of its own, and may be some generations ahead of training.

mod clock;
mod folder;
mod generation;
mod link;
mod pruning;
mod replay;
mod resolve;
mod slurm;
mod stage;
mod status;
mod supplier;
mod task;
mod unfinished;
mod worker;

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use pathozero_data::ShardCache;
use pathozero_rules::Game;
use pathozero_weights::Weights;
use serde::Serialize;

pub use clock::Limits;
pub use slurm::SlurmError;
pub use task::Task;

use crate::recipe::{Recipe, RunRecipe};
use crate::train::{TrainingError, stop_if_asked};
use clock::Clock;
use folder::RunFolder;
use generation::Generation;
use link::{Link, News};
use pathozero_arena::layout::BEST;
use pathozero_device::Device;
use pathozero_inference::{Driver, Metered, NewPlayer};
use pathozero_jobs::Progress;
use replay::Stocks;
use slurm::Cluster;
use status::describe;
use unfinished::Unfinished;
use worker::Worker;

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
        let (sender, news) = mpsc::channel();
        let link = &Link::new(&clock, sender);
        let mut cluster = match self.executor {
            Executor::Local => slurm::leave(self.out, progress).map(|()| None),
            Executor::Slurm => Cluster::join(self.out, &self.recipe.slurm, link).map(Some),
        }?;
        let generations = folder.state.generation + 1..=self.limits.generations.unwrap_or(u32::MAX);
        if !generations.is_empty() && !clock.interrupted() {
            let first = *generations.start();
            for generation in first..=first + self.recipe.selfplay.lag {
                link.release(generation, &folder.selfplay_network::<G>(generation)?, first);
            }
            let meter = &Metered::new(self.device.backend());
            let driver = Driver::new(meter)
                .with_these_threads()
                .for_trees_of(self.recipe.selfplay.simulations);
            let stocks = Stocks { recipe: self.recipe, folder: self.out };
            let selfplay = Worker { stocks, generations: generations.clone(), link, driver, meter };

            let mut work = Unfinished::recall(self.out, first, progress);
            let (begun, cluster) = (work.games.take(), cluster.as_mut());
            let (trained, games) = thread::scope(|scope| {
                let playing = scope.spawn(|| selfplay.run(cluster, begun));
                let trained =
                    self.train(&mut folder, &mut work, quick_player, &clock, (link, &news));
                (trained, playing.join().unwrap_or_else(|panic| resume_unwind(panic)))
            });
            match trained {
                Err(TrainingError::Interrupted) => work.save_with(games, self.out)?,
                trained => trained?,
            }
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

    /// Trains one generation after another, and hands each one's best network to self-play.
    fn train<G: Game>(
        &self,
        folder: &mut RunFolder<'_>,
        work: &mut Unfinished<G>,
        quick_player: NewPlayer<'_, G>,
        clock: &Clock<'_>,
        (link, news): (&Link<'_>, &Receiver<News>),
    ) -> Result<(), TrainingError> {
        let (_closing, Self { recipe, device, executor, .. }) = (link.closing(), *self);
        let cache = &ShardCache::<G>::new(recipe.training.loading());
        for number in folder.state.generation + 1..=self.limits.generations.unwrap_or(u32::MAX) {
            stop_if_asked(clock)?;
            let selfplay_network = &link.network(number).expect("its games have been released");
            let generation = Generation {
                recipe,
                number,
                folder,
                cache,
                quick_player,
                clock,
                device,
                executor,
                selfplay_network,
                news,
            };
            let finished = generation.run(work)?;
            let status = describe(&finished.summary, finished.kept.as_ref(), folder.strengths());
            folder.commit(finished)?;
            link.release(number + 1 + recipe.selfplay.lag, &folder.best, number + 1);
            *work = Unfinished::new(number + 1);
            clock.note(&status);
        }
        Ok(())
    }
}
