//! Games of a player against itself, as training data.

mod explorer;
mod job;
mod series;
mod totals;

pub use explorer::{Explorer, Method};
pub use job::{GAMES_PER_SHARD, SelfPlayJob};
pub use series::{DEFAULT_LAMBDA, Played, SelfPlayError, Series};
pub use totals::Totals;
