//! Several threads on one tree.
//!
//! The tree is behind one lock, which a thread does not hold while it lists a leaf's moves and
//! evaluates it. That is most of the work.

use std::sync::Mutex;
use std::thread;

use pathozero_rules::Game;

use super::descent::Descent;
use super::{Budget, Goal, Search};
use crate::{Choice, Evaluation, Evaluator};

impl<G: Game> Search<G> {
    /// Searches for the best move with a thread for each evaluator. The result varies with their timing.
    ///
    /// # Panics
    /// If there is no evaluator.
    pub fn run_on_threads<E: Evaluator<G> + Send>(
        &mut self,
        position: &G,
        budget: Budget,
        evaluators: &mut [E],
    ) -> Choice<G::Move> {
        let (own, others) = evaluators.split_first_mut().expect("there is an evaluator");
        self.begin(position, Goal::Play(budget));
        // The root must have its moves before the threads can part ways.
        if let Some(leaf) = self.next_leaf() {
            self.ask(leaf, own);
        }
        let shared = Mutex::new(&mut *self);
        thread::scope(|scope| {
            for evaluator in others {
                // If the system has no thread to spare, the rest do its share.
                drop(thread::Builder::new().spawn_scoped(scope, || work(&shared, evaluator)));
            }
            work(&shared, own);
        });
        self.choice()
    }
}

fn work<G: Game>(shared: &Mutex<&mut Search<G>>, evaluator: &mut impl Evaluator<G>) {
    let lock = || shared.lock().expect("no thread has panicked");
    let (mut path, mut moves, mut evaluation) = (Vec::new(), Vec::new(), Evaluation::default());
    let mut search = lock();
    let selection = search.selection();
    while !search.is_over() {
        match search.descend(&mut path) {
            Descent::Leaf(leaf) => {
                let position = search.tree[leaf].position.clone();
                drop(search);
                moves.clear();
                position.append_moves(&mut moves);
                evaluator.evaluate(&position, &moves, &mut evaluation);
                selection.to_priors(&mut evaluation.logits);
                search = lock();
                search.tree.complete(&mut path, evaluation.value, &moves, &evaluation.logits);
            }
            Descent::Proven => {}
            Descent::Blocked => {
                drop(search);
                thread::yield_now();
                search = lock();
            }
        }
    }
}
