//! Starting and stopping a run: its folder, its clock, and its two threads.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use pathozero_arena::layout::BEST;
use pathozero_data::ShardCache;
use pathozero_device::Device;
use pathozero_inference::{Metered, NewPlayer};
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use pathozero_weights::Weights;
use serde::Serialize;

use super::actor::{Actor, Networks};
use super::clock::{Clock, Limits};
use super::folder::RunFolder;
use super::generation::TrainingLoop;
use super::replay::ReplayBuffer;
use super::snapshot::Snapshot;
use super::worker::Worker;
use crate::dataset::{Checksums, Dataset, Sources};
use crate::error::TrainingError;
use crate::recipe::{Recipe, RunRecipe};
use crate::slurm::{self, Cluster};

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
        let Self { recipe, init, limits, executor, out, device } = *self;
        recipe.validate()?;
        if executor == Executor::Slurm {
            slurm::check_installed()?;
        }
        let cache = &ShardCache::new(recipe.training.loading());
        let (given, checksums) = self.check_sources(cache, progress)?;
        let folder = &mut RunFolder::open::<G>(out, recipe, checksums, init, progress)?;
        let clock = &Clock::start(folder.state.spent, limits, progress);
        let mut cluster = match executor {
            Executor::Local => slurm::leave(out, clock).map(|()| None),
            Executor::Slurm => Cluster::join(out, &recipe.slurm, clock).map(Some),
        }?;

        let (first, last) = (folder.state.generation + 1, limits.generations.unwrap_or(u32::MAX));
        if first <= last && !clock.interrupted() {
            let networks = &Networks::default();
            for generation in first..=first + recipe.selfplay.lag {
                networks.release(generation, folder.selfplay_network::<G>(generation)?);
            }
            let meter = &Metered::new(device.backend());
            let worker = &Worker::new(recipe, quick_player, meter);
            let replay = ReplayBuffer { recipe, run: out };
            let (mut snapshot, games) = Snapshot::load(out, first, progress);
            let (reports, inbox) = mpsc::channel();
            let actor = Actor { worker, meter, replay, networks, clock, reports };

            let (trained, played) = thread::scope(|scope| {
                let acting = scope.spawn(|| match &mut cluster {
                    Some(cluster) => actor.submit(first..=last, cluster).map(|()| None),
                    None => actor.play(first..=last, games),
                });
                let trained = TrainingLoop {
                    worker,
                    is_local: executor == Executor::Local,
                    replay,
                    given,
                    cache,
                    networks,
                    inbox,
                    folder,
                    snapshot: &mut snapshot,
                    clock,
                    device,
                }
                .run(last);
                (trained, acting.join().unwrap_or_else(|panic| resume_unwind(panic)))
            });
            match trained {
                Err(TrainingError::Interrupted) => {
                    snapshot.save(out, folder.state.generation + 1, played?)?;
                }
                trained => trained?,
            }
        }
        folder.record_time(clock.spent())?;
        Ok(RunSummary {
            generations: folder.state.generation,
            games: folder.state.games,
            seconds: folder.state.spent.seconds,
            best_generation: folder.state.best_generation,
            best: out.join(BEST),
        })
    }

    /// Reads the sources that the recipe names, so that a fault in them shows before any work.
    fn check_sources<G: Game>(
        &self,
        cache: &ShardCache<G>,
        progress: &dyn Progress,
    ) -> Result<(Sources, Checksums), TrainingError> {
        let recipe = self.recipe.learning();
        let sources = Sources::named_in(&recipe)?;
        let data = Dataset::read(&sources, &recipe, cache, progress)?;
        data.describe(progress);
        let follow = &recipe.validation.follow;
        if follow.source().is_some_and(|name| recipe.validated_on().contains_key(name)) {
            data.check_measures(follow)?;
        }
        let checksums = sources.checksums(&data.skipped)?;
        Ok((sources, checksums))
    }
}
