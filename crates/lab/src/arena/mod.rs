//! Matches between two players, in pairs of games from one start with the seats swapped.

mod book;
mod game;
mod ordered;
mod pairing;
mod tally;

pub use book::Book;
pub use game::{Clock, GameResult, NewPlayer, PlayedGame};
pub use pairing::Match;
pub use tally::{Forfeit, Tally, WinsDrawsLosses};
