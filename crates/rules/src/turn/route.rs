//! How pieces walk.

use crate::board::Vector;
use crate::{Cell, Cells, Position, Side};

/// One piece, and what stands in its way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Walker {
    world: Cells,
    opposing_settlements: Cells,
    opposing_pieces: Cells,
}

/// The next cell of a world in the direction of a single step, and whether there is one.
#[inline]
pub(super) fn next_in_world(world: Cells, at: Cell, step: Vector) -> (Cell, bool) {
    let ahead = step.ray(at) & world;
    let next = if step > Vector::ZERO { ahead.first_or_any() } else { ahead.last_or_any() };
    (next, !ahead.is_empty())
}

impl Walker {
    pub fn new(position: &Position, side: Side, piece: Cell) -> Self {
        Self {
            world: position.terrain.world_around(piece),
            opposing_settlements: position.stacks.settlements(side.opponent()),
            opposing_pieces: position.pieces[side.opponent()],
        }
    }

    /// Where a single step lands, and whether it can be made at all.
    #[inline]
    fn step(&self, at: Cell, step: Vector) -> (Cell, bool) {
        let (next, exists) = next_in_world(self.world, at, step);
        (next, exists & !self.opposing_settlements.contains(next))
    }

    /// Whether a route can be finished from `at`, with `left` still to walk.
    pub fn can_finish(&self, at: Cell, left: Vector) -> bool {
        if left == Vector::ZERO {
            return !self.opposing_pieces.contains(at);
        }
        let [along_x, along_y] = left.steps();
        self.landing(at, along_x, left).is_some() || self.landing(at, along_y, left).is_some()
    }

    /// Where one of the steps that are `left` lands, if the route can be finished from there.
    #[inline]
    fn landing(&self, at: Cell, step: Vector, left: Vector) -> Option<Cell> {
        let (next, is_possible) = self.step(at, step);
        (is_possible && self.can_finish(next, left - step)).then_some(next)
    }

    /// The cells that can come next, on a route that can be finished.
    #[inline]
    pub fn landings(&self, at: Cell, left: Vector) -> Cells {
        if let [step, Vector::ZERO] | [Vector::ZERO, step] = left.steps() {
            return self.step(at, step).0.into();
        }
        left.steps().into_iter().filter_map(|step| self.landing(at, step, left)).collect()
    }

    /// The trail once the piece has left `cell`.
    pub fn leave(&self, cell: Cell, trail: Cells) -> Cells {
        (trail | cell) - self.opposing_pieces
    }
}

impl Position {
    /// The side's pieces that can walk `vector`.
    pub(crate) fn walkers(&self, side: Side, vector: Vector) -> impl Iterator<Item = Cell> {
        let can_walk =
            move |&piece: &Cell| Walker::new(self, side, piece).can_finish(piece, vector);
        self.pieces[side].iter().filter(can_walk)
    }
}
