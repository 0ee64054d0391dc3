//! Alpha-beta search, and the heuristics by which it judges positions.

mod hasty;
mod heuristic;
mod player;
mod score;
mod search;
mod static_value;

pub use hasty::Hasty;
pub use heuristic::{Heuristic, NetworkValue, PlayoutValue};
pub use player::{AlphaBeta, Limits};
pub use static_value::{StaticTerms, StaticValue};
