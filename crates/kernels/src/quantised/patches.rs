//! A board on its way into Winograd's domain, as integers.

use super::{Shorts, scale_to};
use crate::ConvolutionShape;
use crate::path::vectorised;
use crate::stack::LINE;
use crate::tiles::Tiles;
use crate::winograd::{INPUT_GAIN, PATCH, POINTS, TILE, transform_input};

/// Tiles are multiplied this many at a time, so that each weight that is loaded serves several.
pub(super) const BAND: usize = 4;

/// The transformed patches of one board.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patches {
    /// Indexed `[row][column][line]`, with whole tiles and a border of zeros around them.
    board: Vec<Shorts>,
    /// Indexed `[point][tile][line]`, with whole bands of tiles.
    pub(super) points: Vec<Shorts>,
    /// What a 1 stands for.
    pub(super) step: f32,
}

vectorised!(
    /// Makes them those of `input`, which has no negative values.
    pub(super) fn spread_patches(shape: ConvolutionShape, input: &[f32], patches: &mut Patches)
        = round_and_spread
);

#[inline(always)]
fn round_and_spread(shape: ConvolutionShape, input: &[f32], patches: &mut Patches) {
    // Such numbers are in the order of their bits, which vectorise better.
    let largest = f32::from_bits(input.iter().map(|it| it.abs().to_bits()).fold(0, u32::max));
    let levels = (i16::MAX / INPUT_GAIN).into();
    patches.step = largest / levels;
    round(shape, input, scale_to(levels, largest), &mut patches.board);
    spread(shape, &patches.board, &mut patches.points);
}

/// The rows, columns and lines of [`Patches::board`].
#[inline(always)]
fn sizes(shape: ConvolutionShape) -> [usize; 3] {
    let padded = |side: usize| side.next_multiple_of(TILE) + PATCH - TILE;
    [padded(shape.height), padded(shape.width), shape.inputs.div_ceil(LINE)]
}

#[inline(always)]
fn round(shape: ConvolutionShape, input: &[f32], scale: f32, board: &mut Vec<Shorts>) {
    let [height, width, lines] = sizes(shape);
    board.clear();
    board.resize(height * width * lines, Shorts::default());
    for row in 0..shape.height {
        for column in 0..shape.width {
            let cell = &input[(row * shape.width + column) * shape.inputs..][..shape.inputs];
            let room = &mut board[((row + 1) * width + column + 1) * lines..][..lines];
            let (whole, rest) = cell.as_chunks::<LINE>();
            for (room, line) in room.iter_mut().zip(whole) {
                *room = Shorts::rounded(line, scale);
            }
            if let Some(room) = room.get_mut(whole.len()) {
                *room = Shorts::rounded(rest, scale);
            }
        }
    }
}

#[inline(always)]
fn spread(shape: ConvolutionShape, board: &[Shorts], points: &mut Vec<Shorts>) {
    let [height, width, lines] = sizes(shape);
    let matrix = Tiles::per_board(shape.height, shape.width).next_multiple_of(BAND) * lines;
    points.resize(POINTS * matrix, Shorts::default());
    let mut place = 0;
    for top in (0..=height - PATCH).step_by(TILE) {
        for left in (0..=width - PATCH).step_by(TILE) {
            for line in 0..lines {
                let patch = &board[(top * width + left) * lines + line..];
                spread_line(patch, [width * lines, lines], &mut points[place..], matrix);
                place += 1;
            }
        }
    }
}

/// The cells of `patch` are so far apart, down and across, and the `points` a `matrix`.
#[inline(always)]
#[allow(unsafe_code)]
fn spread_line(patch: &[Shorts], [down, across]: [usize; 2], points: &mut [Shorts], matrix: usize) {
    assert!((PATCH - 1) * (down + across) < patch.len() && (POINTS - 1) * matrix < points.len());
    let mut halfway = [[Shorts::default(); PATCH]; PATCH];
    for row in 0..PATCH {
        let mut cells = [Shorts::default(); PATCH];
        for column in 0..PATCH {
            // SAFETY: the last cell was checked above.
            cells[column] = unsafe { *patch.get_unchecked(row * down + column * across) };
        }
        let cells = transform_input(cells);
        for column in 0..PATCH {
            halfway[column][row] = cells[column];
        }
    }
    for column in 0..PATCH {
        let cells = transform_input(halfway[column]);
        for row in 0..PATCH {
            // SAFETY: so was the last point.
            *unsafe { points.get_unchecked_mut((row * PATCH + column) * matrix) } = cells[row];
        }
    }
}
