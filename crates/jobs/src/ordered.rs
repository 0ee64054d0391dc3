//! Parallel work whose results are taken in order, so that where it stops does not depend on threads.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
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
    let thread = |orders: &Orders<'_, T>| {
        let mut worker = None;
        while let Some(index) = orders.next() {
            let worker = worker.get_or_insert_with(|| new_worker(&orders.stop));
            let Some(result) = work(worker, index, &|| orders.are_wanted()) else { break };
            orders.deliver(index, result);
        }
    };
    share_out(indices, progress, take, |orders| drop(rayon::broadcast(|_| thread(orders))))
}

/// Like [`in_order`], for `work` that has threads of its own, and many indices in hand at once.
///
/// # Panics
/// If `work` or `take` does.
pub fn share_out<T: Send, B: Send>(
    indices: Range<u64>,
    progress: &dyn Progress,
    take: impl FnMut(T) -> ControlFlow<B> + Send,
    work: impl FnOnce(&Orders<'_, T>),
) -> ControlFlow<B> {
    let flow = ControlFlow::Continue(());
    let queue = Mutex::new(Queue { due: indices.start, early: BTreeMap::new(), take, flow });
    let deliver =
        |index, result| queue.lock().expect("no thread has panicked").deliver(index, result);
    let (next, stop) = (indices.start.into(), Stop(Arc::default()));
    let orders = Orders { next, end: indices.end, stop, progress, deliver: &deliver };
    relaying(progress, &orders.stop.0, || work(&orders));
    queue.into_inner().expect("no thread has panicked").flow
}

/// The indices that are yet to be worked on, and the way back for their results.
pub struct Orders<'a, T> {
    next: AtomicU64,
    end: u64,
    stop: Stop,
    progress: &'a dyn Progress,
    deliver: &'a (dyn Fn(u64, T) -> ControlFlow<()> + Sync),
}

impl<T> Orders<'_, T> {
    /// Whether the work should go on.
    pub fn are_wanted(&self) -> bool {
        !self.stop.0.load(Ordering::Relaxed) && !self.progress.interrupted()
    }

    /// An index that no one else has.
    pub fn next(&self) -> Option<u64> {
        let index = self.are_wanted().then(|| self.next.fetch_add(1, Ordering::Relaxed));
        index.filter(|&index| index < self.end)
    }

    /// Hands in the result for an index.
    pub fn deliver(&self, index: u64, result: T) {
        self.stop.0.fetch_or((self.deliver)(index, result).is_break(), Ordering::Relaxed);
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
