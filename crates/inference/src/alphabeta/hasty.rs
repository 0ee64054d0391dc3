//! Play that looks like a game, at a few microseconds a turn.

use pathozero_rules::{Game, History, Outcome, Rng, Seat, derive_seed, seeded_rng};
use rand::seq::SliceRandom;

use super::Heuristic;
use crate::{Choice, Player, PlayerError};

/// How many random moves are compared.
const SAMPLED_MOVES: usize = 8;

/// Plays the best-looking of a few random moves, but never misses a win in one, and allows one only
/// when every move does.
#[derive(Debug)]
pub struct Hasty<H> {
    heuristic: H,
    rng: Rng,
}

impl<H> Hasty<H> {
    /// A player that compares moves by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, rng: seeded_rng(&[]) }
    }

    fn best_sampled<G: Game>(&mut self, position: &G) -> G::Move
    where
        H: Heuristic<G>,
    {
        let seat = position.mover();
        let mut sampled = [(); SAMPLED_MOVES].map(|()| {
            let candidate = position.random_move(&mut self.rng);
            let next = position.after(candidate);
            let estimate = || self.heuristic.value(&next).for_first_seat(next.mover());
            (next.outcome().map_or_else(estimate, Outcome::value).for_mover(seat), candidate)
        });
        sampled.sort_by(|(one, _), (other, _)| other.0.total_cmp(&one.0));
        let sampled = sampled.map(|(_, candidate)| candidate);

        let is_safe = |&candidate: &G::Move| !is_lost_at_once(&position.after(candidate), seat);
        let any_safe = || {
            let mut moves = position.legal_moves();
            moves.shuffle(&mut self.rng);
            moves.into_iter().find(is_safe)
        };
        sampled.into_iter().find(is_safe).or_else(any_safe).unwrap_or(sampled[0])
    }
}

fn is_lost_at_once(position: &impl Game, seat: Seat) -> bool {
    match position.outcome() {
        Some(outcome) => outcome == Outcome::Win(seat.opponent()),
        None => position.mover() != seat && position.winning_move().is_some(),
    }
}

impl<G: Game, H: Heuristic<G>> Player<G> for Hasty<H> {
    fn new_game(&mut self, seed: u64) {
        self.rng = seeded_rng(&[seed]);
        self.heuristic.reseed(derive_seed(&[seed, 1]));
    }

    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError> {
        let position = game.current();
        Ok(Choice::bare(position.winning_move().unwrap_or_else(|| self.best_sampled(position))))
    }
}
