//! Decoded shards, kept from one generation to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pathozero_files::FileError;
use pathozero_rules::Game;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{GameId, Sample, ShardHeader, read_shard};

/// 128 MiB of them.
const MAX_FINGERPRINTS: usize = 1 << 23;

/// How shards are read for training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loading {
    /// How many samples of each source a batch is drawn from. A larger source rotates through
    /// memory, where only the shards of those samples are.
    pub pool_samples: usize,
    /// Whether a bad shard is listed in [`ShardCache::take_skipped`], and is no error.
    pub skip_bad_shards: bool,
}

impl Default for Loading {
    fn default() -> Self {
        Self { pool_samples: 400_000, skip_bad_shards: false }
    }
}

/// Reads shards for mixers and validation sets, and remembers them for the next ones.
///
/// It keeps at most twice [`Loading::pool_samples`] samples. Each new mixer drops the shards that
/// nothing has used since the mixer before it. Clones share their content.
#[derive(Clone, Debug)]
pub struct ShardCache<G: Game> {
    loading: Loading,
    content: Arc<Mutex<Content<G>>>,
    stop: Arc<AtomicBool>,
}

/// All that splitting needs to know of a sample.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fingerprint {
    pub game: GameId,
    /// The position's canonical key.
    pub key: u64,
}

#[derive(Debug)]
struct Content<G: Game> {
    samples: Shelf<Sample<G>>,
    fingerprints: Shelf<Fingerprint>,
    /// For each shard on a shelf, its header, and whether it was used since the last sweep.
    known: FxHashMap<PathBuf, (ShardHeader, bool)>,
    skipped: BTreeMap<PathBuf, FileError>,
}

impl<G: Game> Default for ShardCache<G> {
    fn default() -> Self {
        Self::new(Loading::default())
    }
}

impl<G: Game> ShardCache<G> {
    /// An empty cache.
    pub fn new(loading: Loading) -> Self {
        let content = Content {
            samples: Shelf::new(loading.pool_samples.saturating_mul(2)),
            fingerprints: Shelf::new(MAX_FINGERPRINTS),
            known: FxHashMap::default(),
            skipped: BTreeMap::new(),
        };
        Self { loading, content: Arc::new(Mutex::new(content)), stop: Arc::default() }
    }

    /// The same cache, through which every read fails at once while `signal` is set.
    pub fn stopping_when(&self, signal: Arc<AtomicBool>) -> Self {
        Self { stop: signal, ..self.clone() }
    }

    /// The bad shards that were skipped since the last call, in the order of their paths.
    pub fn take_skipped(&self) -> Vec<FileError> {
        std::mem::take(&mut self.lock().skipped).into_values().collect()
    }

    /// How many decoded samples the cache holds.
    pub fn samples_held(&self) -> usize {
        self.lock().samples.held
    }

    pub(crate) fn loading(&self) -> Loading {
        self.loading
    }

    pub(crate) fn samples(&self, path: &Path) -> Result<Arc<[Sample<G>]>, FileError> {
        self.fetch(path, |content| &mut content.samples, || read_shard(path))
    }

    /// Applies `digest` to each shard's fingerprints, in parallel. A skipped shard has none.
    pub(crate) fn scan<T: Send>(
        &self,
        shards: &[PathBuf],
        digest: impl Fn(usize, &[Fingerprint]) -> T + Sync,
    ) -> Result<Vec<T>, FileError> {
        let scan_one = |(place, path): (usize, &PathBuf)| match self.fingerprints(path) {
            Ok(fingerprints) => Ok(digest(place, &fingerprints)),
            Err(error) if self.loading.skip_bad_shards && !self.is_stopped() => {
                self.lock().skipped.insert(path.clone(), error);
                Ok(digest(place, &[]))
            }
            Err(error) => Err(error),
        };
        // Collected whole, so that the error is that of the first bad shard on any number of threads.
        shards.par_iter().enumerate().map(scan_one).collect::<Vec<_>>().into_iter().collect()
    }

    /// Drops the shards that nothing has used since the last sweep.
    pub(crate) fn sweep(&self) {
        let Content { samples, fingerprints, known, .. } = &mut *self.lock();
        for (path, _) in known.extract_if(|_, (_, used)| !std::mem::take(used)) {
            samples.remove(&path);
            fingerprints.remove(&path);
        }
    }

    fn fingerprints(&self, path: &Path) -> Result<Arc<[Fingerprint]>, FileError> {
        let fingerprint = |sample: &Sample<G>| Fingerprint {
            game: sample.game,
            key: sample.position.canonical_key(),
        };
        let make = || Ok(self.samples(path)?.iter().map(fingerprint).collect());
        self.fetch(path, |content| &mut content.fingerprints, make)
    }

    fn fetch<T>(
        &self,
        path: &Path,
        shelf_in: fn(&mut Content<G>) -> &mut Shelf<T>,
        make: impl FnOnce() -> Result<Vec<T>, FileError>,
    ) -> Result<Arc<[T]>, FileError> {
        if self.is_stopped() {
            return Err(FileError::new(path, "was not read, since the job was interrupted"));
        }
        let header = ShardHeader::read(path)?;
        {
            let mut content = self.lock();
            content.note_use(path, &header);
            if let Some(kept) = shelf_in(&mut content).lists.get(path) {
                return Ok(Arc::clone(kept));
            }
        }
        let fresh = make()?.into();
        shelf_in(&mut self.lock()).offer(path, &fresh);
        Ok(fresh)
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn lock(&self) -> MutexGuard<'_, Content<G>> {
        self.content.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G: Game> Content<G> {
    /// The header holds a checksum, and so shows when a shard has been replaced.
    fn note_use(&mut self, path: &Path, header: &ShardHeader) {
        let before = self.known.insert(path.to_owned(), (header.clone(), true));
        if before.is_some_and(|(earlier, _)| earlier != *header) {
            self.samples.remove(path);
            self.fingerprints.remove(path);
        }
    }
}

/// A list for each shard, while there is room. It never evicts to make room, since shards are read
/// in cycles, in which the one unused for longest is the next to be wanted.
#[derive(Debug)]
struct Shelf<T> {
    lists: FxHashMap<PathBuf, Arc<[T]>>,
    held: usize,
    capacity: usize,
}

impl<T> Shelf<T> {
    fn new(capacity: usize) -> Self {
        Self { lists: FxHashMap::default(), held: 0, capacity }
    }

    fn offer(&mut self, path: &Path, list: &Arc<[T]>) {
        self.remove(path);
        if list.len() <= self.capacity - self.held {
            self.held += list.len();
            self.lists.insert(path.to_owned(), Arc::clone(list));
        }
    }

    fn remove(&mut self, path: &Path) {
        self.held -= self.lists.remove(path).map_or(0, |list| list.len());
    }
}
