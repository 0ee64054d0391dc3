//! Monte Carlo tree search over whole moves, with proven wins and losses.
//!
//! A search stops at each leaf that needs judging, so its caller can batch the leaves of many.

mod completed;
mod decision;
mod formulas;
mod gumbel;
mod selection;
mod tree;

use std::time::{Duration, Instant};

use pathozero_rules::{Game, MoverValue, Outcome, Rng, seeded_rng};

pub use gumbel::Gumbel;
pub use selection::Selection;

use crate::{Choice, Evaluation, Evaluator, Leaf};
use gumbel::Halving;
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
    selection: Selection,
    goal: Goal,
    rng: Rng,
    halving: Option<Halving<G>>,
    started: Instant,
    /// Simulations counted against the goal.
    spent: u32,
    /// The simulation in progress, from the root to the leaf that waits for its evaluation.
    path: Vec<NodeId>,
    leaf_moves: Vec<G::Move>,
    priors: Vec<f32>,
}

impl<G: Game> Search<G> {
    /// A search with an empty tree.
    pub fn new(selection: Selection, seed: u64) -> Self {
        Self {
            tree: Tree::default(),
            selection,
            goal: Goal::Play(Budget::default()),
            rng: seeded_rng(&[seed]),
            halving: None,
            started: Instant::now(),
            spent: 0,
            path: Vec::new(),
            leaf_moves: Vec::new(),
            priors: Vec::new(),
        }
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
        match goal {
            Goal::Play(_) if self.path.is_empty() => self.tree.keep_subtree(position),
            _ => self.tree.clear(),
        }
        self.path.clear();
        if self.tree.is_empty() {
            self.tree.add(position.clone());
            self.path.extend(self.tree[ROOT].proof.is_none().then_some(ROOT));
        }
    }

    /// The leaf that must be [supplied](Self::supply) next, or `None` when the search is over.
    pub fn next_leaf(&mut self) -> Option<Leaf<'_, G>> {
        while self.path.is_empty() {
            if self.is_over() {
                return None;
            }
            self.simulate();
        }
        let position = &self.tree[*self.path.last()?].position;
        self.leaf_moves.clear();
        position.append_moves(&mut self.leaf_moves);
        Some(Leaf { position, moves: &self.leaf_moves })
    }

    /// Takes the evaluation of the leaf that [`next_leaf`](Self::next_leaf) gave.
    pub fn supply(&mut self, evaluation: &Evaluation) {
        let Some(leaf) = self.path.pop() else { return };
        self.priors.clone_from(&evaluation.logits);
        formulas::softmax(&mut self.priors);
        // No move is ruled out by its prior, and an evaluator that overflows cannot poison the tree.
        self.priors.iter_mut().for_each(|prior| *prior = prior.max(1e-12));
        let value = Some(evaluation.value.0.clamp(-1.0, 1.0)).filter(|value| !value.is_nan());
        self.tree.expand(leaf, MoverValue(value.unwrap_or(0.0)), &self.leaf_moves, &self.priors);
        self.back_up();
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
            _ => decision::by_visits(&self.tree),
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
        out_of_budget || self.tree[ROOT].proof.is_some() || self.tree.is_full()
    }

    /// Descends to a new position. The path is left in place if that needs evaluating.
    fn simulate(&mut self) {
        let (mut node, mut edge) = (ROOT, self.root_edge());
        self.path.push(ROOT);
        let end = loop {
            match self.tree.child(node, edge) {
                None => break self.tree.open(node, edge),
                Some(child) if self.tree[child].proof.is_some() => {
                    self.tree.revisit(child);
                    break child;
                }
                Some(child) => {
                    self.path.push(child);
                    (node, edge) = (child, self.selection.select(&self.tree, child));
                }
            }
        };
        let proof = self.tree[end].proof;
        let is_decisive = proof.is_some_and(|proof| proof.outcome != Outcome::Draw);
        match &mut self.halving {
            Some(halving) if is_decisive => halving.refund(),
            _ => self.spent += 1,
        }
        match proof {
            Some(_) => self.back_up(),
            None => self.path.push(end),
        }
    }

    fn root_edge(&mut self) -> usize {
        let Goal::Explore(gumbel) = self.goal else {
            return self.selection.select(&self.tree, ROOT);
        };
        let halving =
            self.halving.get_or_insert_with(|| Halving::new(gumbel, &self.tree, &mut self.rng));
        self.tree.find(ROOT, halving.next(&self.tree)).expect("candidates are moves of the root")
    }

    fn back_up(&mut self) {
        while let Some(node) = self.path.pop() {
            self.tree.refresh(node);
        }
    }
}
