//! Positions and moves as a network sees them.

mod inputs;
mod outlook;
mod places;
mod policy;
mod race;
mod replies;

use ndarray::{Array1, Array3};

pub(crate) use inputs::write_inputs;
pub(crate) use places::Logits;
pub(crate) use policy::index_moves;

use crate::{Cell, Cells, Encoding, Game, Position, Side};

pub(crate) const ENCODING: Encoding = Encoding {
    version: 1,
    height: Cell::PER_EDGE as usize,
    width: Cell::PER_EDGE as usize,
    planes: inputs::PLANES,
    globals: inputs::GLOBALS,
    cell_outputs: policy::CELL_OUTPUTS + Side::BOTH.len(),
    global_outputs: policy::GLOBAL_OUTPUTS,
};

/// Each cell's last two outputs: whether the mover holds it at the end, and whether the opponent does.
pub(crate) fn final_holders(mover: Side, end: &Position) -> impl Iterator<Item = (u32, bool)> {
    let held = [mover, mover.opponent()].map(|side| end.stacks.held(side));
    Cells::ALL.iter().flat_map(move |cell| {
        let outputs = (policy::CELL_OUTPUTS..).zip(held);
        outputs.map(move |(output, held)| {
            (ENCODING.cell_output(cell.index(), output), held.contains(cell))
        })
    })
}

impl Position {
    /// The network's inputs: the planes, indexed `[x, y, plane]`, and the globals.
    #[doc(hidden)]
    pub fn tensors(&self) -> (Array3<f32>, Array1<f32>) {
        let (mut planes, mut globals) = ([0.0; ENCODING.planes_len()], vec![0.0; ENCODING.globals]);
        self.encode(&mut planes, &mut globals);
        let input = |(x, y, plane)| planes[(x * ENCODING.width + y) * ENCODING.planes + plane];
        (
            Array3::from_shape_fn((ENCODING.height, ENCODING.width, ENCODING.planes), input),
            globals.into(),
        )
    }
}
