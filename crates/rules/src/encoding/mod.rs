//! Positions and moves as a network sees them.

mod inputs;
mod outlook;
mod places;
mod policy;
mod race;
mod replies;

use crate::game::Shortcuts;
use crate::{Cell, Cells, Encoder, Encoding, Game, Move, PolicyIndices, Position, Side};
use places::{Lists, Logits};
use policy::list_effects;

pub(crate) const ENCODING: Encoding = Encoding {
    version: 1,
    height: Cell::PER_EDGE as usize,
    width: Cell::PER_EDGE as usize,
    planes: inputs::PLANES,
    globals: inputs::GLOBALS,
    cell_outputs: policy::CELL_OUTPUTS + Side::BOTH.len(),
    global_outputs: policy::GLOBAL_OUTPUTS,
};

pub(crate) const ENCODER: Encoder<Position> = Encoder::new(ENCODING, Position::encode, index_moves)
    .with_forecasts(append_ownership)
    .with_shortcuts(Shortcuts { pack: inputs::write_inputs, append_logits });

pub(crate) fn index_moves(position: &Position, moves: &[Move], indices: &mut PolicyIndices) {
    list_effects(position, moves, &mut Lists::new(indices, moves.len()));
}

fn append_logits(position: &Position, moves: &[Move], policy: &[f32], logits: &mut Vec<f32>) {
    let policy = policy.try_into().expect("the policy vector is Pathogen's");
    list_effects(position, moves, &mut Logits { policy, logits });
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
