//! Parallel work whose results are taken in order, so that where it stops does not depend on threads.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::Progress;
use crate::progress::relaying;

/// Says whether the work in hand is still wanted.
pub type Wanted<'a> = &'a dyn Fn() -> bool;

/// Is set once the work in hand is no longer [`Wanted`].
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// For a player, which gives up its search then. What it answers after that must not be used.
    pub fn signal(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }

    /// Gives up all the work that is in hand.
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been given up. This never reads a clock.
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Runs `work` for each index on every thread of the pool, and hands the results to `take` in the
/// order of their indices until it breaks or `progress` is interrupted.
///
/// Each thread has a worker of its own. `work` returns `None` only once it is not wanted.
pub fn in_order<W, T: Send, B: Send>(
    indices: Range<u64>,
    progress: &dyn Progress,
    new_worker: impl Fn(&Stop) -> W + Sync,
    work: impl Fn(&mut W, u64, Wanted<'_>) -> Option<T> + Sync,
    take: impl FnMut(T) -> ControlFlow<B> + Send,
) -> ControlFlow<B> {
    let thread = |orders: &Orders<'_, u64, T>| {
        let mut worker = None;
        while let Some((place, index)) = orders.next() {
            let worker = worker.get_or_insert_with(|| new_worker(&orders.stop));
            let Some(result) = work(worker, index, &|| orders.are_wanted()) else { break };
            orders.deliver(place, result);
        }
    };
    share_out(indices, progress, take, |orders| drop(rayon::broadcast(|_| thread(orders))))
}

/// Like [`in_order`], for `work` that has threads of its own, and many orders in hand at once.
///
/// # Panics
/// If `work` or `take` does.
pub fn share_out<O, T: Send, B: Send>(
    orders: impl Iterator<Item = O> + Send,
    progress: &dyn Progress,
    take: impl FnMut(T) -> ControlFlow<B> + Send,
    work: impl FnOnce(&Orders<'_, O, T>),
) -> ControlFlow<B> {
    let flow = ControlFlow::Continue(());
    let queue = Mutex::new(Queue { due: 0, early: BTreeMap::new(), take, flow });
    let orders = Mutex::new((0..).zip(orders).fuse());
    let orders = Orders {
        stop: Stop(Arc::default()),
        progress,
        next: &|| orders.lock().expect("no thread has panicked").next(),
        deliver: &|place, result| {
            queue.lock().expect("no thread has panicked").deliver(place, result)
        },
    };
    relaying(progress, &orders.stop.0, || work(&orders));
    queue.into_inner().expect("no thread has panicked").flow
}

/// The orders that are yet to be worked on, and the way back for their results.
pub struct Orders<'a, O, T> {
    /// Is set soon after the work is no longer wanted.
    pub stop: Stop,
    progress: &'a dyn Progress,
    next: &'a (dyn Fn() -> Option<(u64, O)> + Sync),
    deliver: &'a (dyn Fn(u64, T) -> ControlFlow<()> + Sync),
}

impl<O, T> Orders<'_, O, T> {
    /// Whether the work should go on.
    pub fn are_wanted(&self) -> bool {
        !self.stop.is_set() && !self.progress.interrupted()
    }

    /// An order that no one else has, with its place among them all.
    pub fn next(&self) -> Option<(u64, O)> {
        self.are_wanted().then(self.next).flatten()
    }

    /// Hands in the result for a place.
    pub fn deliver(&self, place: u64, result: T) {
        if (self.deliver)(place, result).is_break() {
            self.stop.set();
        }
    }
}

struct Queue<T, F, B> {
    due: u64,
    early: BTreeMap<u64, T>,
    take: F,
    flow: ControlFlow<B>,
}

impl<T, F: FnMut(T) -> ControlFlow<B>, B> Queue<T, F, B> {
    fn deliver(&mut self, index: u64, result: T) -> ControlFlow<()> {
        self.early.insert(index, result);
        while self.flow.is_continue()
            && let Some(result) = self.early.remove(&self.due)
        {
            self.due += 1;
            self.flow = (self.take)(result);
        }
        if self.flow.is_break() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
