//! How a game ended, and the cells that show it.

use pathozero_rules::{Axis, Cell, Cells, Game, Outcome, Position, Side};
use serde::Serialize;

use super::board::SideName;
use super::name::Name;

#[derive(Debug, Serialize)]
pub struct Ending {
    winner: Option<SideName>,
    by: Cause,
    /// The settlements, or a shortest path from edge to edge, in order.
    cells: Vec<Name>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
enum Cause {
    Crossing,
    Settlements,
    TurnLimit,
}

impl Ending {
    pub fn of(position: &Position) -> Option<Self> {
        let Outcome::Win(seat) = position.outcome()? else {
            return Some(Self { winner: None, by: Cause::TurnLimit, cells: Vec::new() });
        };
        let (side, stacks) = (Side::from(seat), position.stacks());
        let paths = Axis::BOTH.into_iter().filter_map(|axis| path(stacks.held(side), axis));
        let (by, cells) = match paths.min_by_key(Vec::len) {
            Some(path) => (Cause::Crossing, Name::all(path)),
            None => (Cause::Settlements, Name::all(stacks.settlements(side))),
        };
        Some(Self { winner: Some(side.into()), by, cells })
    }
}

/// A shortest way across the board through `held`, by breadth-first search.
fn path(held: Cells, axis: Axis) -> Option<Vec<Cell>> {
    let [near, far] = axis.edges();
    let (mut reached, mut waves) = (held & near, vec![held & near]);
    while !reached.meets(far) {
        let wave = (reached.dilated() & held) - reached;
        wave.first()?;
        reached |= wave;
        waves.push(wave);
    }
    let mut within = far;
    let step_back = |wave: Cells| {
        let cell = (wave & within).first()?;
        within = Cells::from(cell).dilated();
        Some(cell)
    };
    waves.into_iter().rev().map(step_back).collect()
}
