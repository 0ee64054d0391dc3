//! Games small enough to solve, against which the generic code is tested.

mod boxes;
mod tic_tac_toe;

pub use boxes::DotsAndBoxes;
pub use tic_tac_toe::TicTacToe;

use rustc_hash::FxHashMap;

use crate::{FirstSeatValue, Game, History, seeded_rng};

/// A whole game of random moves, of any kind of game.
pub fn random_game<G: Game>(seed: u64) -> History<G> {
    let mut rng = seeded_rng(&[seed]);
    let mut game = History::new(G::start(&mut rng));
    while game.current().outcome().is_none() {
        game.play_unchecked(game.current().random_move(&mut rng));
    }
    game
}

/// Exhaustive minimax, which remembers the positions that it has solved.
#[derive(Debug)]
pub struct Minimax<G>(FxHashMap<G, FirstSeatValue>);

impl<G> Default for Minimax<G> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<G: Game> Minimax<G> {
    /// The result of perfect play from `position`.
    pub fn value(&mut self, position: &G) -> FirstSeatValue {
        if let Some(outcome) = position.outcome() {
            return outcome.value();
        }
        if let Some(&known) = self.0.get(position) {
            return known;
        }
        let mover = position.mover();
        let mut best = crate::MoverValue(-1.0);
        for candidate in position.legal_moves() {
            best.0 = best.0.max(self.value(&position.after(candidate)).for_mover(mover).0);
        }
        let value = best.for_first_seat(mover);
        self.0.insert(position.clone(), value);
        value
    }

    /// The moves that keep the result of perfect play.
    pub fn best_moves(&mut self, position: &G) -> Vec<G::Move> {
        let value = self.value(position);
        let mut moves = position.legal_moves();
        moves.retain(|&candidate| self.value(&position.after(candidate)) == value);
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tic_tac_toe_is_a_draw_in_which_only_the_centre_answers_a_corner() {
        let mut minimax = Minimax::default();
        assert_eq!(minimax.value(&TicTacToe::default()), FirstSeatValue(0.0));
        assert_eq!(minimax.best_moves(&TicTacToe::default().after(0)), [4]);
    }

    #[test]
    fn closing_a_box_earns_another_move() {
        let three_sides = DotsAndBoxes::default().after(0).after(3).after(6);
        assert_eq!(three_sides.after(7).mover(), three_sides.mover());
        assert_ne!(three_sides.after(8).mover(), three_sides.mover());
    }
}
