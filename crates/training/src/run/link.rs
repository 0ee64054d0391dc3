//! What passes between the trainer and self-play: networks one way, and news the other.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, Instant};

use pathozero_jobs::Progress;
use pathozero_selfplay::Totals;
use pathozero_weights::Weights;

use crate::train::TrainingError;

/// What the trainer hears of self-play, in the order of the generations.
pub(super) enum News {
    /// So many more games, or tasks, are done, which took this long.
    Advanced(u64, Duration),
    /// A generation has all its shards of games.
    Played {
        totals: Totals,
        batch_fill: Option<f64>,
    },
    Failed(TrainingError),
}

/// To self-play it is a [`Progress`], which leaves the progress bar to the trainer.
pub(super) struct Link<'a> {
    clock: &'a dyn Progress,
    news: Mutex<Option<Sender<News>>>,
    /// The network that plays each coming generation's games, and since when it has been known.
    networks: RwLock<BTreeMap<u32, (Arc<Weights>, Instant)>>,
    /// The time up to which self-play has been accounted for.
    counted: Mutex<Instant>,
    is_closed: AtomicBool,
}

impl<'a> Link<'a> {
    pub fn new(clock: &'a dyn Progress, news: Sender<News>) -> Self {
        let (networks, is_closed) = Default::default();
        Self { clock, news: Some(news).into(), networks, counted: Instant::now().into(), is_closed }
    }

    /// Lets a generation's games begin, and forgets the networks of those before `oldest`.
    pub fn release(&self, generation: u32, network: &Arc<Weights>, oldest: u32) {
        let mut networks = self.networks.write().expect("no thread has panicked");
        networks.insert(generation, (Arc::clone(network), Instant::now()));
        networks.retain(|&kept, _| kept >= oldest);
    }

    pub fn network(&self, generation: u32) -> Option<Arc<Weights>> {
        self.released(generation).map(|(network, _)| network)
    }

    /// Stops self-play, and tells the trainer that no more news will come, once the result is
    /// dropped. Either side holds one, so that neither waits for the other after a panic.
    pub fn closing(&self) -> impl Drop {
        struct Closing<'a, 'b>(&'a Link<'b>);
        impl Drop for Closing<'_, '_> {
            fn drop(&mut self) {
                self.0.stop();
                self.0.news.lock().map(|mut news| news.take()).ok();
            }
        }
        Closing(self)
    }

    /// Stops self-play.
    pub fn stop(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    fn released(&self, generation: u32) -> Option<(Arc<Weights>, Instant)> {
        self.networks.read().expect("no thread has panicked").get(&generation).cloned()
    }

    /// The wait for a generation's network is no part of its self-play.
    pub fn skip_wait_for(&self, generation: u32) {
        let mut counted = self.counted.lock().expect("no thread has panicked");
        *counted = self.released(generation).map_or(*counted, |(_, since)| since.max(*counted));
    }

    pub fn tell(&self, news: News) {
        // A trainer that has stopped listening has also closed the link.
        self.news.lock().expect("no thread has panicked").as_ref().map(|it| it.send(news));
    }
}

impl Progress for Link<'_> {
    fn advance(&self, units: u64) {
        let since = std::mem::replace(
            &mut *self.counted.lock().expect("no thread has panicked"),
            Instant::now(),
        );
        self.tell(News::Advanced(units, since.elapsed()));
    }

    fn note(&self, line: &str) {
        self.clock.note(line);
    }

    fn interrupted(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed) || self.clock.interrupted()
    }
}
