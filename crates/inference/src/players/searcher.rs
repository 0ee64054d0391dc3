use std::sync::Arc;
use std::time::Duration;

use pathozero_rules::{Game, History, derive_seed};
use pathozero_weights::Weights;

use super::{Choice, Player, PlayerError};
use crate::mcts::{Budget, Goal, Search, Selection};
use crate::{CpuEvaluator, Evaluator, Playout};

/// Plays by tree search.
#[derive(Debug)]
pub struct MctsPlayer<G: Game, E> {
    search: Search<G>,
    evaluator: E,
    selection: Selection,
    goal: Goal,
    clock: Option<Duration>,
}

impl<G: Game, E: Evaluator<G>> MctsPlayer<G, E> {
    /// A player that searches with any evaluator.
    pub fn new(evaluator: E, selection: Selection, goal: Goal) -> Self {
        Self { search: Search::new(selection, 0), evaluator, selection, goal, clock: None }
    }
}

impl<G: Game> MctsPlayer<G, CpuEvaluator<G>> {
    /// PUCT with a network.
    pub fn network(weights: &Arc<Weights>, goal: Goal) -> Self {
        Self::new(CpuEvaluator::new(Arc::clone(weights)), Selection::PUCT, goal)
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
        self.search = Search::new(self.selection, seed);
        self.evaluator.reseed(derive_seed(&[seed, 1]));
    }

    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError> {
        let mut goal = self.goal;
        if let Goal::Play(Budget { time, .. }) = &mut goal {
            *time = time.iter().copied().chain(self.clock).min();
        }
        Ok(self.search.run(game.current(), goal, &mut self.evaluator))
    }

    fn limit_time(&mut self, per_move: Option<Duration>) {
        self.clock = per_move;
    }
}
