//! Many searches on each thread, whose leaves share a network's batches.
//!
//! A piece of work, such as a game, is an `async` function that pauses at its leaves. A thread owns
//! two sets of them, and advances one while the other's batch is away. A set takes on new work
//! whenever its batch has room. No thread waits for another.

use std::cell::{Cell, Ref, RefCell};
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

use crate::{Backend, Batch, BatchEvaluator, Cpu, DeviceError, SharedRow};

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
    size: usize,
    /// Whether some work is waiting for something other than the network.
    is_held: Cell<bool>,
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
        let most_pieces = in_hand.div_ceil(threads * sets).clamp(1, size);
        let failure = OnceLock::new();

        let own_thread = |orders: &Orders<'_, O, T>| {
            let wanted = &|| orders.are_wanted();
            let batchers: Vec<_> = (0..sets).map(|_| Batcher::new(self.backend, wanted)).collect();
            let (idle_workers, work) = (&RefCell::new(Vec::new()), &work);
            let next_piece = |batcher| {
                let (place, order) = orders.next()?;
                let idle = idle_workers.borrow_mut().pop();
                let mut worker = idle.unwrap_or_else(|| new_worker(&orders.stop));
                Some(Box::pin(async move {
                    if let Some(result) = work(&mut worker, order, batcher).await {
                        orders.deliver(place, result);
                    }
                    idle_workers.borrow_mut().push(worker);
                }))
            };
            if let Err(error) = drive(&batchers, most_pieces, next_piece, &orders.stop) {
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

/// The pieces of work whose leaves make one batch.
struct Set<'a, 'b, Piece> {
    batcher: &'a Batcher<'b>,
    pieces: Vec<Pin<Box<Piece>>>,
    is_away: bool,
}

fn drive<'a, 'b, Piece: Future<Output = ()>>(
    batchers: &'a [Batcher<'b>],
    most_pieces: usize,
    next_piece: impl Fn(&'a Batcher<'b>) -> Option<Pin<Box<Piece>>>,
    stop: &Stop,
) -> Result<(), DeviceError> {
    let new_set = |batcher| Set { batcher, pieces: Vec::new(), is_away: false };
    let mut sets: Vec<_> = batchers.iter().map(new_set).collect();
    loop {
        sets.iter_mut().try_for_each(|set| set.advance(most_pieces, &next_piece))?;
        if stop.is_set() || sets.iter().all(|set| set.pieces.is_empty()) {
            return Ok(());
        }
        if sets.iter().all(|set| !set.is_away) {
            thread::sleep(IDLE);
        }
    }
}

impl<'a, 'b, Piece: Future<Output = ()>> Set<'a, 'b, Piece> {
    /// Takes the pieces to their next leaves, and sends those off.
    fn advance(
        &mut self,
        most_pieces: usize,
        next_piece: impl Fn(&'a Batcher<'b>) -> Option<Pin<Box<Piece>>>,
    ) -> Result<(), DeviceError> {
        let Self { batcher, ref mut pieces, .. } = *self;
        if self.is_away {
            batcher.evaluator.borrow_mut().wait()?;
        }
        batcher.is_held.set(false);
        let context = &mut Context::from_waker(Waker::noop());
        let mut served = 0;
        pieces.retain_mut(|piece| {
            let had_room = batcher.has_room();
            let goes_on = piece.as_mut().poll(context).is_pending();
            served += usize::from(had_room && goes_on);
            goes_on
        });
        // Those that found the batch full come first next time.
        pieces.rotate_left(served);
        while batcher.has_room()
            && !batcher.is_held.get()
            && pieces.len() < most_pieces
            && let Some(mut piece) = next_piece(batcher)
        {
            if piece.as_mut().poll(context).is_pending() {
                pieces.push(piece);
            }
        }
        let mut batch = batcher.next.borrow_mut();
        self.is_away = !batch.positions().is_empty();
        if self.is_away {
            batcher.evaluator.borrow_mut().submit(&batch)?;
            batch.clear();
        }
        Ok(())
    }
}

impl<'a> Batcher<'a> {
    fn new(backend: &'a dyn Backend, wanted: Wanted<'a>) -> Self {
        let (next, is_held) = Default::default();
        Self {
            next,
            size: backend.batch_size(),
            is_held,
            evaluator: backend.evaluator().into(),
            wanted,
        }
    }

    /// A network's row of [outputs](pathozero_weights::Outputs) for a position. It must be dropped
    /// before the work pauses again.
    pub async fn evaluate<G: Game>(&self, network: &Arc<Weights>, position: &G) -> Ref<'_, [f32]> {
        self.evaluate_with(network, |inputs| inputs.encode(network.encoder(), position)).await
    }

    /// The same for the inputs with which `write` replaces some old ones.
    pub async fn evaluate_with(
        &self,
        network: &Arc<Weights>,
        write: impl FnOnce(&mut PackedInputs),
    ) -> Ref<'_, [f32]> {
        self.room().await;
        let place = self.next.borrow_mut().push_with(network, write);
        pause().await;
        self.outputs(place)
    }

    /// Pauses until something is `ready`. Meanwhile the set takes on no later work.
    pub async fn wait_for<T>(&self, ready: impl Fn() -> Option<T>) -> T {
        loop {
            if let Some(found) = ready() {
                return found;
            }
            self.is_held.set(true);
            pause().await;
        }
    }

    /// Whether the work should go on.
    pub fn is_wanted(&self) -> bool {
        (self.wanted)()
    }

    pub(crate) fn count_cache_hit(&self) {
        self.next.borrow_mut().cache_hits += 1;
    }

    pub(crate) fn has_room(&self) -> bool {
        self.next.borrow().positions().len() < self.size
    }

    pub(crate) async fn room(&self) {
        while !self.has_room() {
            pause().await;
        }
    }

    /// Adds a position to a batch that has room. Its [outputs](Self::outputs) are there from the
    /// next [`pause`] until the one after.
    pub(crate) fn push<G: Game>(&self, network: &Arc<Weights>, position: &G) -> usize {
        self.next.borrow_mut().push(network, position)
    }

    pub(crate) fn outputs(&self, place: usize) -> Ref<'_, [f32]> {
        Ref::map(self.evaluator.borrow(), |evaluator| evaluator.outputs(place).0)
    }

    pub(crate) fn share(&self, place: usize) -> Option<SharedRow> {
        self.evaluator.borrow().share(place)
    }
}

/// Lets the rest of the thread's work go on, until the batch is back.
pub(crate) async fn pause() {
    let mut has_paused = false;
    poll_fn(
        |_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending },
    )
    .await;
}

/// The result of work that was given no [`Batcher`], and so never pauses.
pub(crate) fn at_once<T>(work: impl Future<Output = T>) -> T {
    match std::pin::pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("only a batcher pauses work"),
    }
}
