use super::{LANES, Vector};

/// An array, which the compiler maps to whatever registers the target has.
#[derive(Clone, Copy)]
pub(crate) struct Portable([f32; LANES]);

impl Portable {
    #[inline(always)]
    fn each(mut self, change: impl Fn(usize, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = change(lane, self.0[lane]);
        }
        self
    }
}

impl Vector for Portable {
    /// Each takes two of SSE's 16 registers, or of NEON's 32.
    const REGISTERS: usize = if cfg!(target_arch = "aarch64") { 16 } else { 8 };

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        if let Some(&lanes) = values.first_chunk() {
            return Self(lanes);
        }
        let mut lanes = [0.0; LANES];
        lanes[..values.len()].copy_from_slice(values);
        Self(lanes)
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        match values.first_chunk_mut() {
            Some(lanes) => *lanes = self.0,
            None => values.copy_from_slice(&self.0[..values.len()]),
        }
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
        if cfg!(any(target_arch = "aarch64", target_feature = "fma")) {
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
