//! Counting distinct hashes in bounded memory.

use rustc_hash::FxHashSet;

/// Exact up to its capacity, and an estimate beyond: Wegman's adaptive sampling, which keeps only
/// the hashes that end in enough zero bits.
#[derive(Debug)]
pub(super) struct DistinctCount {
    kept: FxHashSet<u64>,
    zero_bits: u32,
    capacity: usize,
}

impl Default for DistinctCount {
    fn default() -> Self {
        Self { kept: FxHashSet::default(), zero_bits: 0, capacity: 3_000_000 }
    }
}

impl DistinctCount {
    pub fn add(&mut self, hash: u64) {
        if hash.trailing_zeros() >= self.zero_bits {
            self.kept.insert(hash);
        }
        while self.kept.len() > self.capacity {
            self.zero_bits += 1;
            self.kept.retain(|hash| hash.trailing_zeros() >= self.zero_bits);
        }
    }

    pub fn count(&self) -> u64 {
        (self.kept.len() as u64) << self.zero_bits
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::derive_seed;

    use super::*;

    #[test]
    fn the_count_is_exact_up_to_the_capacity_and_close_beyond() {
        let count_twice = |distinct: u64| {
            let mut counter = DistinctCount { capacity: 2000, ..DistinctCount::default() };
            (0..2 * distinct).for_each(|number| counter.add(derive_seed(&[number % distinct])));
            assert!(counter.kept.len() <= 2000);
            counter.count()
        };
        assert_eq!(count_twice(2000), 2000);
        assert!((45_000..55_000).contains(&count_twice(50_000)));
    }
}
