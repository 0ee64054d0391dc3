use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use pathozero_rules::{Game, History, MoverValue, Rng, Seat, derive_seed, seeded_rng};
use pathozero_weights::Weights;
use rand::seq::IndexedRandom;

use super::winning::HeldWins;
use super::{Choice, MctsSpec, Player, PlayerError, Thinking};
use crate::driver::at_once;
use crate::mcts::{Analysis, Budget, Goal, Search, Selection};
use crate::prover::Prover;
use crate::{Batcher, Evaluator, Network, Playout};

/// Plays by tree search. With a large budget it tries to prove a position that looks won, and then
/// follows the proof.
#[derive(Debug)]
pub struct MctsPlayer<G: Game, E> {
    search: Search<G>,
    /// One for each thread.
    evaluators: Vec<E>,
    goal: Goal,
    temperature: f32,
    clock: Option<Duration>,
    rng: Rng,
    wins: HeldWins<G>,
    /// The forced win that the last choice follows, if the tree does not show it.
    winning_line: Option<(Seat, Vec<G::Move>)>,
}

impl<G: Game, E: Evaluator<G>> MctsPlayer<G, E> {
    /// A player that searches with any evaluator.
    pub fn new(evaluator: E, selection: Selection, goal: Goal) -> Self {
        Self {
            search: Search::new(selection, 0).leaving_time_for_proofs(),
            evaluators: vec![evaluator],
            goal,
            temperature: 0.0,
            clock: None,
            rng: seeded_rng(&[]),
            wins: HeldWins::new(),
            winning_line: None,
        }
    }

    /// A player that a user has named. Each thread gets a clone of the evaluator.
    ///
    /// A budget of nodes is to give the same games on any device. One of time cannot, so it takes the
    /// faster form of a network.
    pub fn as_specified(mut evaluator: E, selection: Selection, spec: MctsSpec) -> Self
    where
        E: Clone,
    {
        if let Some(network) = evaluator.as_network().filter(|_| spec.budget.time.is_some()) {
            network.quantise();
        }
        Self {
            evaluators: vec![evaluator.clone(); spec.threads.max(1)],
            temperature: spec.temperature,
            ..Self::new(evaluator, selection, Goal::Play(spec.budget))
        }
    }

    async fn decide(
        &mut self,
        position: &G,
        batcher: Option<&Batcher<'_>>,
    ) -> Result<Choice<G::Move>, PlayerError>
    where
        E: Send,
    {
        let mut goal = self.goal;
        if let Goal::Play(Budget { time, .. }) = &mut goal {
            *time = time.iter().copied().chain(self.clock).min();
        }
        let mut choice = match (goal, &mut self.evaluators[..]) {
            (Goal::Play(budget), several @ [_, _, ..]) => {
                self.search.run_on_threads(position, budget, several)
            }
            (_, evaluators) => self.search.think(position, goal, &mut evaluators[0], batcher).await,
        };
        if let Some(limits) =
            self.search.left_for_proof().filter(|_| self.wins.line(position).is_none())
        {
            let (mover, wanted) = ([position.mover()], || !self.search.is_stopped());
            let mut prover = Prover::default();
            let found =
                prover.think(position, &mover, limits, &mut self.evaluators[0], batcher, &wanted);
            found.await.win().inspect(|win| self.wins.add(position, win));
        }
        // A win that the tree has found is a short one, so it comes first.
        let line = self.wins.line(position).filter(|_| !self.search.is_proven());
        self.winning_line = line.map(|line| (position.mover(), line));
        if let Some((_, line)) = &self.winning_line {
            choice = Choice {
                chosen: line[0],
                policy: vec![(line[0], 1.0)],
                value: Some(MoverValue(1.0)),
            };
        }
        let failures = self.evaluators.iter_mut().filter_map(|it| it.as_network()?.take_failure());
        if let Some(failure) = failures.reduce(|first, _| first) {
            self.search.reset(0);
            return Err(PlayerError::Host(failure.0));
        }
        if self.temperature > 0.0 {
            choice.chosen = self.draw_move(&choice);
        }
        Ok(choice)
    }

    fn draw_move(&mut self, choice: &Choice<G::Move>) -> G::Move {
        let top = choice.policy.iter().map(|&(_, share)| share).fold(0.0, f32::max);
        let weight = |&(_, share): &(_, f32)| (share / top).powf(self.temperature.recip());
        choice.policy.choose_weighted(&mut self.rng, weight).map_or(choice.chosen, |drawn| drawn.0)
    }
}

impl<G: Game> MctsPlayer<G, Network> {
    /// PUCT with a network.
    pub fn network(weights: &Arc<Weights>, goal: Goal) -> Self {
        Self::new(Network::new(Arc::clone(weights)), Selection::PUCT, goal)
    }

    /// Plays the next game with these weights and this goal, and keeps the memory of its tree.
    pub fn change(&mut self, weights: &Arc<Weights>, goal: Goal) {
        self.goal = goal;
        if !Arc::ptr_eq(self.evaluators[0].weights(), weights) {
            self.evaluators.fill(Network::new(Arc::clone(weights)));
        }
    }
}

impl<G: Game> MctsPlayer<G, Playout> {
    /// UCT with random playouts.
    pub fn rollout(budget: Budget) -> Self {
        Self::new(Playout::default(), Selection::UCT, Goal::Play(budget))
    }
}

impl<G: Game, E: Evaluator<G> + Send> Player<G> for MctsPlayer<G, E> {
    fn new_game(&mut self, seed: u64) {
        self.search.reset(seed);
        (self.wins, self.winning_line) = (HeldWins::new(), None);
        self.rng = seeded_rng(&[seed, 0]);
        for (thread, evaluator) in (1..).zip(&mut self.evaluators) {
            evaluator.reseed(derive_seed(&[seed, thread]));
        }
    }

    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError> {
        at_once(self.decide(game.current(), None))
    }

    fn think<'a>(&'a mut self, game: &'a History<G>, batcher: &'a Batcher<'_>) -> Thinking<'a, G> {
        Box::pin(self.decide(game.current(), Some(batcher)))
    }

    fn limit_time(&mut self, per_move: Option<Duration>) {
        self.clock = per_move;
    }

    fn stop_when(&mut self, signal: Arc<AtomicBool>) {
        self.search.stop_when(signal);
    }

    fn analysis(&self) -> Option<Analysis<G::Move>> {
        let mut analysis = self.search.analysis()?;
        if let Some((winner, line)) = &self.winning_line {
            analysis.adopt_win(*winner, line);
        }
        Some(analysis)
    }
}
