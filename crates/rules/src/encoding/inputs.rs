//! The network's inputs, from the mover's side.
//!
//! Besides the board they hold what the rules can work out cheaply, and a small network cannot:
//! where each side can mark, and its cheapest crossings.

use crate::board::Vectors;
use crate::{Axis, Cells, PanelCell, Position, SetupStep, Side, Stacks, World};

const HEIGHTS: usize = Stacks::SETTLED as usize;
const CROSSING_COSTS: usize = 6;
const PLANES_PER_SIDE: usize = HEIGHTS + CROSSING_COSTS + 3;
pub(super) const PLANES: usize = 2 * PLANES_PER_SIDE + 2;

const GLOBALS_PER_SIDE: usize = PanelCell::COUNT + 4;
pub(super) const GLOBALS: usize = 2 * GLOBALS_PER_SIDE + 6;

/// The turn limit starts to show this many turns before it.
const LIMIT_WARNING: f32 = 20.0;

pub(crate) fn write_planes(position: &Position, inputs: &mut [f32]) {
    let mover = position.side_to_move();
    let planes = side_planes(position, mover, reach_now(position))
        .into_iter()
        .chain(side_planes(position, mover.opponent(), short_reach(position, mover.opponent())))
        .chain([World::White, World::Black].map(|world| position.terrain.cells(world)));
    for (plane, cells) in planes.enumerate() {
        cells.iter().for_each(|cell| inputs[cell.index() * PLANES + plane] = 1.0);
    }
}

fn side_planes(position: &Position, side: Side, reach: Cells) -> [Cells; PLANES_PER_SIDE] {
    let stacks = &position.stacks;
    let mut planes = [Cells::NONE; PLANES_PER_SIDE];
    let (heights, rest) = planes.split_at_mut(HEIGHTS);
    let (crossings, rest) = rest.split_at_mut(CROSSING_COSTS);

    let mut at_least = stacks.held(side);
    for (plane, height) in heights.iter_mut().zip(1..) {
        *plane = at_least;
        at_least = at_least - stacks.of_height(height);
    }
    for (cost, cells) in
        Axis::BOTH.into_iter().filter_map(|axis| stacks.cheapest_crossings(side, axis))
    {
        crossings[usize::from(cost).clamp(1, CROSSING_COSTS) - 1] |= cells;
    }
    rest.copy_from_slice(&[
        position.pieces[side],
        reach & stacks.open(side),
        stacks.settlements(side).quadrants(),
    ]);
    planes
}

/// The cells on any trail of the mover's turn.
fn reach_now(position: &Position) -> Cells {
    if position.setup_step().is_some() {
        return Cells::NONE;
    }
    let panel = position.panel();
    position.trails(panel.side, panel.vectors())
}

/// The cells on the side's trails of up to three steps, wherever the tokens go.
fn short_reach(position: &Position, side: Side) -> Cells {
    // The panel's cells are just the vectors of up to two steps each way and three in all.
    position.trails(side, Vectors::PANEL)
}

pub(crate) fn write_globals(position: &Position, inputs: &mut [f32]) {
    let mover = position.side_to_move();
    let (sides, rest) = inputs.split_at_mut(2 * GLOBALS_PER_SIDE);
    for (inputs, side) in sides.chunks_exact_mut(GLOBALS_PER_SIDE).zip([mover, mover.opponent()]) {
        let (token, rest) = inputs.split_at_mut(PanelCell::COUNT);
        if let Some(cell) = position.token(side) {
            token[cell.index()] = 1.0;
        }
        rest[0] = (side == Side::Plague).into();
        rest[1..]
            .iter_mut()
            .take(position.stacks.settlements(side).len())
            .for_each(|input| *input = 1.0);
    }
    let step = position.setup_step();
    let turns_left = f32::from(position.rules.turn_limit.saturating_sub(position.turns));
    rest.copy_from_slice(&[
        (step == Some(SetupStep::Marker)).into(),
        matches!(step, Some(SetupStep::Piece(_))).into(),
        (step == Some(SetupStep::Token)).into(),
        (position.is_lockdown() && mover == Side::Plague).into(),
        (position.is_lockdown() && mover == Side::Doctor).into(),
        (1.0 - turns_left / LIMIT_WARNING).max(0.0),
    ]);
}
