//! Monte Carlo tree search over whole moves, with proven wins and losses.
//!
//! A search can pause at each leaf that needs judging, so that a [driver](crate::Driver) batches
//! the leaves of many.

mod analysis;
mod completed;
mod decision;
mod descent;
mod families;
mod formulas;
mod gumbel;
mod handover;
mod leaves;
mod lister;
mod outlook;
mod postponed;
mod selection;
mod threads;
mod tree;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pathozero_rules::{Game, Rng, seeded_rng};

pub use analysis::{Analysis, Candidate};
pub(crate) use families::are_variants;
pub use gumbel::Gumbel;
pub use selection::Selection;
pub use tree::Proof;

use crate::driver::at_once;
use crate::{Batcher, Choice, Evaluator};
use descent::Descent;
use gumbel::Halving;
use lister::Scope;
use postponed::Postponed;
use tree::{NodeId, ROOT, Tree};

/// A search ends when it holds this much.
const MOST_BYTES: usize = 700_000_000;
/// A slow machine copies this much of a tree in a second.
const BYTES_A_SECOND: f64 = 5e8;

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

/// One tree, and the search in progress on it. [Reset](Self::reset) it before changing its evaluator.
#[derive(Debug)]
pub struct Search<G: Game> {
    tree: Tree<G>,
    play_selection: Selection,
    hands_over: bool,
    goal: Goal,
    rng: Rng,
    halving: Option<Halving<G>>,
    started: Instant,
    stop: Arc<AtomicBool>,
    /// Simulations counted against the goal.
    spent: u32,
    /// The simulation in progress, from the root to the leaf that waits for its evaluation.
    path: Vec<NodeId>,
    /// The paths whose leaves are in a batch, one after another, and where each ends.
    sent: Vec<NodeId>,
    sent_ends: Vec<usize>,
    postponed: Postponed<G>,
}

impl<G: Game> Search<G> {
    /// A search with an empty tree, which follows this rule whenever its goal is to play.
    pub fn new(play_selection: Selection, seed: u64) -> Self {
        Self {
            tree: Tree::default(),
            play_selection,
            hands_over: false,
            goal: Goal::Play(Budget::default()),
            rng: seeded_rng(&[seed]),
            halving: None,
            started: Instant::now(),
            stop: Arc::default(),
            spent: 0,
            path: Vec::new(),
            sent: Vec::new(),
            sent_ends: Vec::new(),
            postponed: Postponed::new(),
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

    /// Searches a position in which the game is not over, on this thread alone.
    pub fn run(
        &mut self,
        position: &G,
        goal: Goal,
        evaluator: &mut impl Evaluator<G>,
    ) -> Choice<G::Move> {
        at_once(self.think(position, goal, evaluator, None))
    }

    /// The same search, which sends a network's leaves to a `batcher` if it has one.
    pub async fn think(
        &mut self,
        position: &G,
        goal: Goal,
        evaluator: &mut impl Evaluator<G>,
        batcher: Option<&Batcher<'_>>,
    ) -> Choice<G::Move> {
        self.begin(position, goal, evaluator);
        while let Some(leaf) = self.next_leaf() {
            match (evaluator.as_network(), batcher) {
                (None, _) => self.ask(leaf, evaluator),
                _ if self.recall(leaf, batcher) => {}
                (Some(network), Some(batcher)) if network.can_be_batched() => {
                    self.ask_together(network.weights(), batcher).await;
                }
                (Some(network), _) => {
                    let outputs = network.outputs(&self.tree[leaf].position);
                    let value = self.keep(leaf, outputs, None);
                    self.tree.complete(&mut self.path, value, &[], &[]);
                }
            }
        }
        if self.halving.is_some() {
            self.tree.refresh(ROOT);
        }
        self.choice()
    }

    fn begin(&mut self, position: &G, goal: Goal, evaluator: &mut impl Evaluator<G>) {
        if let Some(network) = evaluator.as_network() {
            self.postponed.lister.encoder = network.weights().encoder();
        }
        (self.goal, self.halving, self.started, self.spent) = (goal, None, Instant::now(), 0);
        self.tree.is_root_lazy = matches!(goal, Goal::Explore(_));
        let was_sharp = self.tree.is_sharp;
        self.tree.is_sharp =
            matches!((goal, self.play_selection), (Goal::Play(_), Selection::Puct { .. }));
        match goal {
            _ if !self.path.is_empty() || !self.sent.is_empty() => self.forget(),
            Goal::Play(_) if self.tree.is_sharp != was_sharp => self.forget(),
            Goal::Play(Budget { time: Some(time), .. }) if !self.is_worth_keeping(time) => {
                self.forget();
            }
            Goal::Play(_) => self.keep_subtree(position),
            // Its statistics must be fresh, but not its evaluations.
            Goal::Explore(_) => {
                self.postponed.cache(&self.tree, position);
                self.tree.clear();
            }
        }
        if self.tree.is_empty() {
            self.tree.add(position.clone());
            self.path.extend(self.tree[ROOT].proof.is_none().then_some(ROOT));
        }
    }

    /// The leaf to judge next, unless the search is over, or must first hear of those that it has sent.
    fn next_leaf(&mut self) -> Option<NodeId> {
        let mut path = std::mem::take(&mut self.path);
        while path.is_empty() && !self.is_over() {
            let mut descent = self.descend(&mut path);
            while let Descent::Unlisted(node) = descent {
                self.list_moves(node);
                descent = self.descend(&mut path);
            }
            if descent == Descent::Blocked {
                break;
            }
        }
        self.path = path;
        self.path.last().copied()
    }

    /// What has been found so far, unless no search has begun.
    pub fn analysis(&self) -> Option<Analysis<G::Move>> {
        (!self.tree.is_empty()).then(|| Analysis::of(&self.tree, self.selection()))
    }

    /// The move that the finished search chose.
    fn choice(&mut self) -> Choice<G::Move> {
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
        self.sent.clear();
        self.sent_ends.clear();
        self.postponed.clear();
    }

    /// A long search's tree can take longer to cut down than a short search has. A proof is worth the delay.
    fn is_worth_keeping(&self, time: Duration) -> bool {
        self.tree.bytes() as f64 <= BYTES_A_SECOND * time.as_secs_f64() || self.is_proven()
    }

    fn keep_subtree(&mut self, position: &G) {
        let kept = self.tree.keep_subtree(position);
        self.postponed.follow(&kept);
        if !kept.is_empty() {
            let scope = Scope::below_the_root(self.play_selection);
            self.postponed.catch_up(&mut self.tree, ROOT, scope, self.play_selection);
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
            || self.is_proven()
            || self.tree.bytes() + self.postponed.bytes() >= MOST_BYTES
            || self.is_stopped()
            || self.left_for_proof().is_some()
    }

    pub(crate) fn is_proven(&self) -> bool {
        self.tree[ROOT].proof.is_some()
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
