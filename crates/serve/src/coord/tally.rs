//! The results of a batch.

use std::fmt;

use pathozero_rules::{Outcome, Side};

/// How the finished games of a batch ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Tally {
    /// All of them.
    pub games: u32,
    /// Those that the Plague won.
    pub plague_wins: u32,
    /// Those that the Doctor won.
    pub doctor_wins: u32,
    /// Those that reached the turn limit.
    pub draws: u32,
}

impl Tally {
    /// Counts one more game.
    pub fn add(&mut self, outcome: Outcome) {
        self.games += 1;
        match outcome {
            Outcome::Win(seat) if Side::from(seat) == Side::Plague => self.plague_wins += 1,
            Outcome::Win(_) => self.doctor_wins += 1,
            Outcome::Draw => self.draws += 1,
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, plague_wins, doctor_wins, draws } = self;
        write!(f, "Games: {games}. Plague: {plague_wins}. Doctor: {doctor_wins}. Drawn: {draws}.")
    }
}
