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

    /// The cells on any trail of the side along any of `vectors`, had it a piece on `from`.
    pub(crate) fn trails_from(&self, side: Side, from: Cell, vectors: Vectors) -> Cells {
        trails_from(self, side, from, vectors)
    }

    /// Visits the trails of some `pieces`, each with those of the `wanted` vectors that one more step
    /// completes, which may be none. It is [`for_each_route`](Self::for_each_route) with half the work.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "its callers are compiled for newer processors too")]
    #[expect(
        clippy::needless_range_loop,
        reason = "a fixed range unrolls, with each step a constant"
    )]
    pub(crate) fn for_each_trail(
        &self,
        side: Side,
        pieces: Cells,
        wanted: Vectors,
        mut visit: impl FnMut(Cells, Vectors),
    ) {
        let approaches = wanted.approaches();
        let unfinished = approaches[0] | approaches[1] | approaches[2] | approaches[3];
        // A trail so far, with its vector and its cell in the top two bytes.
        let mut queue = [0_u64; QUEUE];
        let pack = |trail: Cells, vector: Vector, at: Cell| {
            trail.bits() | (vector.slot() as u64) << 48 | u64::from(at.0) << 56
        };
        for from in pieces {
            let walker = Walker::new(self, side, from);
            queue[0] = pack(Cells::NONE, Vector::ZERO, from);
            let (mut done, mut queued) = (0, 1);
            while done < queued {
                let packed = queue[done % QUEUE];
                let (vector, at) =
                    (Vector::from_slot((packed >> 48) as u8), Cell((packed >> 56) as u8));
                let (trail, mut completed) =
                    (walker.leave(at, Cells::from_bits(packed)), Vectors::NONE);
                for way in 0..4 {
                    let step = Vector::STEPS[way];
                    let (to, is_possible) = walker.step(at, step);
                    let is_on_the_way = is_possible & approaches[way].contains(vector);
                    queue[queued % QUEUE] = pack(trail, vector + step, to);
                    queued += usize::from(is_on_the_way & unfinished.contains(vector + step));
                    let can_end = is_on_the_way & !walker.opposing_pieces.contains(to);
                    completed = completed | Vectors::only_if(vector + step, can_end);
                }
                visit(trail, completed & wanted);
                done += 1;
            }
        }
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

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn trails_from(position: &Position, side: Side, from: Cell, vectors: Vectors) -> Cells {
    let mut cells = Cells::NONE;
    position.for_each_trail(side, from.into(), vectors, |trail, completed| {
        cells |= trail.only_if(!completed.is_empty());
    });
    cells
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;
    use crate::toys::random_game;
    use crate::{Rules, Terrain};

    #[test]
    fn the_trails_are_those_of_the_routes() {
        let mut open = Position::new(Terrain::ALL_WHITE, Rules::default());
        open.pieces[Side::Plague] |= Cell(14);
        let games = (0..20).map(random_game::<Position>);
        for position in games.flat_map(|game| game.positions().collect::<Vec<_>>()).chain([open]) {
            for (side, wanted) in [(Side::Plague, Vectors::ANY), (Side::Doctor, Vectors::PANEL)] {
                let [mut expected, mut found] = [(); 2].map(|()| HashMap::<Cells, Vectors>::new());
                let note = |all: &mut HashMap<_, Vectors>, trail, vectors: Vectors| {
                    if !vectors.is_empty() {
                        let known = all.entry(trail).or_default();
                        *known = *known | vectors;
                    }
                };
                position.for_each_route(side, wanted, |route| {
                    note(&mut expected, route.trail, wanted & route.vector.into());
                });
                position.for_each_trail(side, position.pieces[side], wanted, |trail, vectors| {
                    note(&mut found, trail, vectors);
                });
                assert_eq!(found, expected);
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
