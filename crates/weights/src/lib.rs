//! The network architecture and the weights file.
//!
//! This crate is internal to Pathozero, and its API may change in any release.
