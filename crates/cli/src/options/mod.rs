//! Options that several commands share.

mod contest;
mod device;
mod rules;
mod threads;
mod timeout;
#[cfg(feature = "train")]
mod training;
pub mod values;

use std::fmt;

pub use contest::Contest;
pub use device::Device;
pub use rules::RuleOptions;
pub use threads::Threads;
pub use timeout::Timeout;
#[cfg(feature = "train")]
pub use training::{Job, Training};

/// Arguments that parse but make no sense together. The exit status is 2.
#[derive(Debug)]
pub struct BadUsage(pub String);

impl fmt::Display for BadUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for BadUsage {}
