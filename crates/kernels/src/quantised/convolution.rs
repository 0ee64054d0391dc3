//! Winograd's convolution, with its products in integers.

use super::patches::{BAND, Patches, spread_patches};
use super::{Pairs, scale_to};
use crate::path::vectorised;
use crate::stack::{LINE, Stack};
use crate::tiles::{Tiles, gather_outputs};
use crate::vector::Vector;
use crate::winograd::POINTS;
use crate::{Convolution, ConvolutionShape, Finish, Workspace};

/// A convolution of a board with no negative values, such as a rectifier gives.
#[derive(Clone, Debug)]
pub struct QuantisedConvolution {
    shape: ConvolutionShape,
    /// Indexed `[point][line of outputs][pair of inputs]`.
    filters: Vec<Pairs>,
    /// What a weight of 1 stands for, at each point.
    steps: [f32; POINTS],
}

/// The pairs of inputs, in whole lines, and the lines of outputs.
#[inline(always)]
const fn sizes(shape: ConvolutionShape) -> [usize; 2] {
    [shape.inputs.next_multiple_of(LINE) / 2, shape.outputs.div_ceil(LINE)]
}

impl QuantisedConvolution {
    /// Rounds the weights of another.
    pub fn new(Convolution { shape, filters: exact }: &Convolution) -> Self {
        let [pairs, lines] = sizes(*shape);
        let mut filters = vec![Pairs::default(); POINTS * lines * pairs];
        let steps = std::array::from_fn(|point| {
            let (matrix, stride) = (exact.matrix(point), exact.layout().row_stride);
            let column = |output: usize| matrix.iter().skip(output).step_by(stride);
            let sizes = |output| column(output).map(|weight| weight.abs());
            let largest = (0..shape.outputs).flat_map(sizes).fold(0.0, f32::max);
            let total = (0..shape.outputs).map(|output| sizes(output).sum()).fold(0.0, f32::max);
            // Then a column's products with any shorts fit 32 bits, even if each weight is rounded up.
            let room = f32::from(u16::MAX) - shape.inputs as f32;
            let scale = scale_to(room, total).min(scale_to(i16::MAX.into(), largest));
            for output in 0..shape.outputs {
                let filters = &mut filters[(point * lines + output / LINE) * pairs..];
                for (input, weight) in column(output).enumerate() {
                    filters[input / 2].0[output % LINE][input % 2] =
                        (weight * scale).round() as i16;
                }
            }
            scale.recip()
        });
        Self { shape: *shape, filters, steps }
    }

    /// Convolves one board.
    ///
    /// # Panics
    /// If a length does not fit the shape.
    pub fn forward(
        &self,
        workspace: &mut Workspace,
        input: &[f32],
        finish: Finish<'_>,
        output: &mut [f32],
    ) {
        let (Workspace { path, patches, outputs, .. }, shape) = (workspace, self.shape);
        assert_eq!(input.len(), shape.cells() * shape.inputs, "the input is not one board");
        shape.check_one_board(finish, output);
        spread_patches(*path, shape, input, patches);
        multiply(*path, self, patches, outputs);
        let tiles = shape.tiles(&(0..Tiles::per_board(shape.height, shape.width)), shape.outputs);
        gather_outputs(*path, &tiles, outputs, finish, output);
    }
}

vectorised!(
    /// The `products` are floats again.
    fn multiply(layer: &QuantisedConvolution, patches: &Patches, products: &mut Stack)
        = multiply_points::<V>
);

#[inline(always)]
fn multiply_points<V: Vector>(
    QuantisedConvolution { shape, filters, steps }: &QuantisedConvolution,
    patches: &Patches,
    products: &mut Stack,
) {
    let [pairs, lines] = sizes(*shape);
    let points: &[[i16; 2]] = bytemuck::cast_slice(&patches.points);
    let tiles = points.len() / (POINTS * pairs);
    products.reshape(POINTS, tiles, shape.outputs);
    for point in 0..POINTS {
        let (step, products) = (patches.step * steps[point], products.lines_mut(point));
        for first in (0..tiles).step_by(BAND) {
            let band = &points[(point * tiles + first) * pairs..][..BAND * pairs];
            for line in 0..lines {
                let sums =
                    multiply_band::<V>(band, &filters[(point * lines + line) * pairs..][..pairs]);
                for tile in 0..BAND {
                    let product = &mut products[(first + tile) * lines + line];
                    for lane in 0..LINE {
                        product[lane] = sums[tile][lane] as f32 * step;
                    }
                }
            }
        }
    }
}

/// Sums a line of outputs for each tile in registers.
#[inline(always)]
fn multiply_band<V: Vector>(band: &[[i16; 2]], weights: &[Pairs]) -> [[i32; LINE]; BAND] {
    /// With more in a round, the compiler reorders the sums until they spill.
    const UNROLLED: usize = 2;
    let (band, weights) = (band.as_chunks::<UNROLLED>().0, weights.as_chunks::<UNROLLED>().0);
    let mut rows = [band; BAND];
    for tile in 0..BAND {
        rows[tile] = &band[tile * weights.len()..][..weights.len()];
    }
    let mut sums = [[0; LINE]; BAND];
    for (round, weights) in weights.iter().enumerate() {
        for pair in 0..UNROLLED {
            for tile in 0..BAND {
                sums[tile] = V::add_products(sums[tile], rows[tile][round][pair], &weights[pair]);
            }
        }
    }
    sums
}
