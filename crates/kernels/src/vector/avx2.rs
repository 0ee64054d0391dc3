#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256, __m256i, _MM_HINT_T0, _mm_prefetch, _mm256_add_epi32, _mm256_add_ps,
    _mm256_cmpgt_epi32, _mm256_fmadd_ps, _mm256_loadu_ps, _mm256_madd_epi16, _mm256_maskload_ps,
    _mm256_maskstore_ps, _mm256_max_ps, _mm256_mul_ps, _mm256_set1_epi32, _mm256_set1_ps,
    _mm256_setr_epi32, _mm256_storeu_ps, _mm256_sub_ps,
};

use bytemuck::cast;

use super::Vector;
use crate::quantised::Pairs;
use crate::stack::LINE;

/// A 256-bit register.
///
/// Only `vectorised!` may name this type: it does so once AVX2 and FMA have been detected, which
/// is what makes the methods below sound.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(__m256);

/// Selects the first `count` lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn first_lanes(count: usize) -> __m256i {
    _mm256_cmpgt_epi32(_mm256_set1_epi32(count as i32), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))
}

impl Vector for Avx2 {
    const REGISTERS: usize = 16;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm256_set1_ps(value) })
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        // SAFETY: the features were detected, and a short slice is read through a mask.
        Self(unsafe {
            if values.len() >= Self::LANES {
                _mm256_loadu_ps(values.as_ptr())
            } else {
                _mm256_maskload_ps(values.as_ptr(), first_lanes(values.len()))
            }
        })
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        // SAFETY: the features were detected, and a short slice is written through a mask.
        unsafe {
            if values.len() >= Self::LANES {
                _mm256_storeu_ps(values.as_mut_ptr(), self.0);
            } else {
                _mm256_maskstore_ps(values.as_mut_ptr(), first_lanes(values.len()), self.0);
            }
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm256_add_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm256_sub_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn scale(self, factor: f32) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm256_mul_ps(self.0, _mm256_set1_ps(factor)) })
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm256_fmadd_ps(self.0, factor.0, addend.0) })
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        // SAFETY: the features were detected.
        Self(unsafe { _mm256_max_ps(floor.0, self.0) })
    }

    #[inline(always)]
    fn add_products(sums: [i32; LINE], factors: [i16; 2], weights: &Pairs) -> [i32; LINE] {
        let (mut sums, weights): ([__m256i; 2], [__m256i; 2]) = (cast(sums), cast(*weights));
        for half in 0..2 {
            // SAFETY: the features were detected.
            sums[half] = unsafe {
                let products = _mm256_madd_epi16(_mm256_set1_epi32(cast(factors)), weights[half]);
                _mm256_add_epi32(sums[half], products)
            };
        }
        cast(sums)
    }

    #[inline(always)]
    fn prefetch(address: *const f32) {
        // SAFETY: a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
    }
}
