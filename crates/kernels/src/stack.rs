//! Matrices laid out for the multiplication kernel.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::vector::Vector;

/// The numbers in a cache line.
pub(crate) const LINE: usize = 16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LINE]);

/// The sizes of a stack of matrices, and how far apart neighbours are in memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    pub matrices: usize,
    pub rows: usize,
    pub columns: usize,
    pub matrix_stride: usize,
    pub row_stride: usize,
    pub column_stride: usize,
}

/// Matrices of one size, whose rows are padded to whole cache lines. The padding holds anything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stack {
    lines: Vec<Line>,
    layout: Layout,
}

impl Stack {
    /// Changes the sizes, and leaves the content undefined. Memory only ever grows.
    pub fn reshape(&mut self, matrices: usize, rows: usize, columns: usize) {
        let row_lines = columns.div_ceil(LINE);
        // An odd distance spreads the same place in each matrix over the cache's sets.
        let matrix_lines = rows.strict_mul(row_lines) | 1;
        let lines = matrices.strict_mul(matrix_lines);
        if self.lines.len() < lines {
            self.lines.resize(lines, Line::zeroed());
        }
        let (matrix_stride, row_stride) = (matrix_lines * LINE, row_lines * LINE);
        self.layout =
            Layout { matrices, rows, columns, matrix_stride, row_stride, column_stride: 1 };
    }

    /// Becomes a copy of one matrix.
    pub fn assign(&mut self, matrix: View<'_>) {
        let Layout { rows, columns, row_stride, column_stride, .. } = matrix.layout;
        self.reshape(1, rows, columns);
        let stride = self.layout.row_stride;
        let values = self.values_mut();
        for row in 0..rows {
            let copy = &mut values[row * stride..][..columns];
            if column_stride == 1 {
                copy.copy_from_slice(&matrix.values[row * row_stride..][..columns]);
            } else {
                for (column, value) in copy.iter_mut().enumerate() {
                    *value = matrix.values[row * row_stride + column * column_stride];
                }
            }
        }
    }

    /// The vector at a place in its matrix, and those at that place in the next `N − 1`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn load_across<V: Vector, const N: usize>(&self, place: [usize; 3]) -> [V; N] {
        let span = &self.values()[self.span::<V, N>(place)];
        let mut vectors = [V::splat(0.0); N];
        for matrix in 0..N {
            let start = matrix * self.layout.matrix_stride;
            // SAFETY: the span ends with the last matrix's vector.
            vectors[matrix] = V::load(unsafe { span.get_unchecked(start..start + V::LANES) });
        }
        vectors
    }

    /// Sets what [`Self::load_across`] reads.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn store_across<V: Vector, const N: usize>(&mut self, place: [usize; 3], vectors: [V; N]) {
        let (span, stride) = (self.span::<V, N>(place), self.layout.matrix_stride);
        let span = &mut self.values_mut()[span];
        for matrix in 0..N {
            let start = matrix * stride;
            // SAFETY: the span ends with the last matrix's vector.
            vectors[matrix].store(unsafe { span.get_unchecked_mut(start..start + V::LANES) });
        }
    }

    #[inline(always)]
    fn span<V: Vector, const N: usize>(&self, [matrix, row, column]: [usize; 3]) -> Range<usize> {
        let Layout { matrix_stride, row_stride, .. } = self.layout;
        let start = matrix * matrix_stride + row * row_stride + column;
        start..start + (N - 1) * matrix_stride + V::LANES
    }

    pub fn matrix(&self, matrix: usize) -> &[f32] {
        let Layout { rows, matrix_stride, row_stride, .. } = self.layout;
        &self.values()[matrix * matrix_stride..][..rows * row_stride]
    }

    /// A matrix's rows, one after another.
    #[inline(always)]
    pub fn lines_mut(&mut self, matrix: usize) -> &mut [[f32; LINE]] {
        bytemuck::cast_slice_mut(&mut self.lines[matrix * self.layout.matrix_stride / LINE..])
    }

    pub fn row_mut(&mut self, matrix: usize, row: usize) -> &mut [f32] {
        let Layout { columns, matrix_stride, row_stride, .. } = self.layout;
        &mut self.values_mut()[matrix * matrix_stride + row * row_stride..][..columns]
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.lines)
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    pub fn view(&self) -> View<'_> {
        View { values: self.values(), layout: self.layout }
    }
}

/// Borrowed matrices. Every element that the layout describes is inside the slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View<'a> {
    values: &'a [f32],
    layout: Layout,
}

impl<'a> View<'a> {
    /// One matrix, stored row by row.
    pub fn new(values: &'a [f32], rows: usize, columns: usize) -> Self {
        assert_eq!(values.len(), rows.strict_mul(columns), "a matrix has the wrong length");
        let (matrix_stride, row_stride) = (values.len(), columns);
        let layout =
            Layout { matrices: 1, rows, columns, matrix_stride, row_stride, column_stride: 1 };
        Self { values, layout }
    }

    /// Some rows of one matrix that is stored row by row.
    pub fn rows(self, rows: &Range<usize>) -> Self {
        let Layout { columns, .. } = self.layout;
        Self::new(&self.values[rows.start * columns..rows.end * columns], rows.len(), columns)
    }

    pub fn transposed(mut self) -> Self {
        let layout = &mut self.layout;
        std::mem::swap(&mut layout.rows, &mut layout.columns);
        std::mem::swap(&mut layout.row_stride, &mut layout.column_stride);
        self
    }

    pub fn layout(self) -> Layout {
        self.layout
    }

    pub fn values(self) -> &'a [f32] {
        self.values
    }
}
