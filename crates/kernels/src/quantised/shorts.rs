//! A line of channels as 16-bit integers. The compiler finds the vector instructions for these loops.

use bytemuck::{Pod, Zeroable};

use crate::stack::LINE;
use crate::winograd::Summand;

/// Its arithmetic wraps, which does no harm on the way to a result that fits.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Shorts(pub [i16; LINE]);

/// The weights of two inputs, for a line of outputs.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Pairs(pub [[i16; 2]; LINE]);

impl Shorts {
    /// The nearest to each of some `values`, times `scale`. Lanes past their end are zero.
    #[inline(always)]
    pub fn rounded(values: &[f32], scale: f32) -> Self {
        /// Adding this leaves a small number's nearest integer in the low bits.
        const SHIFT: f32 = 1.5 * (1 << 23) as f32;
        let mut shorts = Self::default();
        for (short, value) in shorts.0.iter_mut().zip(values) {
            *short = (value * scale + SHIFT).to_bits() as i16;
        }
        shorts
    }
}

impl Summand for Shorts {
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.plus_times(-1, other)
    }

    #[inline(always)]
    fn plus_times(mut self, factor: i16, other: Self) -> Self {
        for lane in 0..LINE {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane].wrapping_mul(factor));
        }
        self
    }
}
