//! The game trait and the rules of pathogen.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod game;
pub mod toys;

pub use game::{
    Encoding, FirstSeatValue, Game, History, MoverValue, Outcome, PolicyIndices, Rng, Seat,
    derive_seed, seeded_rng,
};
