//! Options that several commands share.

mod contest;
mod device;
mod rules;
mod shards;
mod terrain;
mod threads;
mod timeout;
#[cfg(feature = "train")]
mod training;
pub mod values;

pub use contest::Contest;
pub use device::Device;
pub use rules::RuleOptions;
pub use shards::Shards;
pub use terrain::TerrainOption;
pub use threads::Threads;
pub use timeout::Timeout;
#[cfg(feature = "train")]
pub use training::{Job, Training};

/// Arguments that parse but make no sense together. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadUsage(pub String);
