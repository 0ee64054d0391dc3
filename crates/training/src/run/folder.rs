//! A run on disk, and the order of writes that lets it be killed at any moment.

use std::path::Path;
use std::sync::Arc;

use pathozero_arena::layout::{BEST, NETWORKS, network_path, spread, stored_generations};
use pathozero_files::{FileError, remove, remove_drafts};
use pathozero_jobs::Progress;
use pathozero_model::Learner;
use pathozero_report::metrics::{Event, GenerationSummary};
use pathozero_rules::Game;
use pathozero_weights::Weights;
use serde::{Deserialize, Serialize};

use super::clock::Spent;
use super::replay::{Kind, ReplayBuffer};
use super::snapshot::Snapshot;
use crate::dataset::Checksums;
use crate::folder::Folder;
use crate::recipe::RunRecipe;

/// Where tasks write their shards before they publish them, by generation. Resuming leaves it alone.
pub(super) const TASK_DRAFTS: &str = ".tasks";

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    /// The last one that was finished.
    pub generation: u32,
    pub best_generation: u32,
    /// What that was after each of the last few generations before, oldest first. Self-play lags
    /// behind by as many.
    #[serde(default)]
    earlier_best: Vec<u32>,
    pub step: u64,
    pub games: u64,
    pub spent: Spent,
    /// Whether a network must hold its own against generation 0 to be promoted.
    #[serde(default)]
    guards_start: bool,
}

impl State {
    /// The generation whose network plays the games of one that is to come: the best, as of `lag`
    /// generations before the one before it. `None` if that is not known yet.
    pub fn plays_for(&self, generation: u32, lag: u32) -> Option<u32> {
        let age = (self.generation + 1 + lag).checked_sub(generation)?;
        let newest_first =
            [&self.best_generation].into_iter().chain(self.earlier_best.iter().rev());
        newest_first.take(1 + age as usize).last().copied()
    }

    fn needs_network(&self, generation: u32) -> bool {
        generation == self.best_generation
            || self.earlier_best.contains(&generation)
            || generation == 0 && self.guards_start
    }
}

pub(super) struct RunFolder<'a> {
    recipe: &'a RunRecipe,
    folder: Folder<RunRecipe>,
    pub state: State,
    /// The one that the next generation trains.
    pub checkpoint: Learner,
    /// The network that was promoted last.
    pub best: Arc<Weights>,
    /// The given weights, which no promoted network may be weaker than.
    pub start: Option<Arc<Weights>>,
}

impl<'a> RunFolder<'a> {
    pub fn open<G: Game>(
        path: &Path,
        recipe: &'a RunRecipe,
        data: Checksums,
        init: Option<&Weights>,
        progress: &dyn Progress,
    ) -> Result<Self, FileError> {
        let (mut folder, state) = Folder::claim(path, recipe, data, init, progress)?;
        // Not every folder within: `rate` may be at work in one of its own.
        for name in Kind::ALL.map(Kind::folder).into_iter().chain([NETWORKS]) {
            remove_drafts(&path.join(name))?;
        }
        let state = if let Some(state) = state {
            state
        } else {
            let new = &Weights::random::<G>(recipe.network.at(0), recipe.seed);
            init.unwrap_or(new).save(&network_path(path, 0))?;
            // A network of an old encoder is distilled: it plays until a new one has caught up.
            let student = init.filter(|init| !init.has_old_encoder()).unwrap_or(new);
            folder.checkpoints.save(0, &Learner::new(student))?;
            State { guards_start: init.is_some(), ..State::default() }
        };
        let checkpoint = folder.checkpoints.load::<G>(state.step)?;
        let best = Arc::new(load_best::<G>(path, state.best_generation)?);
        let start = match network_path(path, 0) {
            _ if !state.guards_start => None,
            file if file.exists() => Some(Arc::new(Weights::load::<G>(&file)?)),
            // The best so far has held its own against it, and so stands in for it.
            _ => Some(Arc::clone(&best)),
        };
        let mut this = Self { recipe, folder, state, checkpoint, best, start };
        this.save()?;
        Ok(this)
    }

    /// The metrics of the generations so far.
    pub fn events(&self) -> &[Event] {
        &self.folder.events
    }

    /// The network that plays the games of a generation, which is within the lag of the next.
    pub fn selfplay_network<G: Game>(&self, generation: u32) -> Result<Arc<Weights>, FileError> {
        match self.state.plays_for(generation, self.recipe.selfplay.lag) {
            Some(earlier) if earlier != self.state.best_generation => {
                Weights::load::<G>(&network_path(self.folder.path(), earlier)).map(Arc::new)
            }
            _ => Ok(Arc::clone(&self.best)),
        }
    }

    /// Adds a finished generation.
    pub fn commit(
        &mut self,
        checkpoint: Learner,
        network: Arc<Weights>,
        events: impl Iterator<Item = Event>,
        summary: GenerationSummary,
    ) -> Result<(), FileError> {
        let Self { folder, state, .. } = self;
        network.save(&network_path(folder.path(), summary.generation))?;
        folder.checkpoints.save(summary.step, &checkpoint)?;
        self.checkpoint = checkpoint;

        let lag = self.recipe.selfplay.lag as usize;
        state.earlier_best.push(state.best_generation);
        state.earlier_best.drain(..state.earlier_best.len().saturating_sub(lag));
        if summary.promoted {
            (self.best, state.best_generation) = (network, summary.generation);
        }
        (state.generation, state.step) = (summary.generation, summary.step);
        state.games += summary.games;
        state.spent = Spent { seconds: summary.seconds, cpu_seconds: summary.cpu_seconds };
        folder.events.extend(events.chain([Event::Generation(Box::new(summary))]));

        Snapshot::discard(folder.path())?;
        // This generation has all its shards, and without a lag the next cannot have begun. A draft
        // that a late task holds open does no harm.
        let all = folder.path().join(TASK_DRAFTS);
        let stale = if lag == 0 { all } else { all.join(state.generation.to_string()) };
        let _ = remove(&stale);
        self.save()
    }

    /// Counts the time of a generation that was cut short.
    pub fn record_time(&mut self, spent: Spent) -> Result<(), FileError> {
        self.state.spent = spent;
        self.folder.commit(&self.state, &[self.state.step])
    }

    /// What follows the commit is done again on resuming, in case it was cut short.
    fn save(&mut self) -> Result<(), FileError> {
        self.folder.commit(&self.state, &[self.state.step])?;
        let run = self.folder.path();
        self.best.save(&run.join(BEST))?;
        self.thin_networks()?;
        ReplayBuffer { recipe: self.recipe, run }.evict(self.state.generation + 1)
    }

    fn thin_networks(&self) -> Result<(), FileError> {
        let (run, most) = (self.folder.path(), self.recipe.storage.max_networks as usize);
        let mut generations = stored_generations(run)?;
        // A kill may have left the next one's, which must not pass for the newest.
        generations.retain(|&generation| generation <= self.state.generation);
        let kept = spread(generations.clone(), most);
        generations.retain(|&it| most > 0 && !kept.contains(&it) && !self.state.needs_network(it));
        let mut files = generations.into_iter().map(|generation| network_path(run, generation));
        files.try_for_each(|file| remove(&file))
    }
}

/// The network of the best generation. If its file is missing, its copy restores it.
fn load_best<G: Game>(run: &Path, generation: u32) -> Result<Weights, FileError> {
    let path = network_path(run, generation);
    if !path.exists()
        && let Ok(copy) = Weights::load::<G>(&run.join(BEST))
        // Generation 0 keeps the number that it had in the run that it came from.
        && (generation == 0 || copy.provenance.generation == generation)
    {
        copy.save(&path)?;
    }
    Weights::load::<G>(&path)
}
