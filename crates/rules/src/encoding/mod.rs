//! Positions and moves as a network sees them.

mod inputs;
mod outlook;
mod places;
mod policy;
mod pressure;
mod race;
mod replies;
mod summary;

use crate::game::Shortcuts;
use crate::{Cell, Cells, Encoder, Encoding, Move, PackedInputs, PolicyIndices, Position, Side};
use places::{Lists, Logits};
use policy::list_effects;

/// The version of new networks.
pub(crate) const CURRENT: u32 = 2;
/// From this version on a network sees the mover's [attacks](pressure). To pay for them, it no longer
/// sees what each of the opponent's routes would do to the costs.
const WITH_ATTACKS: u32 = 2;

pub(crate) const ENCODERS: &[Encoder<Position>] = &[encoder::<1>(), encoder::<CURRENT>()];

/// Its cells' outputs, and so the place of the first global one, are those of every version.
pub(crate) const ENCODING: Encoding = encoding(CURRENT);

const fn encoding(version: u32) -> Encoding {
    Encoding {
        version,
        height: Cell::PER_EDGE as usize,
        width: Cell::PER_EDGE as usize,
        planes: inputs::planes(version),
        globals: inputs::globals(version),
        cell_outputs: policy::CELL_OUTPUTS + Side::BOTH.len(),
        global_outputs: policy::global_outputs(version),
    }
}

const fn encoder<const VERSION: u32>() -> Encoder<Position> {
    let shortcuts = Shortcuts {
        pack: inputs::write_inputs::<VERSION>,
        append_logits: append_logits::<VERSION>,
    };
    Encoder::new(encoding(VERSION), encode::<VERSION>, index_moves::<VERSION>)
        .with_forecasts(append_ownership)
        .with_shortcuts(shortcuts)
}

pub(crate) fn encode<const VERSION: u32>(
    position: &Position,
    planes: &mut [f32],
    globals: &mut [f32],
) {
    let mut inputs = PackedInputs::new(encoding(VERSION));
    inputs::write_inputs::<VERSION>(position, &mut inputs);
    inputs.unpack(planes, globals);
}

pub(crate) fn index_moves<const VERSION: u32>(
    position: &Position,
    moves: &[Move],
    indices: &mut PolicyIndices,
) {
    list_effects(VERSION, position, moves, &mut Lists::new(indices, moves.len()));
}

fn append_logits<const VERSION: u32>(
    position: &Position,
    moves: &[Move],
    policy: &[f32],
    logits: &mut Vec<f32>,
) {
    list_effects(VERSION, position, moves, &mut Logits { policy, logits });
}

/// Each cell's last two outputs: whether the mover holds it at the end, and whether the opponent does.
fn append_ownership(position: &Position, end: &Position, targets: &mut Vec<(u32, bool)>) {
    let mover = position.side_to_move();
    let held = [mover, mover.opponent()].map(|side| end.stacks.held(side));
    targets.reserve(held.len() * Cell::COUNT);
    for cell in Cells::ALL {
        targets.extend((policy::CELL_OUTPUTS..).zip(held).map(|(output, held)| {
            (ENCODING.cell_output(cell.index(), output), held.contains(cell))
        }));
    }
}
