//! The batched evaluator and its driver, search, the solver, the prover and players.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod alphabeta;
mod backend;
mod batched;
mod bundled;
mod cpu;
mod driver;
mod evaluator;
pub mod mcts;
mod memory;
mod metered;
pub mod players;
mod playouts;
pub mod prover;
pub mod solver;

pub use backend::{Backend, Batch, BatchEvaluator, DeviceError, GPU_BATCH_SIZE, SharedRow};
pub use batched::Batched;
pub use bundled::{BUNDLED_NAME, bundled_network, load_network};
pub use cpu::Cpu;
pub use driver::{Batcher, Driver};
pub use evaluator::{Evaluation, Evaluator, Network};
pub use metered::{Metered, Usage};
pub use players::{
    Choice, Level, MctsPlayer, NewPlayer, Player, PlayerError, PlayerFactory, PlayerSpec,
};
pub use playouts::Playout;
