//! The running totals of a match.

use pathozero_rules::{Outcome, Seat};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Clock, GameResult};
use crate::stats::{EloEstimate, Pentanomial};

/// The totals of whole pairs, from the first player's side.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pentanomial: Pentanomial,
    by_seat: [WinsDrawsLosses; 2],
    clocks: [Clock; 2],
    turns: u64,
    keys: FxHashSet<u64>,
    forfeits: Vec<Forfeit>,
    failure: Option<String>,
}

/// How many games ended each way for one player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct WinsDrawsLosses {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

/// A game lost by giving no legal move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Forfeit {
    /// The game's number, from 1.
    pub game: u64,
    /// 0 if the first player forfeited, and 1 if its opponent did.
    pub player: usize,
    /// What the player did.
    pub reason: String,
}

impl WinsDrawsLosses {
    /// Counts a game that the player had in `seat`.
    pub fn add(&mut self, outcome: Outcome, seat: Seat) {
        match outcome {
            Outcome::Win(winner) if winner == seat => self.wins += 1,
            Outcome::Win(_) => self.losses += 1,
            Outcome::Draw => self.draws += 1,
        }
    }

    /// How many games there were.
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Wins, and half of the draws.
    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The mean score of a game, from 0 to 1. With no games it is ½.
    pub fn score(self) -> f64 {
        if self.games() == 0 { 0.5 } else { self.points() / self.games() as f64 }
    }
}

/// The result of paired games, with a 95% interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    /// Who was played.
    pub opponent: String,
    /// Twice the number of pairs.
    pub games: u64,
    /// From 0 to 1.
    pub score: f64,
    /// The rating above the opponent's.
    pub elo: f64,
    /// The interval's lower end.
    pub elo_low: f64,
    /// The interval's upper end.
    pub elo_high: f64,
    /// The network's budget for a move, where that was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u32>,
}

impl From<&Strength> for EloEstimate {
    fn from(result: &Strength) -> Self {
        Self { elo: result.elo, low: result.elo_low, high: result.elo_high }
    }
}

impl Tally {
    /// Counts the next pair, in whose first game the first player had the first seat.
    pub fn add(&mut self, pair: [&GameResult; 2]) {
        let mut points = 0.0;
        for (game, seat) in pair.into_iter().zip(Seat::BOTH) {
            points += f64::from(game.outcome.score(seat));
            self.by_seat[seat.index()].add(game.outcome, seat);
            self.clocks[0].add(game.clocks[seat.index()]);
            self.clocks[1].add(game.clocks[seat.opponent().index()]);
            self.turns += u64::from(game.turns);
            self.keys.insert(game.key);
            if let Some(reason) = game.forfeit.clone() {
                let player = usize::from(game.outcome == Outcome::Win(seat));
                let game = self.games() + seat.index() as u64 + 1;
                self.forfeits.push(Forfeit { game, player, reason });
            }
        }
        self.pentanomial.add(points);
    }

    /// The first player's results, pair by pair.
    pub fn pentanomial(&self) -> Pentanomial {
        self.pentanomial
    }

    /// The first player's strength against an opponent of this name.
    pub fn strength(&self, opponent: impl Into<String>) -> Strength {
        let EloEstimate { elo, low, high } = self.pentanomial.elo();
        Strength {
            opponent: opponent.into(),
            games: self.games(),
            score: self.pentanomial.score(),
            elo,
            elo_low: low,
            elo_high: high,
            nodes: None,
        }
    }

    /// How many pairs are counted.
    pub fn pairs(&self) -> u64 {
        self.pentanomial.pairs()
    }

    /// How many games are counted.
    pub fn games(&self) -> u64 {
        self.pentanomial.games()
    }

    /// How many of the games differ in some position.
    pub fn distinct_games(&self) -> u64 {
        self.keys.len() as u64
    }

    /// The first player's results in one seat.
    pub fn in_seat(&self, seat: Seat) -> WinsDrawsLosses {
        self.by_seat[seat.index()]
    }

    /// The thinking time of the first player, and of its opponent.
    pub fn clocks(&self) -> [Clock; 2] {
        self.clocks
    }

    /// The mean length of a game, or 0 if there was none.
    pub fn turns_per_game(&self) -> f64 {
        self.turns as f64 / self.games().max(1) as f64
    }

    /// The forfeits, in the order of their games.
    pub fn forfeits(&self) -> &[Forfeit] {
        &self.forfeits
    }

    /// Why the referee could not go on, if it could not. The game in hand counts for nobody.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub(super) fn abandon(&mut self, cause: String) {
        self.failure = Some(cause);
    }
}
