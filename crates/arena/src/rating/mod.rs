//! Many players on one Elo scale: who plays whom, which games are already played, and the fit.

mod checkpoints;
mod file;
mod schedule;
mod table;
mod tournament;

pub use checkpoints::Checkpoints;
pub use file::{Conditions, Rating, Ratings};
pub use schedule::Schedule;
pub use table::Table;
pub use tournament::{Competitor, RateError, Tournament};
