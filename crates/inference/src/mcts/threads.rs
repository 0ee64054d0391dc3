//! Several threads on one tree.
//!
//! A thread holds the tree's lock to walk down and to back up. It lets go to evaluate a leaf and to
//! list a position's moves, which are most of the work.

use std::hint::spin_loop;
use std::sync::{Mutex, MutexGuard};
use std::thread;

use pathozero_rules::Game;

use super::descent::Descent;
use super::lister::{Lister, Scope};
use super::{Budget, Goal, Search};
use crate::{Choice, Evaluator};

/// The lock is soon free again, and a thread that sleeps takes longer to wake than a leaf to judge.
const SPINS: usize = 1000;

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
        self.begin(position, Goal::Play(budget), own);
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
    let mut path = Vec::new();
    let mut search = lock(shared);
    let (selection, mut lister) =
        (search.selection(), Lister::new(search.postponed.lister.encoder));
    while !search.is_over() {
        match search.descend(&mut path) {
            Descent::Leaf(leaf) => {
                let position = search.tree[leaf].position.clone();
                if let Some(network) = evaluator.as_network() {
                    let mut answer = search.postponed.blank();
                    drop(search);
                    let outputs = network.outputs(&position);
                    answer.fill(outputs, None);
                    search = lock(shared);
                    search.postponed.assign(leaf, answer);
                    search.tree.complete(&mut path, outputs.value(), &[], &[]);
                } else {
                    drop(search);
                    let value =
                        lister.ask(&position, Scope::at(leaf, selection), evaluator, selection);
                    search = lock(shared);
                    search.tree.complete(&mut path, value, &lister.moves, &lister.priors);
                }
            }
            Descent::Unlisted(node) => {
                let position = search.tree[node].position.clone();
                let mut answer = search.postponed.take(node).expect("it has been evaluated");
                drop(search);
                lister.list(&position, Scope::at(node, selection), &mut answer, selection);
                search = lock(shared);
                search.tree.add_edges(node, &lister.moves, &lister.priors);
                search.postponed.recycle(answer);
            }
            Descent::Proven => {}
            Descent::Blocked => {
                drop(search);
                thread::yield_now();
                search = lock(shared);
            }
        }
    }
    search.tree.release(&path);
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    let soon = (0..SPINS).find_map(|_| shared.try_lock().inspect_err(|_| spin_loop()).ok());
    soon.unwrap_or_else(|| shared.lock().expect("no thread has panicked"))
}
