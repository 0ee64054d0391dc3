//! Front ends: protocols, the page in the browser, and reviews.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod coord;
pub mod gtp;
pub mod review;
pub mod web;
