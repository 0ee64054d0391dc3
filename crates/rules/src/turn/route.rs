//! How pieces walk.

use crate::board::Vector;
use crate::{Cell, Cells, Position, Side};

/// One piece, and what stands in its way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Walker {
    world: Cells,
    opposing_settlements: Cells,
    opposing_pieces: Cells,
}

impl Walker {
    pub fn new(position: &Position, side: Side, piece: Cell) -> Self {
        Self {
            world: position.terrain.world_around(piece),
            opposing_settlements: position.stacks.settlements(side.opponent()),
            opposing_pieces: position.pieces[side.opponent()],
        }
    }

    /// The step along x and the step along y, each with what is then left to walk.
    #[inline]
    pub fn steps(&self, at: Cell, left: Vector) -> [Option<(Cell, Vector)>; 2] {
        let Vector { dx, dy } = left;
        let along_x = self.next_on(Cells::row(at.y()), at, dx);
        let along_y = self.next_on(Cells::column(at.x()), at, dy);
        [
            along_x.map(|cell| (cell, Vector { dx: dx - dx.signum(), dy })),
            along_y.map(|cell| (cell, Vector { dx, dy: dy - dy.signum() })),
        ]
    }

    #[inline]
    fn next_on(&self, line: Cells, at: Cell, direction: i8) -> Option<Cell> {
        let others = (line & self.world) - at;
        let next = match direction {
            0 => None,
            1.. => (others & Cells::starting_at(at)).first(),
            _ => (others - Cells::starting_at(at)).last(),
        };
        next.filter(|&cell| !self.opposing_settlements.contains(cell))
    }

    pub fn can_finish(&self, at: Cell, left: Vector) -> bool {
        if left == Vector::ZERO {
            return !self.opposing_pieces.contains(at);
        }
        self.steps(at, left).into_iter().flatten().any(|(next, left)| self.can_finish(next, left))
    }

    /// The trail once the piece has left `cell`.
    pub fn leave(&self, cell: Cell, trail: Cells) -> Cells {
        (trail | cell) - self.opposing_pieces
    }

    /// Visits the destination and the trail of each route that can be finished.
    pub fn for_each_route(&self, from: Cell, vector: Vector, visit: &mut impl FnMut(Cell, Cells)) {
        self.walk(from, vector, Cells::NONE, visit);
    }

    fn walk(&self, at: Cell, left: Vector, trail: Cells, visit: &mut impl FnMut(Cell, Cells)) {
        let trail = self.leave(at, trail);
        for (next, left) in self.steps(at, left).into_iter().flatten() {
            if left != Vector::ZERO {
                self.walk(next, left, trail, visit);
            } else if !self.opposing_pieces.contains(next) {
                visit(next, trail);
            }
        }
    }
}

impl Position {
    /// The side's pieces that can walk `vector`.
    pub(crate) fn walkers(&self, side: Side, vector: Vector) -> impl Iterator<Item = Cell> {
        let can_walk =
            move |&piece: &Cell| Walker::new(self, side, piece).can_finish(piece, vector);
        self.pieces[side].iter().filter(can_walk)
    }

    /// The cells on any of the side's trails along `vector`.
    pub(crate) fn trails(&self, side: Side, vector: Vector) -> Cells {
        let mut cells = Cells::NONE;
        for piece in self.pieces[side] {
            Walker::new(self, side, piece)
                .for_each_route(piece, vector, &mut |_, trail| cells |= trail);
        }
        cells
    }
}
