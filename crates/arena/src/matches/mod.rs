//! Matches between two players, in pairs of games from one start with the seats swapped.
//!
//! [`Match`] plays any game in memory. [`RecordedMatch`] adds what users of Pathogen expect: named
//! players, a journal to resume from, SGF records and a [`Summary`].

mod book;
mod entrant;
mod game;
mod journal;
mod pairing;
mod recorded;
mod records;
mod setups;
mod summary;
mod tally;

pub use book::Book;
pub use entrant::Entrant;
pub(crate) use game::referee;
pub use game::{Clock, GameResult, PlayedGame};
pub use pairing::Match;
pub use recorded::{MatchError, RecordedMatch};
pub use setups::{NamedSetup, play_setup, read_setups};
pub use summary::Summary;
pub use tally::{Forfeit, Strength, Tally, WinsDrawsLosses};
