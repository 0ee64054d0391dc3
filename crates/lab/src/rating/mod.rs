//! Many players on one Elo scale: who plays whom, which games are already played, and the fit.

mod checkpoints;
mod schedule;
mod table;
mod tournament;

pub use checkpoints::Checkpoints;
pub use schedule::Schedule;
pub use table::Table;
pub use tournament::{Competitor, RateError, Tournament};
