use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use pathozero_files::FileError;
use pathozero_rules::{Game, Rng};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Sample, ShardCache, Source, Split};

/// The part of one source that is in memory.
///
/// The source's training samples lie on a ring, shard after shard in a shuffled order. Draws come
/// from a window that slides round the ring, so that in each lap every sample has the same chance.
#[derive(Debug)]
pub(super) struct Pool<G: Game> {
    source: Source,
    split: Split,
    cache: ShardCache<G>,
    ring: Vec<Segment>,
    window_start: usize,
    window_len: usize,
    loaded: BTreeMap<usize, Loaded<G>>,
}

/// One shard's stretch of the ring.
#[derive(Debug)]
struct Segment {
    shard: PathBuf,
    start: usize,
    len: usize,
}

#[derive(Debug)]
struct Loaded<G: Game> {
    samples: Arc<[Sample<G>]>,
    /// The places in `samples` of those on the training side.
    training: Vec<u32>,
}

impl<G: Game> Pool<G> {
    /// Checks and counts the source's shards, unless it never has any weight.
    pub fn new(
        source: Source,
        split: Split,
        cache: &ShardCache<G>,
        shuffler: &mut Rng,
    ) -> Result<Self, FileError> {
        let shards = if source.weight.is_ever_positive() { &source.shards[..] } else { &[] };
        let mut ring = cache.scan(shards, |shard, fingerprints| Segment {
            shard: shards[shard].clone(),
            start: 0,
            len: fingerprints.iter().filter(|print| source.trains_on(print.game, split)).count(),
        })?;
        ring.retain(|segment| segment.len > 0);
        ring.shuffle(shuffler);
        let mut len = 0;
        for segment in &mut ring {
            segment.start = len;
            len += segment.len;
        }
        let window_len = len.min(cache.loading().pool_samples.max(1));
        let (cache, loaded) = (cache.clone(), BTreeMap::new());
        Ok(Self { source, split, cache, ring, window_start: 0, window_len, loaded })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// How many training samples the source has.
    pub fn len(&self) -> usize {
        self.ring.last().map_or(0, |segment| segment.start + segment.len)
    }

    pub fn samples_held(&self) -> usize {
        self.loaded.values().map(|loaded| loaded.samples.len()).sum()
    }

    /// Puts the window `distance` samples round the ring, and drops the shards that it has left.
    pub fn slide_to(&mut self, distance: u128) {
        let len = self.len();
        if self.window_len < len {
            self.window_start = (distance % len as u128) as usize;
            self.loaded.retain(|&segment, _| {
                let segment = &self.ring[segment];
                let ahead = (segment.start + len - self.window_start) % len;
                ahead < self.window_len || ahead + segment.len > len
            });
        }
    }

    /// A random sample from the window of a pool that is not empty.
    pub fn draw(&mut self, rng: &mut Rng) -> Result<Sample<G>, FileError> {
        let place = (self.window_start + rng.random_range(0..self.window_len)) % self.len();
        let number = self.ring.partition_point(|segment| segment.start <= place) - 1;
        let segment = &self.ring[number];
        let loaded = match self.loaded.entry(number) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let samples = self.cache.samples(&segment.shard)?;
                let trains =
                    |&at: &u32| self.source.trains_on(samples[at as usize].game, self.split);
                let training: Vec<u32> = (0..samples.len() as u32).filter(trains).collect();
                if training.len() != segment.len {
                    return Err(FileError::new(&segment.shard, "changed while it was in use"));
                }
                entry.insert(Loaded { samples, training })
            }
        };
        Ok(loaded.samples[loaded.training[place - segment.start] as usize].clone())
    }
}
