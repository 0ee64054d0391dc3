use pathozero_rules::{Game, History, Rng, seeded_rng};

use super::{Choice, Player, PlayerError};

/// Plays the game's own random moves: in Pathogen, uniformly at each decision.
#[derive(Debug)]
pub struct RandomPlayer(Rng);

impl Default for RandomPlayer {
    fn default() -> Self {
        Self(seeded_rng(&[]))
    }
}

impl<G: Game> Player<G> for RandomPlayer {
    fn new_game(&mut self, seed: u64) {
        self.0 = seeded_rng(&[seed]);
    }

    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError> {
        Ok(Choice::bare(game.current().random_move(&mut self.0)))
    }
}
