//! One turn of the loop.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use pathozero_data::{MixError, ShardCache, read_shard, write_shard};
use pathozero_inference::mcts::{Budget, Goal, Gumbel};
use pathozero_inference::{MctsPlayer, Player, PlayerSpec};
use pathozero_model::{Learner, Trainer};
use pathozero_rules::{Game, derive_seed};
use pathozero_weights::{Provenance, Weights};

use super::clock::{Clock, Spent};
use super::folder::RunFolder;
use super::replay::{Stock, Stocks};
use crate::arena::{Match, NewPlayer};
use crate::metrics::{GenerationSummary, Kept, Strength, ValidationPoint};
use crate::recipe::{Recipe, RunRecipe};
use crate::selfplay::{Series, Totals};
use crate::training::{Course, Plan, TrainingError};
use crate::{Progress, endgames};

pub(super) struct Generation<'a, G: Game> {
    pub recipe: &'a RunRecipe,
    pub number: u32,
    pub folder: &'a RunFolder,
    pub cache: &'a ShardCache<G>,
    pub quick_player: NewPlayer<'a, G>,
    pub clock: &'a Clock<'a>,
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

/// Each has random numbers of its own.
#[derive(Clone, Copy)]
enum Stage {
    SelfPlay,
    Endgames,
    Training,
    Gate,
    Monitor,
}

impl<G: Game> Generation<'_, G> {
    /// `None` if it was interrupted. The shards that were finished are used when it is run again.
    pub fn run(&self) -> Result<Option<Finished>, TrainingError> {
        let Self { recipe, folder, .. } = *self;
        let started = Instant::now();
        let played = self.play_games(Stock::Games)?;
        self.play_games(Stock::ValidationGames)?;
        let selfplay_seconds = started.elapsed().as_secs_f64();
        self.mine_endgames()?;
        if self.clock.interrupted() {
            return Ok(None);
        }

        let started = Instant::now();
        let Some((trainer, points, kept)) = self.train()? else { return Ok(None) };
        let train_seconds = started.elapsed().as_secs_f64();
        let network = self.playing_weights(&trainer.kept, played);

        let improved = kept.as_ref().is_none_or(|kept| kept.improved);
        let gate = if improved { self.gate(&network) } else { None };
        if self.clock.interrupted() {
            return Ok(None);
        }
        // This match decides nothing, so the generation stands even if it is cut short.
        let strength = self.monitor(&network).filter(|_| !self.clock.interrupted());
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
            selfplay_seconds,
            trained_samples: (trainer.standing.step - folder.state.step)
                * recipe.training.batch_size as u64,
            train_seconds,
            promoted: improved && gate.as_ref().is_none_or(|gate| gate.score >= recipe.gate.score),
            gate,
            strength,
        };
        Ok(Some(Finished { learner: trainer.kept, network, points, kept, summary }))
    }

    fn play_games(&self, stock: Stock) -> Result<Totals, TrainingError> {
        let player =
            network_player::<G>(&self.folder.best, Goal::Explore(self.recipe.selfplay.gumbel()));
        let series = Series {
            player: &player,
            seed: self.seed(Stage::SelfPlay),
            lambda: self.recipe.selfplay.lambda as f32,
        };
        let mut totals = Totals::default();
        self.begin("self-play", self.stocks().amount(stock, self.number));
        for lot in self.stocks().lots(stock, self.number) {
            if let Ok(samples) = read_shard::<G>(&lot.path) {
                totals.add(&samples);
                self.clock.advance(lot.indices.end - lot.indices.start);
                continue;
            }
            let mut samples = Vec::new();
            series.play(lot.indices, self.clock, |_, game| {
                samples.extend(game);
                Ok(())
            })?;
            if self.clock.interrupted() {
                break;
            }
            totals.add(&samples);
            write_shard(&lot.path, &samples)?;
        }
        Ok(totals)
    }

    fn mine_endgames(&self) -> Result<(), TrainingError> {
        let mix = &self.recipe.endgames;
        let candidates = mix.simulations as usize;
        let gumbel = Gumbel { simulations: mix.simulations, ..self.recipe.selfplay.gumbel() };
        let gumbel = Gumbel { candidates: gumbel.candidates.min(candidates), ..gumbel };
        let network = network_player::<G>(&self.folder.best, Goal::Explore(gumbel));
        let player = if mix.simulations == 0 { self.quick_player } else { &network };
        self.begin("endgames", self.stocks().amount(Stock::Endgames, self.number));
        for lot in self
            .stocks()
            .lots(Stock::Endgames, self.number)
            .filter(|lot| read_shard::<G>(&lot.path).is_err())
        {
            let seed = derive_seed(&[self.seed(Stage::Endgames), lot.indices.start]);
            let samples =
                endgames::fresh(player, &mix.quotas, lot.indices.count(), seed, self.clock)?;
            if self.clock.interrupted() {
                break;
            }
            write_shard(&lot.path, &samples)?;
        }
        Ok(())
    }

    fn train(&self) -> Result<Option<Trained>, TrainingError> {
        let RunRecipe { training, optimiser, validation, .. } = self.recipe;
        let first = self.folder.state.step;
        let (generation, steps, seed) =
            (self.number, first..first + training.steps, self.seed(Stage::Training));
        let (mut sources, validation_sources) = self.stocks().sources(self.number);
        let plan = Plan { training, optimiser, validation, generation, steps, seed };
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
        let mut trainer = Trainer::new(self.folder.learner.clone(), first);
        let mut points = Vec::from_iter(course.validate(&mut trainer, BTreeMap::new()));
        while !course.is_over(&trainer) {
            let Some(losses) = course.train(&mut trainer, self.clock)? else { return Ok(None) };
            points.extend(course.validate(&mut trainer, losses));
        }
        let kept = course.can_validate().then(|| course.kept(&trainer));
        Ok(Some((trainer, points, kept)))
    }

    fn playing_weights(&self, learner: &Learner, played: Totals) -> Arc<Weights> {
        let mut weights = learner.playing_weights();
        weights.provenance = Provenance {
            seed: self.recipe.seed,
            generation: self.number,
            steps: learner.steps(),
            games: self.folder.state.games + played.games,
            recipe: self.recipe.to_toml(),
            ..Provenance::default()
        };
        Arc::new(weights)
    }

    fn gate(&self, candidate: &Arc<Weights>) -> Option<Strength> {
        let gate = &self.recipe.gate;
        let [candidate, best] = [candidate, &self.folder.best]
            .map(|weights| network_player(weights, Goal::Play(Budget::nodes(gate.nodes))));
        let opponent = format!("generation {}", self.folder.state.best_generation);
        self.play_match(Stage::Gate, [&candidate, &best], gate.pairs, opponent)
    }

    fn monitor(&self, network: &Arc<Weights>) -> Option<Strength> {
        let monitor = &self.recipe.monitor;
        let network = network_player(network, Goal::Play(Budget::nodes(monitor.nodes)));
        let budget = Budget::nodes(monitor.opponent_nodes);
        let rollout = || Box::new(MctsPlayer::rollout(budget)) as Box<dyn Player<G>>;
        self.play_match(
            Stage::Monitor,
            [&network, &rollout],
            monitor.pairs,
            PlayerSpec::Rollout(budget).to_string(),
        )
    }

    fn play_match(
        &self,
        stage: Stage,
        players: [NewPlayer<'_, G>; 2],
        pairs: u32,
        opponent: String,
    ) -> Option<Strength> {
        (pairs > 0).then(|| {
            self.begin("match", pairs.into());
            Match { players, pairs, seed: self.seed(stage), book: None, sprt: None }
                .play(self.clock)
                .strength(opponent)
        })
    }

    fn stocks(&self) -> Stocks<'_> {
        Stocks { recipe: self.recipe, folder: self.folder.path() }
    }

    fn seed(&self, stage: Stage) -> u64 {
        derive_seed(&[self.recipe.seed, self.number.into(), stage as u64])
    }

    fn begin(&self, stage: &str, total: u64) {
        self.clock.begin(&format!("generation {}: {stage}", self.number), total);
    }
}

type Trained = (Trainer, Vec<ValidationPoint>, Option<Kept>);

fn network_player<G: Game>(
    weights: &Arc<Weights>,
    goal: Goal,
) -> impl Fn() -> Box<dyn Player<G>> + Sync {
    move || Box::new(MctsPlayer::network(weights, goal))
}
