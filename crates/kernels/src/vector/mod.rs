//! Eight numbers at a time.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use portable::Portable;

/// The numbers in a [`Vector`].
pub(crate) const LANES: usize = 8;

/// What the kernels need of a SIMD register.
pub(crate) trait Vector: Copy {
    /// How many of these the processor's registers hold.
    const REGISTERS: usize;

    fn splat(value: f32) -> Self;
    /// Reads up to [`LANES`] numbers. Lanes past the end of the slice are zero.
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

    /// Asks for the cache line at `address`, which need not be valid.
    #[inline(always)]
    fn prefetch(_address: *const f32) {}

    /// `self + factor × other`.
    #[inline(always)]
    fn add_scaled(self, factor: f32, other: Self) -> Self {
        other.mul_add(Self::splat(factor), self)
    }
}
