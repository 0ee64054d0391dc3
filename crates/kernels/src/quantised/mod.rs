//! Convolutions of one board in 16-bit integers, of which a register holds twice as many as of floats.
//!
//! Each takes its scales from its own weights and inputs, so that no sum can overflow and no network
//! needs calibrating. Boards are still floats between the layers.

mod accumulator;
mod convolution;
mod patches;
mod shorts;

pub use accumulator::{Accumulators, BitConvolution};
pub use convolution::QuantisedConvolution;
pub(crate) use patches::Patches;
pub(crate) use shorts::Pairs;
use shorts::Shorts;

/// The factor that takes `value` to `limit`. Any will do for a zero.
#[inline(always)]
fn scale_to(limit: f32, value: f32) -> f32 {
    limit / value.max(1e-20)
}
