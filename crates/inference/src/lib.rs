//! Evaluators, search, the solver and players.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod alphabeta;
mod bundled;
mod cpu;
mod evaluator;
pub mod mcts;
mod memory;
pub mod players;
mod playouts;
pub mod solver;

pub use bundled::{BUNDLED_NAME, bundled_network, load_network};
pub use cpu::CpuEvaluator;
pub use evaluator::{Evaluation, Evaluator, Leaf};
pub use players::{
    Choice, Level, MctsPlayer, NewPlayer, Player, PlayerError, PlayerFactory, PlayerSpec,
};
pub use playouts::Playout;
