//! The loop: play, prove, train, gate, promote.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use pathozero_data::{MixError, ShardCache, write_shard};
use pathozero_device::Device;
use pathozero_jobs::Progress;
use pathozero_model::Learner;
use pathozero_report::metrics::{Event, GenerationSummary, Kept};
use pathozero_rules::Game;
use pathozero_weights::{Provenance, Weights};

use super::actor::{Networks, Played, Report};
use super::clock::Clock;
use super::folder::RunFolder;
use super::gate::{Gatekeeper, Verdict};
use super::replay::{Kind, ReplayBuffer};
use super::snapshot::Snapshot;
use super::stage::Stage;
use super::status::describe;
use super::worker::Worker;
use crate::checkpoint::TrainState;
use crate::dataset::{Dataset, Sources};
use crate::error::{TrainingError, stop_if_asked};
use crate::recipe::{Recipe, RunRecipe, Slurm, Storage, TrainRecipe};
use crate::trainer::Trainer;

/// A generation often gains less than its held-out games can show. So training goes back to the
/// minimum only if its last loss is higher by more than this share. The minimum plays either way.
const VALIDATION_NOISE: f32 = 0.005;

pub(super) struct TrainingLoop<'a, 'r, G: Game> {
    pub worker: &'a Worker<'a, G>,
    /// On a cluster, the actor's tasks prove the endgames too.
    pub is_local: bool,
    pub replay: ReplayBuffer<'a>,
    /// The user's sources, which are mixed with the replay buffer.
    pub given: Sources,
    pub cache: &'a ShardCache<G>,
    /// The way to the actor, and the way back.
    pub networks: &'a Networks,
    pub inbox: Receiver<Report>,
    pub folder: &'a mut RunFolder<'r>,
    /// What the generation has done so far, should it be interrupted.
    pub snapshot: &'a mut Snapshot,
    pub clock: &'a Clock<'a>,
    pub device: &'a Device,
}

/// What a generation has trained.
struct Candidate {
    /// What the next generation trains.
    checkpoint: Learner,
    /// The playing weights at the validation minimum.
    network: Arc<Weights>,
    /// The step that training reached, which may be past the checkpoint's.
    step: u64,
    /// `None` if there was nothing to validate on.
    kept: Option<Kept>,
}

impl<G: Game> TrainingLoop<'_, '_, G> {
    pub fn run(mut self, last_generation: u32) -> Result<(), TrainingError> {
        while self.generation() <= last_generation {
            stop_if_asked(self.clock)?;
            let games = self.play()?;
            self.prove()?;
            let candidate = self.train(&games)?;
            let verdict = self.gate(&candidate)?;
            self.promote(&games, candidate, verdict)?;
        }
        Ok(())
    }

    /// Waits for the actor, which may have begun these games while the last generation trained.
    fn play(&mut self) -> Result<Played, TrainingError> {
        let generation = self.generation();
        if self.is_local {
            let games = Kind::GAMES.map(|kind| self.replay.amount(kind, generation));
            self.clock.stage(generation, "self-play", games.iter().sum());
        } else {
            self.clock.stage(generation, "tasks", self.replay.tasks(generation).len() as u64);
        }
        for report in &self.inbox {
            match report {
                Report::Played(games) => return Ok(games),
                Report::Advanced(units, time) => {
                    self.clock.advance(units);
                    self.snapshot.log.selfplay_seconds += time.as_secs_f64();
                }
            }
        }
        Err(TrainingError::Interrupted)
    }

    /// Makes the shards of endgames that are missing.
    fn prove(&self) -> Result<(), TrainingError> {
        let generation = self.generation();
        if !self.is_local {
            return stop_if_asked(self.clock);
        }
        let network = self.networks.get(generation).expect("its games have been played");
        self.clock.stage(generation, "endgames", self.replay.amount(Kind::Endgames, generation));
        for shard in self.replay.shards(&[Kind::Endgames], generation) {
            stop_if_asked(self.clock)?;
            match shard.find::<G>(self.clock) {
                Some(_) => self.clock.advance(shard.size()),
                None => write_shard(&shard.path, &self.worker.make(&shard, &network, self.clock)?)?,
            }
        }
        Ok(())
    }

    /// Trains the last generation's checkpoint on the replay buffer.
    fn train(&mut self, games: &Played) -> Result<Candidate, TrainingError> {
        let (recipe, generation, started) = (self.replay.recipe, self.generation(), Instant::now());
        let learning =
            &TrainRecipe { seed: Stage::Training.seed(recipe, generation), ..recipe.learning() };
        let (data, first) = (self.dataset(learning)?, self.folder.state.step);
        let (steps, progress) = (first..first + recipe.training.steps, self.clock);
        let mut trainer =
            Trainer { recipe: learning, data, generation, steps, device: self.device, progress };

        let Snapshot { training, log } = &mut *self.snapshot;
        let state = training.get_or_insert_with(|| {
            let blocks = recipe.network.at(generation).blocks;
            TrainState::new(self.folder.checkpoint.deepened::<G>(blocks, learning.seed), first)
        });
        self.clock.stage(generation, "training", recipe.training.steps);
        self.clock.advance(state.model.standing.step.saturating_sub(first));
        let mut train = || {
            while !trainer.is_done(state) {
                log.points.extend(trainer.advance(state)?);
            }
            trainer.kept(state)
        };
        let kept = train();
        log.train_seconds += started.elapsed().as_secs_f64();

        let (kept, model) = (kept?, state.model.clone());
        let has_overfitted = (kept.as_ref().zip(log.points.last()))
            .is_some_and(|(kept, last)| last.followed > (1.0 + VALIDATION_NOISE) * kept.loss);
        Ok(Candidate {
            kept,
            network: self.network_of(&model.kept, games),
            checkpoint: if has_overfitted { model.kept } else { model.latest },
            step: model.standing.step,
        })
    }

    /// A candidate that did not beat the weights that it began with plays no match for promotion.
    fn gate(&self, candidate: &Candidate) -> Result<Verdict, TrainingError> {
        let Self { replay: ReplayBuffer { recipe, .. }, device, clock, .. } = *self;
        let gatekeeper = Gatekeeper { recipe, generation: self.generation(), device, clock };
        let mut verdict = Verdict::default();
        if candidate.kept.as_ref().is_none_or(|kept| kept.improved) {
            verdict = gatekeeper.judge::<G>(&candidate.network, self.folder)?;
        }
        stop_if_asked(clock)?;
        // This match decides nothing, so the generation stands even if it is cut short.
        verdict.monitor = gatekeeper.monitor::<G>(&candidate.network)?;
        verdict.monitor.take_if(|_| clock.interrupted());
        Ok(verdict)
    }

    /// Commits the generation, and hands the best network to self-play.
    fn promote(
        &mut self,
        Played { totals, batch_fill }: &Played,
        Candidate { checkpoint, network, step, kept }: Candidate,
        verdict: Verdict,
    ) -> Result<(), TrainingError> {
        let (recipe, generation, spent) =
            (self.replay.recipe, self.generation(), self.clock.spent());
        let log = std::mem::take(self.snapshot).log;
        let summary = GenerationSummary {
            generation,
            step,
            seconds: spent.seconds,
            cpu_seconds: spent.cpu_seconds,
            games: totals.games,
            samples: totals.samples,
            endgames: self.replay.amount(Kind::Endgames, generation),
            mean_turns: totals.mean_turns(),
            first_seat_score: totals.first_seat_score(),
            selfplay_seconds: log.selfplay_seconds,
            batch_fill: *batch_fill,
            trained_samples: (step - self.folder.state.step) * recipe.training.batch_size as u64,
            train_seconds: log.train_seconds,
            promoted: verdict.promoted,
            gate: verdict.gate,
            start: verdict.start,
            strength: verdict.monitor,
        };
        let status = describe(&summary, kept.as_ref(), self.folder.events());
        let events = log.points.into_iter().map(Event::Validation).chain(kept.map(Event::Kept));
        self.folder.commit(checkpoint, network, events, summary)?;
        self.networks.release(generation + 1 + recipe.selfplay.lag, Arc::clone(&self.folder.best));
        self.networks.forget(generation);
        self.clock.note(&status);
        Ok(())
    }

    fn generation(&self) -> u32 {
        self.folder.state.generation + 1
    }

    fn dataset(&self, recipe: &TrainRecipe) -> Result<Dataset<G>, TrainingError> {
        let mut sources = self.replay.sources(self.generation());
        sources.training.extend_from_slice(&self.given.training);
        sources.validation.extend_from_slice(&self.given.validation);
        loop {
            match Dataset::read(&sources, recipe, self.cache, self.clock) {
                // By chance, all of a tiny source's games may be held out. Training needs them more.
                Err(TrainingError::Data(MixError::NoSamples(name)))
                    if let Some(source) =
                        sources.training.iter_mut().find(|it| it.name == name && !it.whole) =>
                {
                    source.whole = true;
                }
                read => return read,
            }
        }
    }

    fn network_of(&self, checkpoint: &Learner, games: &Played) -> Arc<Weights> {
        // Weights are passed around, and a site's accounts, paths and limits should not go with them.
        let (slurm, storage) = (Slurm::default(), Storage::default());
        let recipe = RunRecipe { storage, slurm, ..self.replay.recipe.without_paths() };
        let mut weights = checkpoint.playing_weights();
        weights.provenance = Provenance {
            seed: recipe.seed,
            generation: self.generation(),
            steps: checkpoint.steps(),
            games: self.folder.state.games + games.totals.games,
            recipe: recipe.to_toml(),
            ..Provenance::default()
        };
        Arc::new(weights)
    }
}

/// However the loop ends, even by a panic, the actor must not go on waiting for a network.
impl<G: Game> Drop for TrainingLoop<'_, '_, G> {
    fn drop(&mut self) {
        self.clock.stop();
    }
}
