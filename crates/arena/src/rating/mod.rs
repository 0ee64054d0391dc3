//! Many players on one Elo scale: who plays whom, which games are already played, and the fit.

mod competitor;
mod file;
mod recipes;
mod schedule;
mod table;
mod tournament;

pub use competitor::{Checkpoints, Competitor};
pub use file::{Conditions, Confirmation, Rating, Ratings, RecipeRating};
pub use schedule::Schedule;
pub use tournament::{RateError, Tournament};
