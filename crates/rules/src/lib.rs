//! The [`Game`] trait, and the rules of Pathogen.
//!
//! This crate is internal to Pathozero, and its API may change in any release. But `pathozero`
//! re-exports some of its types, and their public methods are stable.
//!
//! A [`Position`] is always legal. People and protocols change it one decision at a time, through
//! a [`Turn`]; search changes it by whole [`Move`]s, through [`Game`].

mod action;
mod board;
pub mod certificate;
mod diagram;
mod encoding;
mod explanation;
mod game;
mod movegen;
mod moves;
mod packed;
mod pathogen;
mod picture;
mod position;
mod setup;
pub mod sgf;
mod side;
mod status;
mod symmetry;
// Else the library's reference would list these test games among those that implement `Game`.
#[doc(hidden)]
pub mod toys;
mod turn;

pub use action::{Action, Actions, ParseActionError};
pub use board::{
    Axis, Cell, Cells, CellsIter, PanelCell, ParseTerrainError, Stack, Stacks, Terrain, World,
};
pub use diagram::{Diagram, DiagramError};
pub use explanation::Explanation;
pub use game::{
    Encoder, Encoding, FirstSeatValue, Game, History, MoverValue, NotLegal, Outcome, PackedInputs,
    PolicyIndices, Rng, Seat, derive_seed, seeded_rng,
};
pub use moves::{Move, WholeTurn};
pub use position::{Position, Rules, SetupStep};
pub use setup::{SetupGenerator, finish_setup};
pub use side::Side;
pub use status::{Accepted, Refusal};
pub use symmetry::Symmetry;
pub use turn::{
    Decisions, IllegalMove, ParseMoveError, Phase, TensorError, Turn, read_reference_tensor,
};
