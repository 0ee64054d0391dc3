//! The forced wins that a player holds.

use pathozero_rules::{Game, Seat};
use rustc_hash::FxHashMap;

use crate::prover::{Strategy, Win};

/// The strategy from each position of a proof in which the winner is to move.
///
/// It is looked up by position, so it outlasts a move that is taken back.
#[derive(Debug)]
pub(super) struct HeldWins<G: Game>(FxHashMap<G, Strategy<G::Move>>);

impl<G: Game> HeldWins<G> {
    pub fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// The play that wins from here, against the longest defence.
    pub fn line(&self, position: &G) -> Option<Vec<G::Move>> {
        Some(self.0.get(position)?.main_line(position))
    }

    pub fn add(&mut self, position: &G, Win { winner, strategy }: &Win<G::Move>) {
        self.add_below(position, *winner, strategy);
    }

    fn add_below(&mut self, position: &G, winner: Seat, strategy: &Strategy<G::Move>) {
        if position.mover() == winner
            && self.0.insert(position.clone(), strategy.clone()).is_some_and(|old| old.is(strategy))
        {
            return;
        }
        for (played, then) in strategy.branches() {
            self.add_below(&position.after(*played), winner, then);
        }
    }
}
