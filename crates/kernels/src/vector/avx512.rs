#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m512, __m512i, __mmask16, _MM_HINT_T0, _mm_prefetch, _mm512_add_epi32, _mm512_add_ps,
    _mm512_fmadd_ps, _mm512_loadu_ps, _mm512_madd_epi16, _mm512_mask_storeu_ps,
    _mm512_maskz_loadu_ps, _mm512_max_ps, _mm512_mul_ps, _mm512_set1_epi32, _mm512_set1_ps,
    _mm512_storeu_ps, _mm512_sub_ps,
};
use std::mem::transmute;

use super::Vector;
use crate::quantised::Pairs;
use crate::stack::LINE;

/// A 512-bit register. Each lane rounds as one of [`Avx2`](super::Avx2) does.
///
/// Only `vectorised!` may name this type: it does so once AVX-512F and BW have been detected, which
/// is what makes the methods below sound.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(__m512);

/// Selects the first `count` lanes, which are not all of them.
#[inline(always)]
const fn first_lanes(count: usize) -> __mmask16 {
    (1 << count) - 1
}

impl Vector for Avx512 {
    const LANES: usize = 16;
    const REGISTERS: usize = 32;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm512_set1_ps(value) })
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        // SAFETY: the features were detected, and a short slice is read through a mask.
        Self(unsafe {
            if values.len() >= Self::LANES {
                _mm512_loadu_ps(values.as_ptr())
            } else {
                _mm512_maskz_loadu_ps(first_lanes(values.len()), values.as_ptr())
            }
        })
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        // SAFETY: the features were detected, and a short slice is written through a mask.
        unsafe {
            if values.len() >= Self::LANES {
                _mm512_storeu_ps(values.as_mut_ptr(), self.0);
            } else {
                _mm512_mask_storeu_ps(values.as_mut_ptr(), first_lanes(values.len()), self.0);
            }
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm512_add_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm512_sub_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn scale(self, factor: f32) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm512_mul_ps(self.0, _mm512_set1_ps(factor)) })
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm512_fmadd_ps(self.0, factor.0, addend.0) })
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm512_max_ps(floor.0, self.0) })
    }

    #[inline(always)]
    fn add_products(sums: [i32; LINE], factors: [i16; 2], weights: &Pairs) -> [i32; LINE] {
        // SAFETY: the features were detected, and each of these types is 64 plain bytes.
        unsafe {
            let weights = transmute::<Pairs, __m512i>(*weights);
            let products = _mm512_madd_epi16(_mm512_set1_epi32(bytemuck::cast(factors)), weights);
            let sums = _mm512_add_epi32(transmute::<[i32; LINE], __m512i>(sums), products);
            transmute::<__m512i, [i32; LINE]>(sums)
        }
    }

    #[inline(always)]
    fn prefetch(address: *const f32) {
        // SAFETY: a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
    }
}
