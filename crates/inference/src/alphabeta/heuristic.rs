//! How alpha-beta judges the positions at which it stops.

use pathozero_rules::{Game, MoverValue, Rng, seeded_rng};

use crate::{Evaluation, Evaluator};

/// Estimates a position's value without searching.
pub trait Heuristic<G: Game>: Send {
    /// The mover's expected result, in a game that is not over.
    fn value(&mut self, position: &G) -> MoverValue;

    /// Restarts whatever is random in the estimates.
    fn reseed(&mut self, _seed: u64) {}
}

/// The mean result of some random playouts.
#[derive(Debug)]
pub struct PlayoutValue {
    playouts: u32,
    rng: Rng,
}

impl PlayoutValue {
    /// Plays this many games out from each position, or one if that is 0.
    pub fn new(playouts: u32) -> Self {
        Self { playouts: playouts.max(1), rng: seeded_rng(&[]) }
    }
}

impl<G: Game> Heuristic<G> for PlayoutValue {
    fn value(&mut self, position: &G) -> MoverValue {
        let results = (0..self.playouts).map(|_| position.playout(&mut self.rng).value());
        let total: f32 = results.map(|result| result.for_mover(position.mover()).0).sum();
        MoverValue(total / self.playouts as f32)
    }

    fn reseed(&mut self, seed: u64) {
        self.rng = seeded_rng(&[seed]);
    }
}

/// The value that a network, or any other [`Evaluator`], gives.
#[derive(Debug)]
pub struct NetworkValue<E>(pub E);

impl<G: Game, E: Evaluator<G> + Send> Heuristic<G> for NetworkValue<E> {
    fn value(&mut self, position: &G) -> MoverValue {
        let mut evaluation = Evaluation::default();
        self.0.evaluate(position, &[], &mut evaluation);
        evaluation.value
    }

    fn reseed(&mut self, seed: u64) {
        self.0.reseed(seed);
    }
}
