//! A board's channels in shared memory, from where all units read the same four cells at once.

use cubecl::prelude::*;

use super::Shape;

pub(super) type Quad = Vector<f32, Const<4>>;

impl Shape {
    pub(super) const fn quads(self) -> usize {
        self.cells().div_ceil(4)
    }

    /// The output cell that an input cell reaches through a tap, or [`cells`](Self::cells) if either
    /// is off the board. Those products, a fifth of them all at 6×6, are never compiled.
    pub(super) const fn reached(self, cell: usize, tap: usize) -> usize {
        let row = (cell / self.width + 1).wrapping_sub(tap / 3);
        let column = (cell % self.width + 1).wrapping_sub(tap % 3);
        let is_on_board = cell < self.cells() && row < self.height && column < self.width;
        if is_on_board { row * self.width + column } else { self.cells() }
    }
}

/// Copies `count` channels of a board, of which `staged` has `room` for more. The board is indexed
/// `[cell][channel]`, and `first` is the first cell of the first of them.
#[cube]
pub(super) fn stage(
    staged: &mut Shared<[Quad]>,
    memory: &[f32],
    first: usize,
    count: usize,
    channels: usize,
    #[comptime] room: usize,
    #[comptime] shape: Shape,
) {
    let (cells, quads) = (comptime!(shape.cells()), comptime!(shape.quads()));
    sync_cube();
    for place in range_stepped(UNIT_POS as usize, comptime!(room * quads), comptime!(shape.units)) {
        let (quad, channel) = (place / room, place % room);
        if channel < count {
            let mut four = Quad::new(0.0f32);
            #[unroll]
            for lane in 0..4usize {
                let cell = min(quad * 4 + lane, comptime!(cells - 1));
                four.insert(lane, memory[first + cell * channels + channel]);
            }
            staged[channel * quads + quad] = four;
        }
    }
    sync_cube();
}
