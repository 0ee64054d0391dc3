//! Opening books: the starts from which pairs of games are played.

use pathozero_rules::{Game, derive_seed, seeded_rng};
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use crate::Progress;

/// One or more different positions in which the game is not over.
#[derive(Clone, Debug)]
pub struct Book<G> {
    starts: Vec<G>,
}

impl<G: Game> Book<G> {
    /// Leaves out repeats and finished games, and is `None` if nothing else is there.
    pub fn new(mut starts: Vec<G>) -> Option<Self> {
        let mut seen = FxHashSet::default();
        starts.retain(|start| start.outcome().is_none() && seen.insert(start.key()));
        (!starts.is_empty()).then_some(Self { starts })
    }

    /// A hash of the positions and their order.
    pub fn fingerprint(&self) -> u64 {
        derive_seed(&self.starts.iter().map(G::key).collect::<Vec<_>>())
    }

    /// Warns if a match of this many pairs has to play a start twice.
    pub(crate) fn warn_if_short(&self, pairs: u32, progress: &dyn Progress) {
        let starts = self.starts.len();
        if starts < pairs as usize {
            progress.note(&format!(
                "warning: the book has {starts} openings for {pairs} pairs, so openings repeat, \
                 and games too unless the players vary; repeats make an interval too narrow"
            ));
        }
    }

    /// The positions in the order in which a match with this seed plays them.
    pub(super) fn shuffled(&self, seed: u64) -> Vec<&G> {
        let mut starts: Vec<&G> = self.starts.iter().collect();
        starts.shuffle(&mut seeded_rng(&[seed]));
        starts
    }
}
