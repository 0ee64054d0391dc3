//! A run on disk, and the order of writes that lets it be killed at any moment.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use pathozero_arena::layout::{BEST, NETWORKS, network_path};
use pathozero_arena::matches::Strength;
use pathozero_files::{AtPath, FileError, JobFolder, JobKind, OwnedFolder, remove_drafts};
use pathozero_jobs::Progress;
use pathozero_model::Learner;
use pathozero_report::metrics::{self, Event};
use pathozero_rules::Game;
use pathozero_weights::Weights;
use serde::{Deserialize, Serialize};

use super::clock::Spent;
use super::generation::Finished;
use super::pruning::prune;
use super::replay::{Stock, Stocks};
use super::unfinished;
use crate::recipe::{Monitor, Recipe, RecipeText, RunRecipe, Slurm, Storage, stored};
use crate::train::{Checkpoints, Origin};

const JOB: JobKind = JobKind::new("run", 2);
/// Where tasks write their shards before they publish them, by generation. Resuming a run leaves it alone.
pub(super) const TASK_DRAFTS: &str = ".tasks";

/// The recipe file of the run in a folder, if there is one.
pub(super) fn stored_text(folder: &Path) -> Result<Option<RecipeText>, FileError> {
    let is_a_run = OwnedFolder::belongs_to(folder, JOB.name);
    let path = folder.join(stored::FILE_NAME);
    (is_a_run && path.exists()).then(|| RecipeText::read(&path)).transpose()
}

/// How the run in a folder began, if there is one.
pub(super) fn begun_with(folder: &Path) -> Result<Option<(RunRecipe, Origin)>, FileError> {
    Ok(peek(folder)?.map(|(Settings(recipe), state)| (recipe, state.origin)))
}

/// What the run in a folder committed last, for a process that does not own the folder.
pub(super) fn committed(folder: &Path) -> Result<(RunRecipe, State), FileError> {
    let (Settings(recipe), state) =
        peek(folder)?.ok_or_else(|| FileError::new(folder, "is not the folder of a run"))?;
    recipe.validate().at(folder)?;
    Ok((recipe, state))
}

fn peek(folder: &Path) -> Result<Option<(Settings, State)>, FileError> {
    if OwnedFolder::belongs_to(folder, JOB.name) { JobFolder::peek(folder, JOB) } else { Ok(None) }
}

/// A recipe less the keys that may change when a run resumes, since they do not decide what it learns.
#[derive(Serialize, Deserialize)]
#[serde(from = "RunRecipe")]
struct Settings(RunRecipe);

impl From<RunRecipe> for Settings {
    fn from(mut recipe: RunRecipe) -> Self {
        recipe.training.skip_bad_shards = false;
        let (monitor, storage, slurm) = (Monitor::default(), Storage::default(), Slurm::default());
        Self(RunRecipe { monitor, storage, slurm, ..recipe })
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    /// The last one that was finished.
    pub generation: u32,
    pub best_generation: u32,
    /// What that was after each of the last few generations before, oldest first. Self-play lags
    /// behind by as many.
    #[serde(default)]
    pub earlier_best: Vec<u32>,
    pub step: u64,
    pub games: u64,
    pub spent: Spent,
    origin: Origin,
    events: usize,
    /// Whether a network must hold its own against generation 0 to be promoted.
    #[serde(default)]
    pub guards_start: bool,
    /// The steps of checkpoints that are yet to be removed.
    #[serde(default)]
    superseded: Vec<u64>,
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
}

pub(super) struct RunFolder<'a> {
    recipe: &'a RunRecipe,
    job: JobFolder<Settings>,
    checkpoints: Checkpoints,
    events: Vec<Event>,
    pub state: State,
    /// The checkpoint that the last generation kept, which the next one trains.
    pub learner: Learner,
    /// The network that was promoted last.
    pub best: Arc<Weights>,
    /// The given weights, which no promoted network may be weaker than.
    pub start: Option<Arc<Weights>>,
}

impl<'a> RunFolder<'a> {
    pub fn open<G: Game>(
        path: &Path,
        recipe: &'a RunRecipe,
        init: Option<&Weights>,
        progress: &dyn Progress,
    ) -> Result<Self, FileError> {
        let (job, state) = JobFolder::claim::<State>(path, JOB, recipe.clone().into())?;
        // Not every folder within: `rate` may be at work in one of its own.
        for name in Stock::ALL.map(Stock::folder).into_iter().chain([NETWORKS]) {
            let written = job.join(name);
            written.exists().then(|| remove_drafts(&written)).transpose()?;
        }
        let checkpoints = Checkpoints::within(path);
        let mut state = if let Some(state) = state {
            state
        } else {
            let first =
                init.cloned().unwrap_or_else(|| Weights::random::<G>(recipe.network, recipe.seed));
            first.save(&network_path(path, 0))?;
            checkpoints.save(0, &Learner::new(&first))?;
            State { origin: Origin::of(init), guards_start: init.is_some(), ..State::default() }
        };
        state.origin.check(init, path)?;
        let learner = checkpoints.load::<G>(state.step)?;
        let best = Arc::new(load_best::<G>(path, state.best_generation)?);
        let start = match network_path(path, 0) {
            _ if !state.guards_start => None,
            file if file.exists() => Some(Arc::new(Weights::load::<G>(&file)?)),
            // The best so far has held its own against it, and so stands in for it.
            _ => Some(Arc::clone(&best)),
        };
        let events = metrics::recall(path, state.events, progress)?;
        state.events = events.len();
        stored::store(recipe, path)?;
        job.commit(&state)?;
        metrics::write(path, &events)?;
        let mut folder = Self { recipe, job, checkpoints, events, state, learner, best, start };
        folder.follow_up()?;
        Ok(folder)
    }

    /// The newest generations' matches against the fixed opponent, newest first.
    pub fn strengths(&self) -> impl Iterator<Item = &Strength> {
        self.events.iter().rev().filter_map(|event| match event {
            Event::Generation(summary) => summary.strength.as_ref(),
            _ => None,
        })
    }

    /// The network that plays the games of a generation, which is within the lag of the next.
    pub fn selfplay_network<G: Game>(&self, generation: u32) -> Result<Arc<Weights>, FileError> {
        match self.state.plays_for(generation, self.recipe.selfplay.lag) {
            Some(earlier) if earlier != self.state.best_generation => {
                Weights::load::<G>(&network_path(self.path(), earlier)).map(Arc::new)
            }
            _ => Ok(Arc::clone(&self.best)),
        }
    }

    pub fn path(&self) -> &Path {
        self.job.path()
    }

    pub fn commit(&mut self, finished: Finished) -> Result<(), FileError> {
        let Finished { learner, network, points, kept, summary } = finished;
        network.save(&network_path(self.path(), summary.generation))?;
        self.checkpoints.save(summary.step, &learner)?;
        self.learner = learner;
        let (earlier, lag) = (&mut self.state.earlier_best, self.recipe.selfplay.lag as usize);
        earlier.push(self.state.best_generation);
        earlier.drain(..earlier.len().saturating_sub(lag));
        if summary.promoted {
            (self.best, self.state.best_generation) = (network, summary.generation);
        }
        self.state.superseded.extend(Some(self.state.step).filter(|&old| old != summary.step));
        (self.state.generation, self.state.step) = (summary.generation, summary.step);
        self.state.games += summary.games;
        self.state.spent = Spent { seconds: summary.seconds, cpu_seconds: summary.cpu_seconds };
        self.events.extend(points.into_iter().map(Event::Validation).chain(kept.map(Event::Kept)));
        self.events.push(Event::Generation(Box::new(summary)));
        self.state.events = self.events.len();
        metrics::write(self.path(), &self.events)?;
        // This generation has all its shards, and without a lag the next cannot have begun. A draft
        // that a late task holds open does no harm.
        let all = self.job.join(TASK_DRAFTS);
        let _ = fs::remove_dir_all(if lag == 0 {
            all
        } else {
            all.join(self.state.generation.to_string())
        });
        unfinished::discard(self.path())?;

        self.job.commit(&self.state)?;

        self.follow_up()
    }

    /// What comes after a commit, and is done again on resuming in case it was cut short.
    fn follow_up(&mut self) -> Result<(), FileError> {
        self.best.save(&self.job.join(BEST))?;
        if self.checkpoints.remove(&mut self.state.superseded)? {
            self.job.commit(&self.state)?;
        }
        prune(Stocks { recipe: self.recipe, folder: self.path() }, &self.state)
    }

    /// Counts the time of a generation that was cut short.
    pub fn record_time(&mut self, spent: Spent) -> Result<(), FileError> {
        self.state.spent = spent;
        self.job.commit(&self.state)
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
