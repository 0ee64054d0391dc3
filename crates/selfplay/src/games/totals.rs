use pathozero_data::Sample;
use pathozero_rules::{Game, Seat};
use serde::{Deserialize, Serialize};

/// Totals over some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// How many games there are.
    pub games: u64,
    /// One for each move.
    pub samples: u64,
    /// The turns of all the games, which leave out set-up choices.
    pub turns: u64,
    /// The points of the first seat, which in Pathogen is the Plague.
    pub first_seat_points: f64,
}

impl Totals {
    /// Counts the whole games that these samples are from, in their order.
    pub fn add<G: Game>(&mut self, samples: &[Sample<G>]) {
        // In a small game, two games running may be the same one.
        let continues = |one: &Sample<G>, next: &Sample<G>| {
            one.game == next.game && one.position.turns_played() <= next.position.turns_played()
        };
        for game in samples.chunk_by(continues) {
            self.games += 1;
            self.samples += game.len() as u64;
            self.turns += u64::from(game[0].end.as_ref().map_or(0, G::turns_played));
            self.first_seat_points += f64::from(game[0].outcome.score(Seat::First));
        }
    }

    /// The mean number of turns, if there is a game.
    pub fn mean_turns(&self) -> Option<f32> {
        (self.games > 0).then(|| self.turns as f32 / self.games as f32)
    }

    /// The first seat's mean score, if there is a game.
    pub fn first_seat_score(&self) -> Option<f32> {
        (self.games > 0).then(|| (self.first_seat_points / self.games as f64) as f32)
    }
}
