//! Positions and moves as a network sees them.

mod inputs;
mod policy;

use ndarray::{Array1, Array3};

pub(crate) use inputs::{write_globals, write_planes};
pub(crate) use policy::index_moves;

use crate::{Cell, Encoding, Game, Position};

pub(crate) const ENCODING: Encoding = Encoding {
    version: 1,
    height: Cell::PER_EDGE as usize,
    width: Cell::PER_EDGE as usize,
    planes: inputs::PLANES,
    globals: inputs::GLOBALS,
    cell_outputs: policy::CELL_OUTPUTS,
    global_outputs: policy::GLOBAL_OUTPUTS,
};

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
