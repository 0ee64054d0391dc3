//! One game of a network against itself, which pauses whenever it needs an evaluation.

use pathozero_data::SearchTarget;
use pathozero_inference::mcts::{Goal, Gumbel, Search, Selection};
use pathozero_inference::{Evaluation, Evaluator, Leaf};
use pathozero_jobs::Wanted;
use pathozero_rules::{Game, History};

use super::Searched;

/// Asking whether to go on may read the clock, which costs too much to do for each leaf.
const LEAVES_BETWEEN_CHECKS: usize = 16;

/// How a network plays itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    /// The search for each move.
    pub gumbel: Gumbel,
    /// A game that does not begin in the set-up takes the most even of this many starts.
    pub balance: u32,
}

impl From<Gumbel> for Method {
    /// Games from any start that comes.
    fn from(gumbel: Gumbel) -> Self {
        Self { gumbel, balance: 1 }
    }
}

pub(super) struct NetworkGame<G: Game> {
    goal: Goal,
    search: Search<G>,
    /// The starts that are yet to be judged. Play begins when there are none.
    starts: Vec<G>,
    /// How far from even the start of `history` was judged to be.
    imbalance: f32,
    history: History<G>,
    searches: Vec<SearchTarget<G::Move>>,
}

impl<G: Game> NetworkGame<G> {
    /// A game from the most even of `starts`, which must not be empty.
    pub fn new(gumbel: Gumbel, mut starts: Vec<G>, seed: u64) -> Self {
        let history = History::new(starts[0].clone());
        if starts.len() == 1 {
            starts.clear();
        }
        let mut game = Self {
            goal: Goal::Explore(gumbel),
            search: Search::new(Selection::PUCT, seed),
            starts,
            imbalance: f32::INFINITY,
            history,
            searches: Vec::new(),
        };
        if game.starts.is_empty() {
            game.begin_move();
        }
        game
    }

    /// What must be [supplied](Self::supply) next, or `None` once the game is over.
    pub fn leaf(&self) -> Option<Leaf<'_, G>> {
        let start = self.starts.last().map(|position| Leaf { position, moves: &[] });
        start.or_else(|| self.search.leaf())
    }

    /// Takes the evaluation of the [leaf](Self::leaf), and plays on to the next.
    pub fn supply(&mut self, evaluation: &Evaluation) {
        if let Some(start) = self.starts.pop() {
            if evaluation.value.0.abs() < self.imbalance {
                (self.history, self.imbalance) = (History::new(start), evaluation.value.0.abs());
            }
            if self.starts.is_empty() {
                self.begin_move();
            }
        } else {
            self.search.supply(evaluation);
            if self.search.next_leaf().is_none() {
                self.make_move();
                self.begin_move();
            }
        }
    }

    /// Plays to the end one leaf at a time, for as long as the game is wanted.
    pub fn play(
        mut self,
        evaluator: &mut dyn Evaluator<G>,
        wanted: Wanted<'_>,
    ) -> Option<Searched<G>> {
        self.search.postpone_moves();
        let mut evaluation = Evaluation::default();
        while wanted() {
            for _ in 0..LEAVES_BETWEEN_CHECKS {
                let Some(leaf) = self.leaf() else { return Some(self.finish()) };
                evaluator.evaluate_one(leaf.position, leaf.moves, &mut evaluation);
                self.supply(&evaluation);
            }
        }
        None
    }

    pub fn finish(self) -> Searched<G> {
        (self.history, self.searches)
    }

    /// Searches up to the first leaf, making any moves that need no evaluation.
    fn begin_move(&mut self) {
        while self.history.current().outcome().is_none() {
            self.search.begin(self.history.current(), self.goal);
            if self.search.next_leaf().is_some() {
                return;
            }
            self.make_move();
        }
    }

    fn make_move(&mut self) {
        let choice = self.search.choice();
        self.history.play_unchecked(choice.chosen);
        self.searches.push(SearchTarget { policy: choice.policy, value: choice.value });
    }
}
