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
use pathozero_jobs::{Progress, pause};
use pathozero_rules::Game;
use pathozero_weights::Weights;

use super::folder::{State, TASK_DRAFTS};
use super::replay::{ReplayBuffer, Shard};
use super::worker::Worker;
use crate::error::TrainingError;
use crate::folder::Folder;
use crate::recipe::{Recipe, RunRecipe};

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

/// The run's recipe, and the network to play with, unless the generation is over.
type Assignment = (RunRecipe, Option<Arc<Weights>>);

impl Task<'_> {
    /// Makes the shard, unless it is there or `progress` is interrupted, and says where it belongs.
    pub fn run<G: Game>(
        &self,
        quick_player: NewPlayer<'_, G>,
        progress: &dyn Progress,
    ) -> Result<PathBuf, TrainingError> {
        let Self { run, generation, index, wait, device } = *self;
        let started = Instant::now();
        let (recipe, network) = &loop {
            match self.assignment::<G>() {
                Err(_) if started.elapsed() < wait && !progress.interrupted() => {
                    pause(RETRY_INTERVAL, progress);
                }
                assignment => break assignment?,
            }
        };
        let refusal = |cause: &str| FileError::new(run, format!("generation {generation} {cause}"));
        let shards = ReplayBuffer { recipe, run }.tasks(generation);
        let last = shards.len().saturating_sub(1);
        let shard = shards.get(index);
        let shard = shard.ok_or_else(|| refusal(&format!("has tasks 0 to {last}, not {index}")))?;
        if shard.find::<G>(progress).is_some() {
            return Ok(shard.path.clone());
        }
        let network = network.as_ref().ok_or_else(|| refusal("is over"))?;

        progress.note(&format!("making {}", shard.path.display()));
        progress.begin(shard.kind.folder(), shard.size());
        let is_made = || read_shard::<G>(&shard.path).is_ok();
        match Worker::new(recipe, quick_player, device.backend()).make(shard, network, progress) {
            Ok(samples) if !is_made() => {
                let confirmed = self.confirm::<G>(recipe, network);
                let published = confirmed.and_then(|()| self.publish(shard, &samples));
                // Another copy may have won the race, and the run moved on.
                published.or_else(|error| if is_made() { Ok(()) } else { Err(error) })?;
            }
            Ok(_) | Err(TrainingError::Interrupted) => {}
            Err(error) => return Err(error),
        }
        Ok(shard.path.clone())
    }

    fn assignment<G: Game>(&self) -> Result<Assignment, FileError> {
        let Self { run, generation, .. } = *self;
        let (recipe, commit) = Folder::<RunRecipe>::peek::<State>(run)?
            .ok_or_else(|| FileError::new(run, "is not the folder of a run"))?;
        recipe.validate().at(run)?;
        let (state, lag) = (commit.state, recipe.selfplay.lag);
        let Some(player) = state.plays_for(generation, lag) else {
            let awaited = generation - 1 - lag;
            let cause =
                format!("generation {generation} cannot begin before generation {awaited} is over");
            return Err(FileError::new(run, cause));
        };
        let load = || Weights::load::<G>(&network_path(run, player)).map(Arc::new);
        Ok((recipe, (generation > state.generation).then(load).transpose()?))
    }

    /// A task can outlive its run, and must not leave a shard in a new one at the same path.
    fn confirm<G: Game>(&self, recipe: &RunRecipe, network: &Weights) -> Result<(), FileError> {
        let (recipe_now, network_now) = self.assignment::<G>()?;
        if RunRecipe::JOB.check_unchanged(self.run, recipe, &recipe_now).is_ok()
            && network_now.is_some_and(|now| now.fingerprint() == network.fingerprint())
        {
            return Ok(());
        }
        Err(FileError::new(self.run, "no longer holds the run that this task began in"))
    }

    /// Drafts beside the shard would be swept away by a run that resumes meanwhile.
    fn publish<G: Game>(&self, shard: &Shard, samples: &[Sample<G>]) -> Result<(), FileError> {
        let drafts = self.run.join(TASK_DRAFTS).join(self.generation.to_string());
        for folder in [&drafts, &self.run.join(shard.kind.folder())] {
            fs::create_dir_all(folder).at(folder)?;
        }
        let own = tempfile::tempdir_in(&drafts).at(&drafts)?;
        let draft = own.path().join("draft");
        write_shard(&draft, samples)?;
        fs::rename(&draft, &shard.path).at(&shard.path)
    }
}
