//! An evaluator that knows nothing but the rules.

use pathozero_rules::{Game, Rng, seeded_rng};
use rand::RngExt;

use crate::{Evaluation, Evaluator};

/// Judges a position by one random game from it, and puts its moves in random order.
#[derive(Clone, Debug)]
pub struct Playout(Rng);

impl Default for Playout {
    fn default() -> Self {
        Self(seeded_rng(&[]))
    }
}

impl<G: Game> Evaluator<G> for Playout {
    fn evaluate(&mut self, position: &G, moves: &[G::Move], evaluation: &mut Evaluation) {
        evaluation.value = position.playout(&mut self.0).value().for_mover(position.mover());
        evaluation.logits.clear();
        evaluation.logits.extend(moves.iter().map(|_| self.0.random_range(0.0..0.01)));
    }

    fn reseed(&mut self, seed: u64) {
        self.0 = seeded_rng(&[seed]);
    }
}
