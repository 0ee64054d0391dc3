//! The one description of a network, with its heads; the weights file and its ONNX form.
//!
//! This crate is internal to Pathozero, and its API may change in any release.

mod architecture;
mod envelope;
mod external;
mod file;
mod graph;
mod heads;
mod network;
mod onnx;
mod provenance;
mod weights;

pub use architecture::{Architecture, ArchitectureError};
pub use envelope::Format;
pub use external::{Answer, External, Inputs, Pending};
pub use graph::{Bias, Graph, Layer, LayerId, Operation, Slot};
pub use heads::{Head, HeadLosses, MeanLosses, Outputs};
pub use provenance::Provenance;
pub use weights::Weights;
