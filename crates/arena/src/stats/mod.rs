//! The statistics of paired games, as pure functions: Elo intervals, a sequential test and ratings.

mod elo;
mod likelihood;
mod pentanomial;
mod rating_fit;
mod seeds;
mod sprt;

pub use elo::EloEstimate;
pub use pentanomial::Pentanomial;
pub use rating_fit::RatingFit;
pub use seeds::SeedLuck;
pub use sprt::{Sprt, SprtError, Verdict};

/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z_95: f64 = 1.959_963_984_540_054;
