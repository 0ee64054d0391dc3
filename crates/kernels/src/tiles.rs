//! Boards cut into tiles, on their way to and from Winograd's domain.
//!
//! There, a run of tiles is a [`Stack`] with a matrix for each point, a row for each tile and a
//! column for each channel.

use std::ops::Range;

use crate::Finish;
use crate::path::vectorised;
use crate::stack::Stack;
use crate::vector::Vector;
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

/// Stands for a row or column that is off the board. No slice of `f32` is this long, so one
/// comparison checks both the board's edge and the slice's end.
const OFF_BOARD: usize = usize::MAX / 4;

/// The square of cells that is centred on a tile. A cell's offset is its row's plus its column's.
struct Square<const N: usize> {
    board: usize,
    rows: [usize; N],
    columns: [usize; N],
}

impl Tiles {
    /// The number of tiles that cover a board.
    pub fn per_board(height: usize, width: usize) -> usize {
        height.div_ceil(TILE) * width.div_ceil(TILE)
    }

    #[inline(always)]
    fn square<const N: usize>(&self, tile: usize) -> Square<N> {
        let Self { height, width, channels, .. } = *self;
        let (per_row, per_board) = (width.div_ceil(TILE), Self::per_board(height, width));
        let (board, place) = (tile / per_board, tile % per_board);
        let (top, left) = (place / per_row * TILE, place % per_row * TILE);
        let margin = (N - TILE) / 2;
        let mut square = Square { board, rows: [OFF_BOARD; N], columns: [OFF_BOARD; N] };
        for step in 0..N {
            let (row, column) =
                ((top + step).wrapping_sub(margin), (left + step).wrapping_sub(margin));
            if row < height {
                square.rows[step] = (board * height + row) * width * channels;
            }
            if column < width {
                square.columns[step] = column * channels;
            }
        }
        square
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
    let (whole, rest) = (tiles.channels / V::LANES, tiles.channels % V::LANES);
    for (row, tile) in tiles.numbers.clone().enumerate() {
        let square = tiles.square::<N>(tile);
        // With the length a constant, the usual case has no masks.
        for vector in 0..whole {
            spread_vector::<V, T, N>(&square, boards, points, row, vector * V::LANES, V::LANES);
        }
        if rest > 0 {
            spread_vector::<V, T, N>(&square, boards, points, row, whole * V::LANES, rest);
        }
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn spread_vector<V: Vector, T: Transform<N, PATCH>, const N: usize>(
    square: &Square<N>,
    boards: &[f32],
    points: &mut Stack,
    row: usize,
    channel: usize,
    lanes: usize,
) {
    let boards = &boards[channel..];
    let last = boards.len().strict_sub(lanes);
    let mut halfway = [[V::splat(0.0); N]; PATCH];
    for across in 0..N {
        let mut column = [V::splat(0.0); N];
        for down in 0..N {
            let cell = square.rows[down] + square.columns[across];
            if cell <= last {
                // SAFETY: `lanes` numbers follow each offset up to `last`.
                column[down] = V::load(unsafe { boards.get_unchecked(cell..cell + lanes) });
            }
        }
        let column = T::times(column);
        for down in 0..PATCH {
            halfway[down][across] = column[down];
        }
    }
    for down in 0..PATCH {
        points.store_across([down * PATCH, row, channel], T::times(halfway[down]));
    }
}

#[inline(always)]
fn gather<V: Vector, T: Transform<PATCH, TILE>>(
    tiles: &Tiles,
    points: &Stack,
    finish: Finish<'_>,
    boards: &mut [f32],
) {
    let (whole, rest) = (tiles.channels / V::LANES, tiles.channels % V::LANES);
    for (row, tile) in tiles.numbers.clone().enumerate() {
        let square = tiles.square::<TILE>(tile);
        let finish = finish.for_board(square.board, tiles.channels);
        for vector in 0..whole {
            gather_vector::<V, T>(
                &square,
                points,
                finish,
                boards,
                row,
                vector * V::LANES,
                V::LANES,
            );
        }
        if rest > 0 {
            gather_vector::<V, T>(&square, points, finish, boards, row, whole * V::LANES, rest);
        }
    }
}

#[inline(always)]
fn gather_vector<V: Vector, T: Transform<PATCH, TILE>>(
    square: &Square<TILE>,
    points: &Stack,
    finish: Finish<'_>,
    boards: &mut [f32],
    row: usize,
    channel: usize,
    lanes: usize,
) {
    let mut halfway = [[V::splat(0.0); PATCH]; TILE];
    for down in 0..PATCH {
        let line = T::times(points.load_across([down * PATCH, row, channel]));
        for across in 0..TILE {
            halfway[across][down] = line[across];
        }
    }
    let bias: V = finish.bias_at(channel, lanes);
    for across in 0..TILE {
        let column = T::times(halfway[across]);
        for down in 0..TILE {
            let cell = square.rows[down] + square.columns[across];
            if cell < OFF_BOARD {
                finish.store(column[down].add(bias), boards, cell + channel, lanes);
            }
        }
    }
}
