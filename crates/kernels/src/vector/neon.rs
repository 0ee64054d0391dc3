#![allow(unsafe_code)]

use std::arch::aarch64::{float32x4_t, vaddq_f32, vfmaq_f32, vmaxq_f32, vmulq_n_f32, vsubq_f32};
use std::mem::transmute;

use super::{LANES, Vector, padded, store_some};

/// Two 128-bit registers. For Arm, the compiler leaves an array's lanes as scalars.
///
/// This module is compiled only for targets that have NEON, which makes its intrinsics sound.
#[derive(Clone, Copy)]
pub(crate) struct Neon([float32x4_t; 2]);

impl Neon {
    #[inline(always)]
    fn each(half: impl Fn(usize) -> float32x4_t) -> Self {
        Self([half(0), half(1)])
    }
}

impl Vector for Neon {
    const REGISTERS: usize = 16;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::load(&[value; LANES])
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        // SAFETY: both types are eight plain numbers.
        Self(unsafe { transmute::<[f32; LANES], [float32x4_t; 2]>(padded(values)) })
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        // SAFETY: both types are eight plain numbers.
        store_some(unsafe { transmute::<[float32x4_t; 2], [f32; LANES]>(self.0) }, values);
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self::each(|half| unsafe { vaddq_f32(self.0[half], other.0[half]) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self::each(|half| unsafe { vsubq_f32(self.0[half], other.0[half]) })
    }

    #[inline(always)]
    fn scale(self, factor: f32) -> Self {
        // SAFETY: the target has NEON.
        Self::each(|half| unsafe { vmulq_n_f32(self.0[half], factor) })
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: the target has NEON.
        Self::each(|half| unsafe { vfmaq_f32(addend.0[half], self.0[half], factor.0[half]) })
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        // SAFETY: the target has NEON.
        Self::each(|half| unsafe { vmaxq_f32(self.0[half], floor.0[half]) })
    }
}
