//! Many searches on each thread, whose leaves share a network's batches.
//!
//! A piece of work, such as a game, is an `async` function that pauses at each leaf. A thread owns
//! two sets of them, and advances one while the other's batch is away. No thread waits for another.

use std::cell::{Ref, RefCell};
use std::future::poll_fn;
use std::ops::ControlFlow;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};
use std::thread;
use std::time::Duration;

use pathozero_jobs::{Orders, Progress, Stop, Wanted, share_out};
use pathozero_rules::{Game, PackedInputs};
use pathozero_weights::Weights;

use crate::{Backend, Batch, BatchEvaluator, Cpu, DeviceError};

/// A node keeps its network's outputs, so for Pathogen this many take about 6 GB.
const MOST_NODES_AT_ONCE: usize = 1 << 21;
/// How long a thread sleeps when all its work waits for something other than a network.
const IDLE: Duration = Duration::from_millis(1);

/// Runs work that needs a network, on as many threads as the pool has.
#[derive(Clone, Copy)]
pub struct Driver<'a> {
    backend: &'a dyn Backend,
    most_at_once: usize,
    threads: Option<usize>,
}

/// What a piece of work has of its [`Driver`].
pub struct Batcher<'a> {
    next: RefCell<Batch>,
    evaluator: RefCell<Box<dyn BatchEvaluator + 'a>>,
    wanted: Wanted<'a>,
}

impl<'a> Driver<'a> {
    /// One piece of work at a time on each thread.
    pub const CPU: Self = Self::new(&Cpu);

    /// Keeps enough work in hand to fill the backend's batches.
    pub const fn new(backend: &'a dyn Backend) -> Self {
        Self { backend, most_at_once: usize::MAX, threads: None }
    }

    /// The same on the threads that the pool has here, for use on a thread that is not the pool's.
    pub fn with_these_threads(self) -> Self {
        Self { threads: Some(rayon::current_num_threads()), ..self }
    }

    /// The same with about this many pieces in hand at most, unless the threads are more.
    pub fn at_most(self, pieces: usize) -> Self {
        Self { most_at_once: self.most_at_once.min(pieces), ..self }
    }

    /// The same with no more in hand than memory allows, if each piece keeps so many nodes.
    pub fn for_trees_of(self, nodes: u32) -> Self {
        self.at_most(MOST_NODES_AT_ONCE / nodes.max(1) as usize)
    }

    /// Does the `work` for each order, and hands the results to `take` in order, until it breaks or
    /// `progress` is interrupted. Work that is in hand then is dropped.
    ///
    /// A worker serves one order after another. `work` returns `None` only once it is not wanted.
    pub fn in_order<O, W, T: Send, B: Send>(
        self,
        orders: impl Iterator<Item = O> + Send,
        progress: &dyn Progress,
        new_worker: impl Fn(&Stop) -> W + Sync,
        work: impl AsyncFn(&mut W, O, &Batcher<'_>) -> Option<T> + Sync,
        take: impl FnMut(T) -> ControlFlow<B> + Send,
    ) -> Result<ControlFlow<B>, DeviceError> {
        let threads = self.threads.unwrap_or_else(rayon::current_num_threads);
        let size = self.backend.batch_size();
        let sets = if size > 1 { 2 } else { 1 };
        let in_hand = orders.size_hint().1.unwrap_or(usize::MAX).min(self.most_at_once);
        let set_size = in_hand.div_ceil(threads * sets).clamp(1, size);
        let failure = OnceLock::new();

        let own_thread = |orders: &Orders<'_, O, T>| {
            let wanted = &|| orders.are_wanted();
            let batchers: Vec<_> = (0..sets).map(|_| Batcher::new(self.backend, wanted)).collect();
            let serve = async |batcher: &Batcher<'_>| {
                let mut worker = None;
                while let Some((place, order)) = orders.next() {
                    let worker = worker.get_or_insert_with(|| new_worker(&orders.stop));
                    let Some(result) = work(worker, order, batcher).await else { break };
                    orders.deliver(place, result);
                }
            };
            let sets = batchers.iter().map(|batcher| {
                let pieces = (0..set_size).map(|_| Box::pin(serve(batcher)) as Piece<'_>);
                Set { batcher, pieces: pieces.collect(), is_away: false }
            });
            if let Err(error) = drive(sets.collect(), &orders.stop) {
                failure.get_or_init(|| error);
                orders.stop.set();
            }
        };
        // These are not the pool's threads, which training needs meanwhile.
        let flow = share_out(orders, progress, take, |orders| {
            thread::scope(|scope| {
                for _ in 1..threads.min(in_hand) {
                    // If the system has no thread to spare, the rest do its share.
                    drop(thread::Builder::new().spawn_scoped(scope, || own_thread(orders)));
                }
                own_thread(orders);
            });
        });
        failure.into_inner().map_or(Ok(flow), Err)
    }
}

type Piece<'a> = Pin<Box<dyn Future<Output = ()> + 'a>>;

/// The pieces of work whose leaves make one batch.
struct Set<'a, 'b> {
    batcher: &'a Batcher<'b>,
    pieces: Vec<Piece<'a>>,
    is_away: bool,
}

fn drive(mut sets: Vec<Set<'_, '_>>, stop: &Stop) -> Result<(), DeviceError> {
    while !stop.is_set() && sets.iter().any(|set| !set.pieces.is_empty()) {
        sets.iter_mut().try_for_each(Set::advance)?;
        if sets.iter().all(|set| !set.is_away) && sets.iter().any(|set| !set.pieces.is_empty()) {
            thread::sleep(IDLE);
        }
    }
    Ok(())
}

impl Set<'_, '_> {
    /// Takes each piece to its next leaf, and sends those off.
    fn advance(&mut self) -> Result<(), DeviceError> {
        let Batcher { next, evaluator, .. } = self.batcher;
        if self.is_away {
            evaluator.borrow_mut().wait()?;
        }
        let context = &mut Context::from_waker(Waker::noop());
        self.pieces.retain_mut(|piece| piece.as_mut().poll(context).is_pending());
        let mut batch = next.borrow_mut();
        self.is_away = !batch.positions().is_empty();
        if self.is_away {
            evaluator.borrow_mut().submit(&batch)?;
            batch.clear();
        }
        Ok(())
    }
}

impl<'a> Batcher<'a> {
    fn new(backend: &'a dyn Backend, wanted: Wanted<'a>) -> Self {
        Self { next: RefCell::default(), evaluator: backend.evaluator().into(), wanted }
    }

    /// A network's row of [outputs](pathozero_weights::Outputs) for a position. It must be awaited
    /// at once, and dropped before the work pauses again.
    pub fn evaluate<'b, G: Game>(
        &'b self,
        network: &Arc<Weights>,
        position: &G,
    ) -> impl Future<Output = Ref<'b, [f32]>> + use<'a, 'b, G> {
        self.outputs(self.next.borrow_mut().push(network, position))
    }

    /// The same for a position that is already encoded.
    pub async fn evaluate_inputs(
        &self,
        network: &Arc<Weights>,
        inputs: &PackedInputs,
    ) -> Ref<'_, [f32]> {
        let place = self.next.borrow_mut().push_with(network, |old| old.clone_from(inputs));
        self.outputs(place).await
    }

    /// Lets the rest of the thread's work go on, until the next batch is back.
    pub async fn pause(&self) {
        let mut has_paused = false;
        poll_fn(|_| {
            if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    /// Whether the work should go on.
    pub fn is_wanted(&self) -> bool {
        (self.wanted)()
    }

    async fn outputs(&self, place: usize) -> Ref<'_, [f32]> {
        self.pause().await;
        Ref::map(self.evaluator.borrow(), |evaluator| evaluator.outputs(place).0)
    }
}

/// The result of work that was given no [`Batcher`], and so never pauses.
pub(crate) fn at_once<T>(work: impl Future<Output = T>) -> T {
    match std::pin::pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("only a batcher pauses work"),
    }
}
