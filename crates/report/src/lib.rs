//! What a run says about itself: its metrics, their copy for `TensorBoard`, and the HTML report.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

pub mod html;
pub mod metrics;
