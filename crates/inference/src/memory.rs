//! What a depth-first search remembers from one branch to the next.

use pathozero_rules::Game;
use rustc_hash::FxHashMap;

/// A table starts afresh when it is this full, which keeps it below about 100 MB.
const MOST_ENTRIES: usize = 1_500_000;
const KILLERS_PER_DEPTH: usize = 3;

/// A transposition table for the positions of one game.
///
/// A position that recurs on a later turn is a new entry, since it is nearer to any turn limit.
#[derive(Debug)]
pub(crate) struct Transpositions<T>(FxHashMap<(u64, u32), T>);

impl<T> Default for Transpositions<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy> Transpositions<T> {
    pub fn get(&self, position: &impl Game) -> Option<T> {
        self.0.get(&(position.key(), position.turns_played())).copied()
    }

    pub fn insert(&mut self, position: &impl Game, entry: T) {
        if self.0.len() == MOST_ENTRIES {
            self.0.clear();
        }
        self.0.insert((position.key(), position.turns_played()), entry);
    }
}

/// For each depth, the moves that last cut the search short, newest first.
#[derive(Debug)]
pub(crate) struct Killers<M>(Vec<[Option<M>; KILLERS_PER_DEPTH]>);

impl<M> Default for Killers<M> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<M: Copy + Eq> Killers<M> {
    pub fn record(&mut self, depth: u8, killer: M) {
        let depth = usize::from(depth);
        if self.0.len() <= depth {
            self.0.resize(depth + 1, [None; KILLERS_PER_DEPTH]);
        }
        let killers = &mut self.0[depth];
        if !killers.contains(&Some(killer)) {
            killers[KILLERS_PER_DEPTH - 1] = Some(killer);
        }
        promote(killers, Some(killer));
    }

    /// Brings the killers among `moves` to the front.
    pub fn promote(&self, depth: u8, moves: &mut [M]) {
        for &killer in self.0.get(usize::from(depth)).into_iter().flatten().flatten().rev() {
            promote(moves, killer);
        }
    }
}

/// Brings `favourite` to the front, if it is there, and keeps the order of the rest.
pub(crate) fn promote<T: Copy + Eq>(list: &mut [T], favourite: T) {
    if let Some(place) = list.iter().position(|&listed| listed == favourite) {
        list[..=place].rotate_right(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_killers_of_a_depth_come_first() {
        let mut killers = Killers::default();
        for killer in [1, 2, 3, 4, 3] {
            killers.record(2, killer);
        }
        killers.record(1, 5);
        let mut moves = [0, 1, 2, 3, 4, 5];
        killers.promote(2, &mut moves);
        assert_eq!(moves, [3, 4, 2, 0, 1, 5]);
    }
}
