//! One turn of the loop.

mod contests;
mod start;
mod supply;

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use pathozero_data::{MixError, ShardCache};
use pathozero_device::Device;
use pathozero_inference::NewPlayer;
use pathozero_jobs::Progress;
use pathozero_model::Learner;
use pathozero_report::metrics::{GenerationSummary, Kept, ValidationPoint};
use pathozero_rules::Game;
use pathozero_selfplay::Totals;
use pathozero_weights::{Provenance, Weights};

use super::Executor;
use super::clock::{Clock, Spent};
use super::folder::RunFolder;
use super::link::News;
use super::replay::{Stock, Stocks};
use super::stage::Stage;
use super::unfinished::{Log, Unfinished};
use crate::recipe::{Recipe, RunRecipe, Slurm, Storage};
use crate::train::{Course, Plan, Session, TrainingError, stop_if_asked};

pub(super) struct Generation<'a, G: Game> {
    pub recipe: &'a RunRecipe,
    pub number: u32,
    pub folder: &'a RunFolder<'a>,
    pub cache: &'a ShardCache<G>,
    pub quick_player: NewPlayer<'a, G>,
    pub clock: &'a Clock<'a>,
    pub device: &'a Device,
    pub executor: Executor,
    /// The network that plays its games, and how that is going.
    pub selfplay_network: &'a Arc<Weights>,
    pub news: &'a Receiver<News>,
}

/// All that a generation leaves, besides its shards.
pub(super) struct Finished {
    pub learner: Learner,
    pub network: Arc<Weights>,
    pub points: Vec<ValidationPoint>,
    /// `None` if there was nothing to validate on.
    pub kept: Option<Kept>,
    pub summary: GenerationSummary,
}

impl<G: Game> Generation<'_, G> {
    /// Play, prove, train, gate. If it is interrupted, `work` holds what it had done.
    pub fn run(&self, work: &mut Unfinished<G>) -> Result<Finished, TrainingError> {
        let Self { recipe, folder, .. } = *self;
        let Log { points, selfplay_seconds, train_seconds } = &mut work.log;
        let (played, batch_fill) = self.await_games(selfplay_seconds)?;
        self.prove_endgames()?;

        let session = work
            .session
            .get_or_insert_with(|| Session::new(folder.learner.clone(), folder.state.step));
        let kept = timed(train_seconds, || self.train(session, points))?;
        let trainer = &session.trainer;
        let network = self.playing_weights(&trainer.kept, played);

        let improved = kept.as_ref().is_none_or(|kept| kept.improved);
        let gate = if improved { self.gate(&network)? } else { None };
        let is_ahead = improved && gate.as_ref().is_none_or(|gate| gate.score >= recipe.gate.score);
        let (start, promoted) = if is_ahead { self.face_start(&network)? } else { (None, false) };
        stop_if_asked(self.clock)?;
        // This match decides nothing, so the generation stands even if it is cut short.
        let strength = self.monitor(&network)?.filter(|_| !self.clock.interrupted());
        let Spent { seconds, cpu_seconds } = self.clock.spent();
        let summary = GenerationSummary {
            generation: self.number,
            step: trainer.standing.step,
            seconds,
            cpu_seconds,
            games: played.games,
            samples: played.samples,
            endgames: self.stocks().amount(Stock::Endgames, self.number),
            mean_turns: played.mean_turns(),
            first_seat_score: played.first_seat_score(),
            selfplay_seconds: *selfplay_seconds,
            batch_fill,
            trained_samples: (trainer.standing.step - folder.state.step)
                * recipe.training.batch_size as u64,
            train_seconds: *train_seconds,
            promoted,
            gate,
            start,
            strength,
        };
        Ok(Finished {
            learner: trainer.kept.clone(),
            network,
            points: points.clone(),
            kept,
            summary,
        })
    }

    /// `None` if there was nothing to validate on.
    fn train(
        &self,
        session: &mut Session,
        points: &mut Vec<ValidationPoint>,
    ) -> Result<Option<Kept>, TrainingError> {
        let RunRecipe { training, optimiser, validation, .. } = self.recipe;
        let first = self.folder.state.step;
        let (generation, steps, seed) =
            (self.number, first..first + training.steps, self.seed(Stage::Training));
        let (mut sources, validation_sources) = self.stocks().sources(self.number);
        let (device, progress) = (self.device, self.clock);
        let plan =
            Plan { training, optimiser, validation, generation, steps, seed, device, progress };
        let mut course = loop {
            match Course::new(plan.clone(), sources.clone(), &validation_sources, self.cache) {
                // By chance, all of a tiny source's games may be held out. Training needs them more.
                Err(TrainingError::Data(MixError::NoSamples(name)))
                    if let Some(source) =
                        sources.iter_mut().find(|source| source.name == name && !source.whole) =>
                {
                    source.whole = true;
                }
                course => break course?,
            }
        };

        self.begin("training", training.steps);
        self.clock.advance(session.trainer.standing.step.saturating_sub(first));
        while !course.is_over(session) {
            points.extend(course.advance(session)?);
        }
        course.can_validate().then(|| course.kept(&session.trainer)).transpose()
    }

    fn playing_weights(&self, learner: &Learner, played: Totals) -> Arc<Weights> {
        let mut weights = learner.playing_weights();
        weights.provenance = Provenance {
            seed: self.recipe.seed,
            generation: self.number,
            steps: learner.steps(),
            games: self.folder.state.games + played.games,
            // Weights are passed around, and a site's accounts, paths and limits should not go with them.
            recipe: RunRecipe {
                slurm: Slurm::default(),
                storage: Storage::default(),
                ..self.recipe.clone()
            }
            .to_toml(),
            ..Provenance::default()
        };
        Arc::new(weights)
    }

    fn stocks(&self) -> Stocks<'_> {
        Stocks { recipe: self.recipe, folder: self.folder.path() }
    }

    fn seed(&self, stage: Stage) -> u64 {
        stage.seed(self.recipe, self.number)
    }

    fn begin(&self, stage: &str, total: u64) {
        self.clock.begin(&format!("generation {}: {stage}", self.number), total);
    }
}

/// Adds the time that `work` takes to `seconds`, however it ends.
fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *seconds += started.elapsed().as_secs_f64();
    result
}
