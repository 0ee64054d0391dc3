//! Matrix multiplication, where nearly all of a network's time goes.

#![allow(unsafe_code)]

use std::slice::{from_raw_parts, from_raw_parts_mut};

use crate::path::vectorised;
use crate::stack::{LINE, Layout, Stack, View};
use crate::vector::Vector;

vectorised!(
    /// Makes each matrix of `product` the product of those at its place in `left` and `right`.
    pub(crate) fn multiply(left: View<'_>, right: &Stack, product: &mut Stack)
        = multiply_stacks::<V, false>
);

vectorised!(
    /// Like [`multiply`], but adds to what `product` holds.
    pub(crate) fn multiply_add(left: View<'_>, right: &Stack, product: &mut Stack)
        = multiply_stacks::<V, true>
);

#[inline(always)]
fn multiply_stacks<V: Vector, const ADD: bool>(left: View<'_>, right: &Stack, product: &mut Stack) {
    let Layout { matrices, rows, columns: steps, .. } = left.layout();
    let Layout { columns, row_stride: width, .. } = right.layout();
    if !ADD {
        product.reshape(matrices, rows, columns);
    }
    let sizes = |layout: Layout| (layout.matrices, layout.rows, layout.columns);
    assert_eq!(sizes(right.layout()), (matrices, steps, columns));
    assert_eq!(sizes(product.layout()), (matrices, rows, columns));

    let product_stride = product.layout().matrix_stride;
    let product = product.values_mut().as_mut_ptr();
    for matrix in 0..matrices {
        let mut band = Band {
            left: left.values().as_ptr().wrapping_add(matrix * left.layout().matrix_stride),
            right: right.values().as_ptr().wrapping_add(matrix * right.layout().matrix_stride),
            product: product.wrapping_add(matrix * product_stride),
            left_layout: left.layout(),
            right_stride: if matrix + 1 < matrices { right.layout().matrix_stride } else { 0 },
            width,
        };
        let mut rows_left = rows;
        while rows_left > 0 {
            // SAFETY: a `View` and a `Stack` hold all that their layouts describe, the sizes were
            // checked above, and no arm takes more rows than are left.
            rows_left -= unsafe {
                // Eight sums in flight hide the latency of FMA, and twelve fill the registers.
                match rows_left {
                    1 if V::REGISTERS < 16 => band.advance::<V, ADD, 1, 4>(),
                    _ if V::REGISTERS < 16 => band.advance::<V, ADD, 2, 2>(),
                    12.. if V::REGISTERS > 16 => band.advance::<V, ADD, 12, 2>(),
                    8.. if V::REGISTERS > 16 => band.advance::<V, ADD, 8, 2>(),
                    1 => band.advance::<V, ADD, 1, 8>(),
                    2 => band.advance::<V, ADD, 2, 4>(),
                    3 | 5 => band.advance::<V, ADD, 3, 4>(),
                    4 | 7 | 8 => band.advance::<V, ADD, 4, 2>(),
                    _ => band.advance::<V, ADD, 6, 2>(),
                }
            };
        }
    }
}

/// The rows of one product that are still to be made.
struct Band {
    left: *const f32,
    right: *const f32,
    product: *mut f32,
    left_layout: Layout,
    /// The distance from `right` to the next matrix of its stack, if there is one.
    right_stride: usize,
    /// The padded length of a row of `right` and of `product`.
    width: usize,
}

impl Band {
    /// Makes the next `ROWS` rows, in blocks of at most `VECTORS` vectors, and returns `ROWS`.
    ///
    /// # Safety
    /// `left` and `product` must have that many rows left, and `right` a row for each of `left`'s
    /// columns.
    #[inline(always)]
    unsafe fn advance<V: Vector, const ADD: bool, const ROWS: usize, const VECTORS: usize>(
        &mut self,
    ) -> usize {
        let mut column = 0;
        while column < self.width {
            let room = (self.width - column) / V::LANES;
            // SAFETY: the caller vouches for the rows. Each block fits, as a row is whole lines.
            column += unsafe {
                if room >= VECTORS {
                    self.block::<V, ADD, ROWS, VECTORS>(column)
                } else if VECTORS > 4 && room >= 4 {
                    self.block::<V, ADD, ROWS, 4>(column)
                } else if V::LANES < LINE || room >= 2 {
                    self.block::<V, ADD, ROWS, 2>(column)
                } else {
                    self.block::<V, ADD, ROWS, 1>(column)
                }
            };
        }
        self.left = self.left.wrapping_add(ROWS * self.left_layout.row_stride);
        self.product = self.product.wrapping_add(ROWS * self.width);
        ROWS
    }

    /// Sums one block of the product in registers, and returns its width.
    ///
    /// # Safety
    /// As for [`Self::advance`], and the block must end within `width`.
    #[inline(always)]
    unsafe fn block<V: Vector, const ADD: bool, const ROWS: usize, const VECTORS: usize>(
        &self,
        column: usize,
    ) -> usize {
        let Layout { columns: steps, row_stride, column_stride, .. } = self.left_layout;
        let place = |row: usize, vector: usize| row * self.width + column + vector * V::LANES;
        let mut sums = [[V::splat(0.0); VECTORS]; ROWS];
        for step in 0..steps {
            // A network's filters outgrow the nearest caches, so the next matrix is fetched early.
            for vector in (0..VECTORS).step_by(LINE / V::LANES) {
                V::prefetch(self.right.wrapping_add(self.right_stride + place(step, vector)));
            }
            for row in 0..ROWS {
                // SAFETY: `left` has this row, and `steps` columns.
                let factor =
                    V::splat(unsafe { *self.left.add(row * row_stride + step * column_stride) });
                for vector in 0..VECTORS {
                    // SAFETY: `right` has `steps` rows, and the block ends within one.
                    let lanes =
                        unsafe { from_raw_parts(self.right.add(place(step, vector)), V::LANES) };
                    sums[row][vector] = V::load(lanes).mul_add(factor, sums[row][vector]);
                }
            }
        }
        for row in 0..ROWS {
            for vector in 0..VECTORS {
                // SAFETY: `product` has this row, the block ends within it, and nothing else
                // refers to it.
                let lanes =
                    unsafe { from_raw_parts_mut(self.product.add(place(row, vector)), V::LANES) };
                let sum = sums[row][vector];
                if ADD { sum.add(V::load(lanes)) } else { sum }.store(lanes);
            }
        }
        VECTORS * V::LANES
    }
}
