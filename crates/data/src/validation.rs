//! Held-out samples that training has never seen.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use pathozero_files::FileError;
use pathozero_rules::Game;
use rustc_hash::FxHashMap;

use crate::cache::Fingerprint;
use crate::{GameId, Heads, Part, Sample, ShardCache, Source, Split};

/// How many samples are considered for each that is wanted, since some will be left out.
const CANDIDATES_PER_SAMPLE: usize = 8;

/// Shards to validate on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValidationSource {
    /// What errors and metrics call it.
    pub name: String,
    /// Its files.
    pub shards: Vec<PathBuf>,
    /// The heads whose losses count.
    pub heads: Heads,
    /// Whether it was split beforehand, so that all of its games are for validation.
    pub whole: bool,
}

/// Samples that share no game, and no position under any symmetry, with the training side.
#[derive(Clone, Debug, PartialEq)]
pub struct ValidationSet<G: Game> {
    /// What each validation source gave, in their order.
    pub sources: Vec<HeldOut<G>>,
}

/// One source's part of a [`ValidationSet`].
#[derive(Clone, Debug, PartialEq)]
pub struct HeldOut<G: Game> {
    /// The source's name.
    pub name: String,
    /// The heads whose losses count.
    pub heads: Heads,
    /// Its samples. There may be none, if the source is tiny or training has seen all of it.
    pub samples: Vec<Sample<G>>,
    /// How many of its validation samples were considered.
    pub considered: usize,
    /// How many of those were left out, because training has their game or their position.
    pub left_out: usize,
}

#[derive(Clone, Copy)]
struct Candidate {
    shard: usize,
    place: usize,
    print: Fingerprint,
}

/// The candidates' games and positions, each with a flag for whether training has it. The training
/// side is streamed past it, and so may be of any size.
#[derive(Default)]
struct Watchlist {
    games: FxHashMap<GameId, AtomicBool>,
    keys: FxHashMap<u64, AtomicBool>,
}

impl<G: Game> ValidationSet<G> {
    /// Takes at most `max_samples` from each of `sources`, spread evenly over its shards.
    pub fn new(
        sources: &[ValidationSource],
        training: &[Source],
        split: Split,
        max_samples: usize,
        cache: &ShardCache<G>,
    ) -> Result<Self, FileError> {
        let max_candidates = max_samples.saturating_mul(CANDIDATES_PER_SAMPLE);
        let candidates =
            sources.iter().map(|source| source.candidates(split, max_candidates, cache));
        let candidates = candidates.collect::<Result<Vec<_>, _>>()?;

        let mut watchlist = Watchlist::default();
        candidates.iter().flatten().for_each(|candidate| watchlist.watch(candidate.print));
        for source in training {
            cache.scan(&source.shards, |_, prints| {
                let trained = prints.iter().filter(|print| source.trains_on(print.game, split));
                trained.for_each(|&print| watchlist.flag(print));
            })?;
        }

        let held_out = |(source, mut candidates): (&ValidationSource, Vec<Candidate>)| {
            let considered = candidates.len();
            candidates.retain(|candidate| !watchlist.is_flagged(candidate.print));
            Ok(HeldOut {
                name: source.name.clone(),
                heads: source.heads,
                samples: source.load(&candidates, max_samples, cache)?,
                considered,
                left_out: considered - candidates.len(),
            })
        };
        let sources = sources.iter().zip(candidates).map(held_out);
        Ok(Self { sources: sources.collect::<Result<_, FileError>>()? })
    }
}

impl ValidationSource {
    fn validates_on(&self, game: GameId, split: Split) -> bool {
        self.whole || split.part_of(game) == Part::Validation
    }

    fn candidates<G: Game>(
        &self,
        split: Split,
        limit: usize,
        cache: &ShardCache<G>,
    ) -> Result<Vec<Candidate>, FileError> {
        let held_out = |shard, prints: &[Fingerprint]| {
            let all =
                prints.iter().enumerate().map(|(place, &print)| Candidate { shard, place, print });
            all.filter(|candidate| self.validates_on(candidate.print.game, split))
                .collect::<Vec<_>>()
        };
        // The first pass only counts, so that the second never holds more than the limit.
        let counts = cache.scan(&self.shards, |shard, prints| held_out(shard, prints).len())?;
        let mut total = 0;
        let starts: Vec<usize> = counts
            .iter()
            .map(|count| {
                total += count;
                total - count
            })
            .collect();
        let chosen = cache.scan(&self.shards, |shard, prints| {
            let ranked = held_out(shard, prints).into_iter().zip(starts[shard]..);
            let chosen = ranked.filter(|&(_, rank)| is_in_even_spread(rank, limit, total));
            chosen.map(|(candidate, _)| candidate).collect::<Vec<_>>()
        })?;
        Ok(chosen.concat())
    }

    fn load<G: Game>(
        &self,
        candidates: &[Candidate],
        limit: usize,
        cache: &ShardCache<G>,
    ) -> Result<Vec<Sample<G>>, FileError> {
        let ranks =
            (0..candidates.len()).filter(|&rank| is_in_even_spread(rank, limit, candidates.len()));
        let chosen: Vec<Candidate> = ranks.map(|rank| candidates[rank]).collect();
        let mut samples = Vec::with_capacity(chosen.len());
        for of_one_shard in chosen.chunk_by(|one, next| one.shard == next.shard) {
            let path = &self.shards[of_one_shard[0].shard];
            let shard = cache.samples(path)?;
            for candidate in of_one_shard {
                let sample = shard.get(candidate.place);
                let changed = || FileError::new(path, "changed while it was in use");
                samples.push(sample.ok_or_else(changed)?.clone());
            }
        }
        Ok(samples)
    }
}

impl Watchlist {
    fn watch(&mut self, print: Fingerprint) {
        self.games.entry(print.game).or_default();
        self.keys.entry(print.key).or_default();
    }

    fn flags(&self, print: Fingerprint) -> impl Iterator<Item = &AtomicBool> {
        self.games.get(&print.game).into_iter().chain(self.keys.get(&print.key))
    }

    fn flag(&self, print: Fingerprint) {
        self.flags(print).for_each(|flag| flag.store(true, Ordering::Relaxed));
    }

    fn is_flagged(&self, print: Fingerprint) -> bool {
        self.flags(print).any(|flag| flag.load(Ordering::Relaxed))
    }
}

/// Whether `rank` is among `limit` places that are evenly spaced in `0..total`.
fn is_in_even_spread(rank: usize, limit: usize, total: usize) -> bool {
    limit >= total || (rank as u128 * limit as u128) % (total as u128) < limit as u128
}
