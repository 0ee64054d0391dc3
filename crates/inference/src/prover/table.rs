//! The wins that a prover and its teammates have found.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock};

use pathozero_rules::{Game, Seat};
use rustc_hash::FxHashMap;

use super::{Strategy, Win};

pub(super) struct Table<G: Game> {
    wins: RwLock<FxHashMap<G, Win<G::Move>>>,
    bytes: AtomicUsize,
}

impl<G: Game> Default for Table<G> {
    fn default() -> Self {
        Self { wins: RwLock::default(), bytes: AtomicUsize::new(0) }
    }
}

impl<G: Game> Table<G> {
    /// A map that has just grown is under half full, and has not yet freed its old self.
    const BYTES_PER_ENTRY: usize = 4 * size_of::<(G, Win<G::Move>)>();

    pub fn get(&self, position: &G) -> Option<Win<G::Move>> {
        self.wins.read().unwrap_or_else(PoisonError::into_inner).get(position).cloned()
    }

    pub fn insert(&self, position: &G, winner: Seat, strategy: &Strategy<G::Move>) {
        let branches = strategy.branches().len() * Strategy::<G::Move>::BYTES_PER_BRANCH;
        self.bytes.fetch_add(Self::BYTES_PER_ENTRY + branches, Ordering::Relaxed);
        let win = Win { winner, strategy: strategy.clone() };
        self.wins.write().unwrap_or_else(PoisonError::into_inner).insert(position.clone(), win);
    }

    /// The memory that it and its strategies take, or a little more.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }
}
