use std::convert::Infallible;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{SeedableRng, TryRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Random numbers from [`seeded_rng`], which are the same on every platform.
///
/// It has the traits of `rand` 0.10, so `rand::RngExt` gives it `random_range` and the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Xoshiro256PlusPlus);

impl TryRng for Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

/// One seed from several numbers, such as a run's seed, a generation and a game's index.
pub fn derive_seed(parts: &[u64]) -> u64 {
    parts.iter().fold(0, |seed, part| xxh3_64_with_seed(&part.to_le_bytes(), seed))
}

/// A generator that follows from all of `parts`, such as a seed and the number of a game.
pub fn seeded_rng(parts: &[u64]) -> Rng {
    Rng(Xoshiro256PlusPlus::seed_from_u64(derive_seed(parts)))
}
