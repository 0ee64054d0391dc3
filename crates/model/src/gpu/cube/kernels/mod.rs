//! The code that runs on the device. It is all `f32`, and needs no matrix units.
//!
//! The kernels read what to do from tables, so one compilation serves networks of any depth.
//! Their launches skip bounds checks: every place in a table comes from a network's graph.

#![allow(
    clippy::needless_range_loop,
    clippy::manual_div_ceil,
    clippy::manual_midpoint,
    clippy::too_many_arguments,
    clippy::trivially_copy_pass_by_ref,
    clippy::used_underscore_binding,
    reason = "kernels are in CubeCL's language, which has no iterators and few of Rust's methods"
)]

pub(super) mod board;
pub(super) mod gradients;
pub(super) mod layers;
pub(super) mod loss;
pub(super) mod optimiser;

use cubecl::prelude::*;
use pathozero_rules::Encoding;
use pathozero_weights::Outputs;

/// What a kernel is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub height: usize,
    pub width: usize,
    pub planes: usize,
    pub globals: usize,
    /// Where the globals and the exceptions begin among a position's packed inputs.
    pub sections: [usize; 2],
    /// The length of a row of outputs.
    pub outputs: usize,
    /// The units of a cube. No convolution has more channels.
    pub units: usize,
}

impl Shape {
    pub fn new(encoding: Encoding, channels: usize) -> Self {
        let Encoding { height, width, planes, globals, .. } = encoding;
        let (sections, outputs) =
            (pathozero_rules::PackedInputs::sections(encoding), Outputs::width(encoding));
        Self {
            height,
            width,
            planes,
            globals,
            sections,
            outputs,
            units: channels.next_multiple_of(32),
        }
    }

    /// Whether a channel's cells fit in registers, and the outputs in the shared memory of any GPU.
    pub const fn fits(self) -> bool {
        self.cells() <= 81 && self.outputs <= 3584
    }

    pub const fn cells(self) -> usize {
        self.height * self.width
    }

    /// The bits that a place in the outputs takes.
    pub const fn place_bits(self) -> usize {
        self.outputs.next_power_of_two().ilog2() as usize
    }
}

/// The sum of every unit's `own`, in a fixed order. `partial` has room for each unit.
#[cube]
fn cube_sum(own: f32, partial: &mut Shared<[f32]>) -> f32 {
    sync_cube();
    partial[UNIT_POS as usize] = own;
    sync_cube();
    let mut sum = 0.0f32;
    for unit in 0..CUBE_DIM as usize {
        sum += partial[unit];
    }
    sum
}

/// The same for the largest.
#[cube]
fn cube_max(own: f32, partial: &mut Shared<[f32]>) -> f32 {
    sync_cube();
    partial[UNIT_POS as usize] = own;
    sync_cube();
    let mut largest = own;
    for unit in 0..CUBE_DIM as usize {
        largest = max(largest, partial[unit]);
    }
    largest
}
