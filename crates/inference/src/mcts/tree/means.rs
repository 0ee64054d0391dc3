//! Weighted means that nodes all over the tree add to, and revise as they learn more.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Some samples, each times its weight.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sum {
    total: f32,
    weight: f32,
}

/// One node's sample in one mean.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    place: u32,
    own: Sum,
}

/// A mean for each key.
#[derive(Debug, Default)]
pub(super) struct Means<K> {
    places: FxHashMap<K, u32>,
    sums: Vec<Sum>,
}

impl Sum {
    /// The mean, if there were also a sample of zero with this weight.
    pub fn shrunk_by(self, weight: f32) -> f32 {
        self.total / (self.weight + weight)
    }

    fn without(self, other: Self) -> Self {
        Self { total: self.total - other.total, weight: self.weight - other.weight }
    }
}

impl<K: Hash + Eq> Means<K> {
    pub fn bytes(&self) -> usize {
        self.sums.len() * (size_of::<Sum>() + size_of::<(K, u32)>())
    }

    /// It has no weight yet.
    pub fn new_part(&mut self, key: K) -> Part {
        let place = *self.places.entry(key).or_insert_with(|| {
            self.sums.push(Sum::default());
            self.sums.len() as u32 - 1
        });
        Part { place, own: Sum::default() }
    }

    pub fn revise(&mut self, part: &mut Part, sample: f32, weight: f32) {
        let (now, whole) =
            (Sum { total: weight * sample, weight }, &mut self.sums[part.place as usize]);
        whole.total += now.total - part.own.total;
        whole.weight += now.weight - part.own.weight;
        part.own = now;
    }

    pub fn at(&self, key: &K) -> Option<Sum> {
        self.places.get(key).map(|&place| self.sums[place as usize])
    }

    /// The sum that it is a part of.
    pub fn whole(&self, part: Part) -> Sum {
        self.sums[part.place as usize]
    }

    /// The other parts of that sum.
    pub fn rest(&self, part: Part) -> Sum {
        self.whole(part).without(part.own)
    }
}
