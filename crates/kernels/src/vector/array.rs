use super::{LANES, Vector, padded, store_some};

/// An array, which the compiler maps to whatever registers the target has.
#[derive(Clone, Copy)]
pub(crate) struct Array([f32; LANES]);

impl Array {
    #[inline(always)]
    fn each(mut self, change: impl Fn(usize, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = change(lane, self.0[lane]);
        }
        self
    }
}

impl Vector for Array {
    /// Each takes two of SSE's 16 registers.
    const REGISTERS: usize = 8;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        Self(padded(values))
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        store_some(self.0, values);
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.each(|lane, value| value + other.0[lane])
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.each(|lane, value| value - other.0[lane])
    }

    #[inline(always)]
    fn scale(self, factor: f32) -> Self {
        self.each(|_, value| value * factor)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        // Where there is no such instruction, the fused form is a slow library call.
        if cfg!(target_feature = "fma") {
            self.each(|lane, value| value.mul_add(factor.0[lane], addend.0[lane]))
        } else {
            self.each(|lane, value| value * factor.0[lane] + addend.0[lane])
        }
    }

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        self.each(|lane, value| if floor.0[lane] > value { floor.0[lane] } else { value })
    }
}
