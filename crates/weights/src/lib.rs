//! The network architecture, the weights file and its ONNX form.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod architecture;
mod envelope;
mod file;
mod layout;
mod onnx;
mod provenance;
mod weights;

pub use architecture::{Architecture, ArchitectureError};
pub use envelope::Format;
pub use layout::{Layer, Layers, Slot};
pub use provenance::Provenance;
pub use weights::Weights;
