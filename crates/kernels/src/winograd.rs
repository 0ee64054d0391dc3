//! The transforms of Winograd's minimal filtering algorithm F(3×3, 3×3).
//!
//! A 3×3 tile of outputs is `Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A`, for a filter `g` and the 5×5 patch `d`
//! around the tile: 25 multiplications in place of 81. The notation is that of Lavin and Gray,
//! "Fast Algorithms for Convolutional Neural Networks". The points are 0, 1, −1, 2 and ∞.

use crate::vector::Vector;

/// The side of a tile of outputs, and of a filter.
pub(crate) const TILE: usize = 3;
/// The side of a patch of inputs, and of anything that has been transformed.
pub(crate) const PATCH: usize = 5;
/// The numbers that a tile is transformed into.
pub(crate) const POINTS: usize = PATCH * PATCH;

/// A `TO × FROM` matrix.
pub(crate) trait Transform<const FROM: usize, const TO: usize> {
    fn times<V: Vector>(column: [V; FROM]) -> [V; TO];
}

/// What Bᵀ needs of its numbers, which may be integers since its own are.
pub(crate) trait Summand: Copy {
    fn minus(self, other: Self) -> Self;
    /// `self + factor × other`.
    fn plus_times(self, factor: i16, other: Self) -> Self;
}

impl<V: Vector> Summand for V {
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.sub(other)
    }

    #[inline(always)]
    fn plus_times(self, factor: i16, other: Self) -> Self {
        self.add_scaled(factor.into(), other)
    }
}

/// Bᵀ, for a patch of inputs.
pub(crate) struct Input;

impl Transform<PATCH, PATCH> for Input {
    #[inline(always)]
    fn times<V: Vector>(column: [V; PATCH]) -> [V; PATCH] {
        transform_input(column)
    }
}

/// If a patch lies between 0 and 1, its transform is within this of 0. A row of Bᵀ sums to at most 3 in
/// either sign, so the gain is 3 × 3 + 3 × 3.
pub(crate) const INPUT_GAIN: i16 = 18;

#[inline(always)]
pub(crate) fn transform_input<S: Summand>([d0, d1, d2, d3, d4]: [S; PATCH]) -> [S; PATCH] {
    let (odd, late) = (d3.minus(d1), d3.minus(d2));
    [
        odd.plus_times(2, d0.minus(d2)),
        late.plus_times(-2, d1),
        late.plus_times(2, d1.minus(d2)),
        odd,
        d4.minus(d2).plus_times(-2, odd),
    ]
}

/// G, for a filter.
pub(crate) struct Filter;

impl Transform<TILE, PATCH> for Filter {
    #[inline(always)]
    fn times<V: Vector>(column: [V; TILE]) -> [V; PATCH] {
        let [u0, u1, u2, u3, u4] = OutputTransposed::times(column);
        [u0.scale(0.5), u1.scale(-0.5), u2.scale(-1.0 / 6.0), u3.scale(1.0 / 6.0), u4]
    }
}

/// Gᵀ, which yields a filter's gradient.
pub(crate) struct FilterTransposed;

impl Transform<PATCH, TILE> for FilterTransposed {
    #[inline(always)]
    fn times<V: Vector>([u0, u1, u2, u3, u4]: [V; PATCH]) -> [V; TILE] {
        Output::times([
            u0.scale(0.5),
            u1.scale(-0.5),
            u2.scale(-1.0 / 6.0),
            u3.scale(1.0 / 6.0),
            u4,
        ])
    }
}

/// Aᵀ, which yields a tile of outputs.
pub(crate) struct Output;

impl Transform<PATCH, TILE> for Output {
    #[inline(always)]
    fn times<V: Vector>([m0, m1, m2, m3, m4]: [V; PATCH]) -> [V; TILE] {
        let (sum, difference) = (m1.add(m2), m1.sub(m2));
        [m0.add(m3).add(sum), difference.add_scaled(2.0, m3), sum.add(m4.add_scaled(4.0, m3))]
    }
}

/// A, which evaluates a quadratic at the five points.
pub(crate) struct OutputTransposed;

impl Transform<TILE, PATCH> for OutputTransposed {
    #[inline(always)]
    fn times<V: Vector>([y0, y1, y2]: [V; TILE]) -> [V; PATCH] {
        let even = y0.add(y2);
        [y0, even.add(y1), even.sub(y1), y0.add_scaled(2.0, y1).add_scaled(4.0, y2), y2]
    }
}
