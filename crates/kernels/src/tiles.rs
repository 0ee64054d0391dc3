//! Boards cut into tiles, on their way to and from Winograd's domain.
//!
//! There, a run of tiles is a [`Stack`] with a matrix for each point, a row for each tile and a
//! column for each channel.

use std::ops::Range;

use crate::Finish;
use crate::path::vectorised;
use crate::stack::{Layout, Stack};
use crate::vector::{LANES, Vector};
use crate::winograd::{self, PATCH, POINTS, TILE, Transform};

/// A run of tiles from boards that are indexed `[board][row][column][channel]`.
#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    pub height: usize,
    pub width: usize,
    pub channels: usize,
    /// Tiles are numbered board by board, and then row by row.
    pub numbers: Range<usize>,
}

/// A tile's board and its top left cell.
#[derive(Clone, Copy)]
struct Corner {
    board: usize,
    row: usize,
    column: usize,
}

impl Tiles {
    /// The number of tiles that cover a board.
    pub fn per_board(height: usize, width: usize) -> usize {
        height.div_ceil(TILE) * width.div_ceil(TILE)
    }

    #[inline(always)]
    fn corner(&self, tile: usize) -> Corner {
        let (across, per_board) =
            (self.width.div_ceil(TILE), Self::per_board(self.height, self.width));
        let (board, place) = (tile / per_board, tile % per_board);
        Corner { board, row: place / across * TILE, column: place % across * TILE }
    }

    /// Where each cell starts in the square of side `N` that is centred on a tile, if on the board.
    #[inline(always)]
    fn cells<const N: usize>(&self, corner: Corner) -> [[Option<usize>; N]; N] {
        let margin = (N - TILE) / 2;
        let mut cells = [[None; N]; N];
        for down in 0..N {
            for across in 0..N {
                let row = (corner.row + down).wrapping_sub(margin);
                let column = (corner.column + across).wrapping_sub(margin);
                if row < self.height && column < self.width {
                    let cell = (corner.board * self.height + row) * self.width + column;
                    cells[down][across] = Some(cell * self.channels);
                }
            }
        }
        cells
    }
}

vectorised!(
    /// Transforms the patch around each tile.
    pub(crate) fn spread_patches(tiles: &Tiles, boards: &[f32], points: &mut Stack)
        = spread::<V, winograd::Input, PATCH>
);

vectorised!(
    /// Transforms each tile as a filter.
    pub(crate) fn spread_filters(tiles: &Tiles, boards: &[f32], points: &mut Stack)
        = spread::<V, winograd::Filter, TILE>
);

vectorised!(
    /// The transpose of [`gather_outputs`].
    pub(crate) fn spread_outputs(tiles: &Tiles, boards: &[f32], points: &mut Stack)
        = spread::<V, winograd::OutputTransposed, TILE>
);

vectorised!(
    /// Turns products into tiles of outputs.
    pub(crate) fn gather_outputs(tiles: &Tiles, points: &Stack, finish: Finish<'_>, boards: &mut [f32])
        = gather::<V, winograd::Output>
);

vectorised!(
    /// The transpose of [`spread_filters`].
    pub(crate) fn gather_filters(tiles: &Tiles, points: &Stack, finish: Finish<'_>, boards: &mut [f32])
        = gather::<V, winograd::FilterTransposed>
);

#[inline(always)]
fn spread<V: Vector, T: Transform<N, PATCH>, const N: usize>(
    tiles: &Tiles,
    boards: &[f32],
    points: &mut Stack,
) {
    points.reshape(POINTS, tiles.numbers.len(), tiles.channels);
    let Layout { matrix_stride, row_stride, .. } = points.layout();
    let points = points.values_mut();
    for (row, tile) in tiles.numbers.clone().enumerate() {
        let cells = tiles.cells::<N>(tiles.corner(tile));
        for channel in (0..tiles.channels).step_by(LANES) {
            let lanes = LANES.min(tiles.channels - channel);
            let mut halfway = [[V::splat(0.0); N]; PATCH];
            for across in 0..N {
                let mut column = [V::splat(0.0); N];
                for down in 0..N {
                    if let Some(cell) = cells[down][across] {
                        column[down] = V::load(&boards[cell + channel..][..lanes]);
                    }
                }
                let column = T::times(column);
                for down in 0..PATCH {
                    halfway[down][across] = column[down];
                }
            }
            for down in 0..PATCH {
                let line = T::times(halfway[down]);
                for across in 0..PATCH {
                    let place =
                        (down * PATCH + across) * matrix_stride + row * row_stride + channel;
                    line[across].store(&mut points[place..][..LANES]);
                }
            }
        }
    }
}

#[inline(always)]
fn gather<V: Vector, T: Transform<PATCH, TILE>>(
    tiles: &Tiles,
    points: &Stack,
    finish: Finish<'_>,
    boards: &mut [f32],
) {
    let Layout { matrix_stride, row_stride, .. } = points.layout();
    let points = points.values();
    for (row, tile) in tiles.numbers.clone().enumerate() {
        let corner = tiles.corner(tile);
        let cells = tiles.cells::<TILE>(corner);
        for channel in (0..tiles.channels).step_by(LANES) {
            let lanes = LANES.min(tiles.channels - channel);
            let bias: V = finish.bias_at(corner.board, tiles.channels, channel);
            let mut halfway = [[V::splat(0.0); PATCH]; TILE];
            for across in 0..PATCH {
                let mut column = [V::splat(0.0); PATCH];
                for down in 0..PATCH {
                    let place =
                        (down * PATCH + across) * matrix_stride + row * row_stride + channel;
                    column[down] = V::load(&points[place..][..LANES]);
                }
                let column = T::times(column);
                for down in 0..TILE {
                    halfway[down][across] = column[down];
                }
            }
            for down in 0..TILE {
                let line = T::times(halfway[down]);
                for across in 0..TILE {
                    if let Some(cell) = cells[down][across] {
                        finish.store(line[across].add(bias), boards, cell + channel, lanes);
                    }
                }
            }
        }
    }
}
