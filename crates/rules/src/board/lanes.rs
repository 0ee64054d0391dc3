//! Several sets of cells side by side, which the compiler keeps in SIMD registers.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use std::ops::{BitAnd, BitOr, Sub};

use super::Cells;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes<const N: usize>(pub [Cells; N]);

impl<const N: usize> Lanes<N> {
    pub const NONE: Self = Self([Cells::NONE; N]);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(Cells::NONE, BitOr::bitor).is_empty()
    }

    /// The neighbours of each set's cells along x.
    #[inline(always)]
    pub fn beside(self) -> Self {
        self.zip(self, |cells, _| cells.beside())
    }

    /// Those along y.
    #[inline(always)]
    pub fn above_and_below(self) -> Self {
        self.zip(self, |cells, _| cells.above_and_below())
    }

    #[inline(always)]
    fn zip(mut self, other: Self, join: impl Fn(Cells, Cells) -> Cells) -> Self {
        for lane in 0..N {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }
}

macro_rules! by_lane {
    ($operator:ident, $method:ident) => {
        impl<const N: usize> $operator for Lanes<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $operator::$method)
            }
        }
    };
}

by_lane!(BitAnd, bitand);
by_lane!(BitOr, bitor);
by_lane!(Sub, sub);
