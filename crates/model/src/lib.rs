//! Networks and their training in burn.
//!
//! This crate is internal to Pathozero, and its API may change in any release.
