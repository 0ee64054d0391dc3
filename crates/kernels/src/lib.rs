//! A network's layers on the CPU, forward and backward.
//!
//! Values are `f32` with the channels last, and every size may be any number. For play, the
//! convolutions also come in a faster form that works in integers. Each kernel is written once,
//! over a vector type, and compiled for each [`KernelPath`]. A slice of the wrong length is a panic.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

#![allow(
    clippy::inline_always,
    reason = "code gets a path's processor features only by being inlined into its entry point"
)]
#![allow(clippy::needless_range_loop, reason = "fixed index ranges unroll into registers")]

mod convolution;
mod dense;
mod finish;
mod multiply;
mod path;
mod pool;
mod quantised;
mod rows;
mod softmax;
mod sparse;
mod stack;
mod tiles;
mod vector;
mod winograd;
mod workspace;

pub use convolution::{Convolution, ConvolutionShape};
pub use dense::{Dense, DenseShape};
pub use finish::{Finish, bias_backward, relu_backward};
pub use path::KernelPath;
pub use pool::{pool, pool_backward};
pub use quantised::{Accumulators, BitConvolution, QuantisedConvolution};
pub use softmax::softmax;
pub use sparse::{SparseBoard, SparseConvolution};
pub use workspace::{Backward, Workspace};
