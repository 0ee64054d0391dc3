//! How fair a set-up is, and books of fair ones.
//!
//! Fairness is the first seat's expected score, which in Pathogen is the Plague's.

mod generator;
mod judge;
mod openings;
mod range;
mod results;
mod survey;

pub use generator::{Found, Generator};
pub use judge::{Judge, JudgeError, Method};
pub use openings::EvenOpenings;
pub use range::{ParseRangeError, ScoreRange};
pub use survey::{Estimate, Survey};
