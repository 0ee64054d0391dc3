//! Monte Carlo tree search over whole moves, with proven wins and losses.
//!
//! A search stops at each leaf that needs judging, so its caller can batch the leaves of many.

mod analysis;
mod completed;
mod decision;
mod descent;
mod formulas;
mod gumbel;
mod postponed;
mod selection;
mod threads;
mod tree;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pathozero_rules::{Game, Rng, seeded_rng};

pub use analysis::{Analysis, Candidate};
pub use gumbel::Gumbel;
pub use selection::Selection;
pub use tree::Proof;

use crate::{Choice, Evaluation, Evaluator, Leaf};
use gumbel::Halving;
use postponed::Postponed;
use tree::{NodeId, ROOT, Tree};

/// When a search for the best move stops. A proof of the root stops it sooner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// New positions, the root included.
    pub nodes: Option<u32>,
    /// Time for the whole move.
    pub time: Option<Duration>,
}

impl Budget {
    /// This many nodes, however long they take.
    pub const fn nodes(nodes: u32) -> Self {
        Self { nodes: Some(nodes), time: None }
    }
}

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The best move, building on the last search's tree.
    Play(Budget),
    /// A varied but good move, and a policy to learn from.
    Explore(Gumbel),
}

/// One tree, and the search in progress on it.
#[derive(Debug)]
pub struct Search<G: Game> {
    tree: Tree<G>,
    play_selection: Selection,
    goal: Goal,
    rng: Rng,
    halving: Option<Halving<G>>,
    started: Instant,
    stop: Arc<AtomicBool>,
    /// Simulations counted against the goal.
    spent: u32,
    /// The simulation in progress, from the root to the leaf that waits for its evaluation.
    path: Vec<NodeId>,
    leaf_moves: Vec<G::Move>,
    priors: Vec<f32>,
    postponed: Option<Postponed<G>>,
}

impl<G: Game> Search<G> {
    /// A search with an empty tree, which follows this rule whenever its goal is to play.
    pub fn new(play_selection: Selection, seed: u64) -> Self {
        Self {
            tree: Tree::default(),
            play_selection,
            goal: Goal::Play(Budget::default()),
            rng: seeded_rng(&[seed]),
            halving: None,
            started: Instant::now(),
            stop: Arc::default(),
            spent: 0,
            path: Vec::new(),
            leaf_moves: Vec::new(),
            priors: Vec::new(),
            postponed: None,
        }
    }

    /// Forgets the tree, and starts its random numbers afresh.
    pub fn reset(&mut self, seed: u64) {
        self.forget();
        self.rng = seeded_rng(&[seed]);
    }

    /// While `signal` is set, a search ends as soon as it has a move to give.
    pub fn stop_when(&mut self, signal: Arc<AtomicBool>) {
        self.stop = signal;
    }

    /// Asks for the value alone of the leaves below the root, and reads a node's logits from its
    /// [outputs](Evaluation::outputs) if it ever needs them. The evaluator must [give them](Evaluator::gives_outputs).
    ///
    /// A search finds the same, sooner.
    pub fn postpone_moves(&mut self) {
        self.postponed.get_or_insert_with(Postponed::new);
    }

    /// Searches a position in which the game is not over, judging one leaf at a time.
    pub fn run(
        &mut self,
        position: &G,
        goal: Goal,
        evaluator: &mut impl Evaluator<G>,
    ) -> Choice<G::Move> {
        let mut evaluation = Evaluation::default();
        self.begin(position, goal);
        while let Some(leaf) = self.next_leaf() {
            evaluator.evaluate_one(leaf.position, leaf.moves, &mut evaluation);
            self.supply(&evaluation);
        }
        self.choice()
    }

    /// Turns to a position in which the game is not over.
    pub fn begin(&mut self, position: &G, goal: Goal) {
        (self.goal, self.halving, self.started, self.spent) = (goal, None, Instant::now(), 0);
        if matches!(goal, Goal::Play(_)) && self.path.is_empty() {
            self.keep_subtree(position);
        } else {
            self.forget();
        }
        if self.tree.is_empty() {
            self.tree.add(position.clone());
            self.path.extend(self.tree[ROOT].proof.is_none().then_some(ROOT));
        }
    }

    /// The leaf that must be [supplied](Self::supply) next, or `None` when the search is over.
    pub fn next_leaf(&mut self) -> Option<Leaf<'_, G>> {
        let mut path = std::mem::take(&mut self.path);
        while path.is_empty() && !self.is_over() {
            self.descend(&mut path);
        }
        self.path = path;
        self.leaf_moves.clear();
        let leaf = *self.path.last()?;
        if leaf == ROOT || !self.postponed.as_ref().is_some_and(Postponed::has_room) {
            self.tree[leaf].position.append_moves(&mut self.leaf_moves);
        }
        self.leaf()
    }

    /// The leaf that [`next_leaf`](Self::next_leaf) gave, until it is supplied.
    pub fn leaf(&self) -> Option<Leaf<'_, G>> {
        Some(Leaf { position: &self.tree[*self.path.last()?].position, moves: &self.leaf_moves })
    }

    /// Takes the evaluation of the leaf that [`next_leaf`](Self::next_leaf) gave.
    pub fn supply(&mut self, evaluation: &Evaluation) {
        if let (Some(postponed), Some(&leaf)) = (&mut self.postponed, self.path.last())
            && self.leaf_moves.is_empty()
        {
            postponed.keep(leaf, &evaluation.outputs);
        }
        self.priors.clone_from(&evaluation.logits);
        self.selection().to_priors(&mut self.priors);
        self.tree.complete(&mut self.path, evaluation.value, &self.leaf_moves, &self.priors);
    }

    /// What has been found so far, unless no search has begun.
    pub fn analysis(&self) -> Option<Analysis<G::Move>> {
        (!self.tree.is_empty()).then(|| Analysis::of(&self.tree, self.selection()))
    }

    /// The move that the finished search chose.
    pub fn choice(&mut self) -> Choice<G::Move> {
        if self.tree[ROOT].proof.is_some() {
            return decision::by_proof(&self.tree);
        }
        match (self.goal, &mut self.halving) {
            (Goal::Explore(gumbel), Some(halving)) => {
                let (policy, value) = completed::improved_policy(&self.tree, gumbel.value_scale);
                Choice { chosen: halving.winner(&self.tree), policy, value: Some(value) }
            }
            _ => decision::by_visits(&self.tree, self.selection()),
        }
    }

    fn forget(&mut self) {
        self.tree.clear();
        self.path.clear();
        self.postponed.iter_mut().for_each(Postponed::clear);
    }

    fn keep_subtree(&mut self, position: &G) {
        let kept = self.tree.keep_subtree(position);
        if let Some(postponed) = &mut self.postponed {
            postponed.follow(&kept);
            if !kept.is_empty() {
                postponed.catch_up(&mut self.tree, ROOT, self.play_selection);
            }
        }
    }

    const fn selection(&self) -> Selection {
        match self.goal {
            Goal::Play(_) => self.play_selection,
            Goal::Explore(_) => Selection::BELOW_GUMBEL,
        }
    }

    fn is_over(&self) -> bool {
        let out_of_budget = match self.goal {
            Goal::Play(Budget { nodes, time }) => {
                nodes.is_some_and(|nodes| self.spent + 1 >= nodes)
                    || time.is_some_and(|time| self.started.elapsed() >= time)
            }
            Goal::Explore(gumbel) => self.spent >= gumbel.simulations,
        };
        out_of_budget
            || self.tree[ROOT].proof.is_some()
            || self.tree.is_full()
            || self.stop.load(Ordering::Relaxed)
    }
}
