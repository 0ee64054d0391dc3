//! Several numbers at a time.

#[cfg(not(all(target_arch = "aarch64", target_feature = "neon")))]
mod array;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;

#[cfg(not(all(target_arch = "aarch64", target_feature = "neon")))]
pub(crate) use array::Array as Portable;
#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) use avx512::Avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub(crate) use neon::Neon as Portable;

use crate::quantised::Pairs;
use crate::stack::LINE;

/// The numbers in a portable [`Vector`].
const LANES: usize = 8;

/// What the kernels need of a SIMD register.
pub(crate) trait Vector: Copy {
    /// The numbers in one.
    const LANES: usize = LANES;
    /// How many of these the processor's registers hold.
    const REGISTERS: usize;

    fn splat(value: f32) -> Self;
    /// Reads up to [`Self::LANES`] numbers. Lanes past the end of the slice are zero.
    fn load(values: &[f32]) -> Self;
    /// Writes as many lanes as the slice has room for.
    fn store(self, values: &mut [f32]);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn scale(self, factor: f32) -> Self;
    /// `self × factor + addend`.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// Raises each lane to `floor`. A NaN stays, so that a broken network shows.
    fn at_least(self, floor: Self) -> Self;

    /// Adds to each sum the products of its pair of weights with these two factors.
    #[inline(always)]
    fn add_products(mut sums: [i32; LINE], factors: [i16; 2], weights: &Pairs) -> [i32; LINE] {
        for (sum, weights) in sums.iter_mut().zip(&weights.0) {
            *sum += i32::from(weights[0]) * i32::from(factors[0])
                + i32::from(weights[1]) * i32::from(factors[1]);
        }
        sums
    }

    /// Asks for the cache line at `address`, which need not be valid.
    #[inline(always)]
    fn prefetch(_address: *const f32) {}

    /// `self + factor × other`.
    #[inline(always)]
    fn add_scaled(self, factor: f32, other: Self) -> Self {
        other.mul_add(Self::splat(factor), self)
    }
}

/// [`Vector::load`] without masks.
#[inline(always)]
fn padded(values: &[f32]) -> [f32; LANES] {
    if let Some(&lanes) = values.first_chunk() {
        return lanes;
    }
    let mut lanes = [0.0; LANES];
    lanes[..values.len()].copy_from_slice(values);
    lanes
}

/// [`Vector::store`] without masks.
#[inline(always)]
fn store_some(lanes: [f32; LANES], values: &mut [f32]) {
    match values.first_chunk_mut() {
        Some(room) => *room = lanes,
        None => values.copy_from_slice(&lanes[..values.len()]),
    }
}
