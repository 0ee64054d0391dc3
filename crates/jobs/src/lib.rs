//! What long jobs share: progress, interruption, and parallel work that is taken in order.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod ordered;
mod progress;

pub use ordered::{Orders, Stop, Wanted, in_order, share_out};
pub use progress::{Progress, Silent, pause, relaying};
