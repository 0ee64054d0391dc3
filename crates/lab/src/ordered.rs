//! Parallel work whose results are taken in order, so that where it stops does not depend on threads.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::Progress;

/// Says whether the work in hand is still wanted.
pub(crate) type Wanted<'a> = &'a dyn Fn() -> bool;

/// Runs `work` for each index on every thread of the pool, and hands the results to `take` in the
/// order of their indices until it breaks or `progress` is interrupted.
///
/// Each thread has a worker of its own. `work` returns `None` only once it is not wanted.
pub(crate) fn in_order<W, T: Send, B: Send>(
    indices: Range<u64>,
    progress: &dyn Progress,
    new_worker: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, u64, Wanted<'_>) -> Option<T> + Sync,
    take: impl FnMut(T) -> ControlFlow<B> + Send,
) -> ControlFlow<B> {
    let next = AtomicU64::new(indices.start);
    let enough = AtomicBool::new(false);
    let flow = ControlFlow::Continue(());
    let queue = Mutex::new(Queue { due: indices.start, early: BTreeMap::new(), take, flow });
    rayon::broadcast(|_| {
        let wanted = || !enough.load(Ordering::Relaxed) && !progress.interrupted();
        let mut worker = None;
        while wanted() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= indices.end {
                break;
            }
            let worker = worker.get_or_insert_with(&new_worker);
            let Some(result) = work(worker, index, &wanted) else { break };
            let mut queue = queue.lock().expect("no thread has panicked");
            queue.deliver(index, result);
            enough.store(queue.flow.is_break(), Ordering::Relaxed);
        }
    });
    queue.into_inner().expect("no thread has panicked").flow
}

struct Queue<T, F, B> {
    due: u64,
    early: BTreeMap<u64, T>,
    take: F,
    flow: ControlFlow<B>,
}

impl<T, F: FnMut(T) -> ControlFlow<B>, B> Queue<T, F, B> {
    fn deliver(&mut self, index: u64, result: T) {
        self.early.insert(index, result);
        while self.flow.is_continue()
            && let Some(result) = self.early.remove(&self.due)
        {
            self.due += 1;
            self.flow = (self.take)(result);
        }
    }
}
