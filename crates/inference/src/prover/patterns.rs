//! What a prover has learnt of each [pattern](Game::pattern): how it was won, and what that cost.
//!
//! Most of a proof's positions differ from an earlier one only in a detail.

use pathozero_rules::{Game, Seat};
use rustc_hash::FxHashMap;

use super::Strategy;
use super::node::{Node, Status};

/// The share of a pattern's error, in the log of the cost, that is taken off a new guess.
const CORRECTION: f32 = 0.7;
/// The work at which an error is half believed.
const DOUBTFUL_WORK: f32 = 3.0;
/// A refuted position counts as this many times dearer than was guessed.
const REFUTED_FACTOR: f32 = 20.0;
const MOST_LOG_ERROR: f32 = 6.0;

struct Lesson<M> {
    /// The attacker's latest win, unless it is the defender who moves.
    model: Strategy<M>,
    /// By how much the log of a cost was guessed too low, and the work that showed it.
    log_error: f32,
    work: f32,
}

pub(super) struct Patterns<M>(FxHashMap<(u64, Seat), Lesson<M>>);

impl<M> Default for Patterns<M> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<M: Copy + Ord> Patterns<M> {
    const BYTES_PER_ENTRY: usize =
        4 * size_of::<(u64, Seat, Lesson<M>)>() + Strategy::<M>::BYTES_PER_BRANCH;

    /// How a position like this one was won, and the factor by which to correct a guess of its cost.
    pub fn advice(&self, position: &impl Game, attacker: Seat) -> (Strategy<M>, f32) {
        let lesson = position.pattern().and_then(|pattern| self.0.get(&(pattern, attacker)));
        lesson.map_or((Strategy::AT_ONCE, 1.0), |Lesson { model, log_error, work }| {
            (model.clone(), (CORRECTION * log_error * work / (work + DOUBTFUL_WORK)).exp())
        })
    }

    /// Takes in a node that has been worked on.
    pub fn learn<G: Game<Move = M>>(&mut self, node: &Node<G>, attacker: Seat) {
        let Some(pattern) = node.position.pattern().filter(|_| node.work > 1.0) else { return };
        let new = || Lesson { model: Strategy::AT_ONCE, log_error: 0.0, work: 0.0 };
        let lesson = self.0.entry((pattern, attacker)).or_insert_with(new);
        let cost = match &node.status {
            Status::Proved(strategy) => {
                if node.position.mover() == attacker && strategy.size() > 1 {
                    lesson.model = strategy.clone();
                }
                node.work
            }
            Status::Refuted => REFUTED_FACTOR * node.first_guess,
            Status::Unjudged | Status::Open => node.outlook(),
        };
        // A recent node replaces an older one, unless it has had far less work.
        if node.first_guess > 0.0 && 2.0 * node.work >= lesson.work {
            let log_error = (cost / node.first_guess).ln().clamp(-MOST_LOG_ERROR, MOST_LOG_ERROR);
            (lesson.log_error, lesson.work) = (log_error, node.work);
        }
    }

    /// Forgets all, if it has outgrown `bytes`.
    pub fn keep_within(&mut self, bytes: usize) {
        if self.0.len() * Self::BYTES_PER_ENTRY > bytes {
            *self = Self::default();
        }
    }
}
