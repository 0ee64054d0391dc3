//! Games of a player against itself, as training data.

mod explorer;
mod job;
mod opening;
mod series;
mod totals;

pub use explorer::{Explorer, Method};
pub use job::{GAMES_PER_SHARD, SelfPlayJob};
pub use opening::even_opening;
pub use series::{DEFAULT_LAMBDA, Played, SelfPlayError, Series};
pub use totals::Totals;
