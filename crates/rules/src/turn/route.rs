//! How pieces walk.

use multiversion::multiversion;

use crate::board::{Vector, Vectors};
use crate::{Cell, Cells, Position, Side};

/// The most routes that a piece can have, each beginning of one included: those from a middle
/// cell, in a world that is the whole board.
pub(crate) const MOST_ROUTES: usize = 123;
/// Fewer than this many of those wait to be extended at once.
const QUEUE: usize = 64;

/// One piece, and what stands in its way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Walker {
    world: Cells,
    opposing_settlements: Cells,
    opposing_pieces: Cells,
}

/// One way in which a piece can walk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub vector: Vector,
    pub from: Cell,
    pub to: Cell,
    pub trail: Cells,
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
        let ahead = step.ray(at) & self.world;
        let next = if step > Vector::ZERO { ahead.first_or_any() } else { ahead.last_or_any() };
        (next, (ahead - self.opposing_settlements).contains(next))
    }

    /// The cells from which this single step lands on one of `targets`.
    #[inline]
    fn step_before(&self, targets: Cells, step: Vector) -> Cells {
        let back = |cells| (Vector::ZERO - step).neighbours(cells);
        (2..Cell::PER_EDGE).fold(back(targets), |cells, _| cells | back(cells - self.world))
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

    /// The cells on the side's trails along the panel's vectors, had it a piece on `from`.
    pub(crate) fn short_trail_cells(&self, side: Side, from: Cell) -> Cells {
        short_trail_cells(Walker::new(self, side, from), from)
    }

    /// Visits the side's routes along the `wanted` vectors, and some along shorter ones.
    ///
    /// A piece has only a dozen or so, and which steps are possible is a toss-up. So all vectors
    /// share one breadth-first search, which writes each step to its queue and only counts the
    /// possible ones: that needs no branch.
    #[inline]
    pub(crate) fn for_each_route(&self, side: Side, wanted: Vectors, mut visit: impl FnMut(Route)) {
        let approaches = wanted.approaches();
        let blank = Route { vector: Vector::ZERO, from: Cell(0), to: Cell(0), trail: Cells::NONE };
        let mut queue = [blank; QUEUE];
        for from in self.pieces[side] {
            let walker = Walker::new(self, side, from);
            queue[0] = Route { from, to: from, ..blank };
            let (mut done, mut queued) = (0, 1);
            while done < queued {
                let route @ Route { vector, to: at, .. } = queue[done % QUEUE];
                let trail = walker.leave(at, route.trail);
                for (step, approach) in Vector::STEPS.into_iter().zip(approaches) {
                    let (to, is_possible) = walker.step(at, step);
                    queue[queued % QUEUE] = Route { vector: vector + step, from, to, trail };
                    queued += usize::from(is_possible & approach.contains(vector));
                }
                if done > 0 && !walker.opposing_pieces.contains(at) {
                    visit(route);
                }
                done += 1;
                debug_assert!(queued - done < QUEUE);
            }
        }
    }
}

/// The panel's vectors have up to three steps, not all the same way. Trying each first and second
/// step needs no branch, and no memory of the terrain, which training meets just once.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn short_trail_cells(walker: Walker, from: Cell) -> Cells {
    let ends = walker.world - walker.opposing_settlements - walker.opposing_pieces;
    // Each step, with the cells from which it can end a route.
    let [left, right, up, down] = Vector::STEPS.map(|step| (step, walker.step_before(ends, step)));
    let mut cells = Cells::NONE;
    for (first, across) in
        [(left, [up, down]), (right, [up, down]), (up, [left, right]), (down, [left, right])]
    {
        let landing = |at, (step, _)| {
            let (next, is_possible) = walker.step(at, step);
            (next, Cells::from(next).only_if(is_possible))
        };
        let (at, one) = landing(from, first);
        let straight = landing(at, first).1;
        let (mut twos, mut left_twos) = (straight, straight & (across[0].1 | across[1].1));
        for second in across {
            let two = landing(at, second).1;
            (twos, left_twos) = (twos | two, left_twos | two & (first.1 | second.1));
        }
        let later = (one | left_twos).only_if(!one.is_empty() & twos.meets(ends | left_twos));
        cells |= later | Cells::from(from).only_if(!(later | one & ends).is_empty());
    }
    cells - walker.opposing_pieces
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{Rules, Terrain};

    #[test]
    fn the_short_trails_are_those_of_the_routes() {
        for game in (0..50).map(crate::toys::random_game::<Position>) {
            for (mut position, from) in game.positions().zip(Cells::ALL.iter().cycle().step_by(5)) {
                let (side, mut expected) = (position.side_to_move(), Cells::NONE);
                position.pieces[side] = from.into();
                position.for_each_route(side, Vectors::PANEL, |route| expected |= route.trail);
                assert_eq!(position.short_trail_cells(side, from), expected);
            }
        }
    }

    #[test]
    fn the_queue_holds_the_routes_of_any_piece() {
        let routes_from = |piece: Cell| {
            let mut position = Position::new(Terrain::ALL_WHITE, Rules::default());
            position.pieces[Side::Plague] |= piece;
            let mut routes = HashSet::new();
            position.for_each_route(Side::Plague, Vectors::ANY, |route| {
                // A queue that overflowed would give some twice.
                assert!(routes.insert((route.trail, route.to)));
            });
            1 + routes.len()
        };
        assert_eq!(Cells::ALL.iter().map(routes_from).max(), Some(MOST_ROUTES));
    }
}
