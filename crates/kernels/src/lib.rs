//! Convolution kernels for the cpu.
//!
//! This crate is internal to Pathozero, and its API may change in any release.
