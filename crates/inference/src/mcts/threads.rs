//! Several threads on one tree.
//!
//! One thread owns the tree, which so needs no lock and stays in one core's cache. It hands out the
//! evaluation of leaves and the listing of moves, which are most of the work, and does such a job
//! itself whenever its helpers have enough.

use std::collections::VecDeque;
use std::hint::spin_loop;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, Scope as Threads};

use pathozero_rules::{Game, MoverValue};

use super::descent::Descent;
use super::lister::{Lister, Scope};
use super::postponed::Answer;
use super::tree::NodeId;
use super::{Budget, Goal, Search, Selection};
use crate::{Choice, Evaluator};

/// The jobs that a helper has in hand, so that it never runs out while the owner does a long one.
const QUEUE: usize = 3;
/// The next job is soon there, and a thread that sleeps takes longer to wake than a leaf to judge.
const SPINS: usize = 1000;

/// A simulation that has come to a node which needs more than the tree.
struct Job<G: Game> {
    /// Ends at that node.
    path: Vec<NodeId>,
    position: G,
    /// Whether the node is yet to be evaluated. If not, its moves are to be listed.
    is_leaf: bool,
    answer: Answer,
    value: MoverValue,
    lister: Lister<G>,
}

/// The owner's end of another thread.
struct Helper<G: Game> {
    jobs: Sender<Box<Job<G>>>,
    done: Receiver<Box<Job<G>>>,
    in_hand: usize,
}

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
        let selection = self.selection();
        thread::scope(|threads| {
            // If the system has no thread to spare, the rest do its share.
            let helpers = others.iter_mut().filter_map(|it| Helper::start(threads, it, selection));
            self.direct(helpers.collect(), position, own);
        });
        self.choice()
    }

    fn direct(&mut self, mut helpers: Vec<Helper<G>>, root: &G, evaluator: &mut impl Evaluator<G>) {
        // The oldest goes on first, since it may be halfway down the tree.
        let mut back = VecDeque::new();
        loop {
            for helper in &mut helpers {
                back.extend(std::iter::from_fn(|| helper.finished()).map(|job| self.take_in(job)));
            }
            if self.is_over() {
                break;
            }
            let encoder = self.postponed.lister.encoder;
            let mut job = back.pop_front().unwrap_or_else(|| Job::new(root, Lister::new(encoder)));
            if !self.find_work(&mut job) {
                back.push_back(job);
                continue;
            }
            match helpers.iter_mut().min_by_key(|it| it.in_hand).filter(|it| it.in_hand < QUEUE) {
                Some(helper) => helper.give(job),
                None => back.push_front(self.take_in(job.done_by(evaluator, self.selection()))),
            }
        }
        for Helper { jobs, done, .. } in helpers {
            drop(jobs);
            back.extend(done.iter().map(|job| self.take_in(job)));
        }
        for job in back {
            self.tree.release(&job.path);
        }
    }

    /// Takes the job's simulation on, or begins a new one. Says whether that has come to any work.
    fn find_work(&mut self, job: &mut Job<G>) -> bool {
        let node;
        (node, job.is_leaf, job.answer) = match self.descend(&mut job.path) {
            Descent::Leaf(id) => (id, true, self.postponed.blank()),
            Descent::Unlisted(id) => {
                (id, false, self.postponed.take(id).expect("it was evaluated"))
            }
            Descent::Proven => return false,
            Descent::Blocked => {
                thread::yield_now();
                return false;
            }
        };
        job.position.clone_from(&self.tree[node].position);
        true
    }

    /// Puts a job's results into the tree.
    fn take_in(&mut self, mut job: Box<Job<G>>) -> Box<Job<G>> {
        let (node, answer) = (job.node(), std::mem::take(&mut job.answer));
        let Lister { moves, priors, .. } = &job.lister;
        if job.is_leaf {
            self.tree.complete(&mut job.path, job.value, moves, priors);
        } else {
            self.tree.add_edges(node, moves, priors);
        }
        if moves.is_empty() {
            self.postponed.assign(node, answer);
        } else {
            self.postponed.recycle(answer);
        }
        job
    }
}

impl<G: Game> Job<G> {
    fn new(position: &G, lister: Lister<G>) -> Box<Self> {
        let (path, is_leaf, answer, value) = Default::default();
        Box::new(Self { path, position: position.clone(), is_leaf, answer, value, lister })
    }

    fn node(&self) -> NodeId {
        self.path[self.path.len() - 1]
    }

    /// A network's leaf gets no moves yet.
    fn done_by(
        mut self: Box<Self>,
        evaluator: &mut impl Evaluator<G>,
        selection: Selection,
    ) -> Box<Self> {
        let scope = Scope::at(self.node(), selection);
        let Self { position, is_leaf, answer, value, lister, .. } = &mut *self;
        match evaluator.as_network() {
            _ if !*is_leaf => lister.list(position, scope, answer, selection),
            Some(network) => {
                answer.fill(network.outputs(position), None);
                *value = answer.outputs().value();
                lister.moves.clear();
            }
            None => *value = lister.ask(position, scope, evaluator, selection),
        }
        self
    }
}

impl<G: Game> Helper<G> {
    fn start<'a>(
        threads: &'a Threads<'a, '_>,
        evaluator: &'a mut (impl Evaluator<G> + Send),
        selection: Selection,
    ) -> Option<Self> {
        let ((jobs, given), (finished, done)) = (mpsc::channel::<Box<Job<G>>>(), mpsc::channel());
        let work = move || {
            let soon =
                || (0..SPINS).find_map(|_| given.try_recv().inspect_err(|_| spin_loop()).ok());
            while let Some(job) = soon().or_else(|| given.recv().ok()) {
                drop(finished.send(job.done_by(evaluator, selection)));
            }
        };
        thread::Builder::new().spawn_scoped(threads, work).ok()?;
        Some(Self { jobs, done, in_hand: 0 })
    }

    fn give(&mut self, job: Box<Job<G>>) {
        self.jobs.send(job).expect("no thread has panicked");
        self.in_hand += 1;
    }

    fn finished(&mut self) -> Option<Box<Job<G>>> {
        let job = self.done.try_recv();
        assert!(!matches!(job, Err(TryRecvError::Disconnected)), "a thread has panicked");
        self.in_hand -= usize::from(job.is_ok());
        job.ok()
    }
}
