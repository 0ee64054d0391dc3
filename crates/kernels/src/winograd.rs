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

/// Bᵀ, for a patch of inputs.
pub(crate) struct Input;

impl Transform<PATCH, PATCH> for Input {
    #[inline(always)]
    fn times<V: Vector>([d0, d1, d2, d3, d4]: [V; PATCH]) -> [V; PATCH] {
        let (odd, late) = (d3.sub(d1), d3.sub(d2));
        [
            odd.add_scaled(2.0, d0.sub(d2)),
            late.add_scaled(-2.0, d1),
            late.add_scaled(2.0, d1.sub(d2)),
            odd,
            d4.sub(d2).add_scaled(-2.0, odd),
        ]
    }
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
