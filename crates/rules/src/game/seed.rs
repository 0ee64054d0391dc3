use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The one generator in use. It is named, so that a seed means the same on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// One seed from several numbers, such as a run's seed, a generation and a game's index.
pub fn derive_seed(parts: &[u64]) -> u64 {
    parts.iter().fold(0, |seed, part| xxh3_64_with_seed(&part.to_le_bytes(), seed))
}

/// A generator for the seed that [`derive_seed`] makes of `parts`.
pub fn seeded_rng(parts: &[u64]) -> Rng {
    Rng::seed_from_u64(derive_seed(parts))
}
