//! A side's trails. Search asks for them millions of times on one terrain, so each thread remembers
//! the walks from each cell, and only strikes out those that something blocks.

use std::cell::RefCell;
use std::ops::Range;

use arrayvec::ArrayVec;

use super::MOST_ROUTES;
use crate::board::{Vector, Vectors};
use crate::{Cell, Cells, Position, Rules, Side, Terrain, World};

/// Several times the games that share a thread. A terrain takes about 10 kB.
const REMEMBERED_TERRAINS: usize = 256;

/// Routes that differ only in their last step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trail {
    pub cells: Cells,
    pub vectors: Vectors,
}

/// A side has two pieces.
pub(crate) type Trails = ArrayVec<Trail, { 2 * MOST_ROUTES }>;

/// A trail with nothing in its way, and the last steps that can follow it.
struct Walk {
    trail: Trail,
    ends: Cells,
    steps: ArrayVec<(Cell, Vector), 4>,
}

/// The walks on one terrain, from the cells that have been asked about.
struct Walks {
    terrain: Terrain,
    from: [Option<Range<u16>>; Cell::COUNT],
    all: Vec<Walk>,
}

thread_local! {
    static REMEMBERED: RefCell<Vec<Walks>> = const { RefCell::new(Vec::new()) };
}

impl Position {
    /// Appends the trails along any of the `wanted` vectors, of up to two `pieces` of the side.
    pub(crate) fn append_trails(&self, side: Side, pieces: Cells, wanted: Vectors, trails: &mut Trails) {
        let (walls, opposing) = (self.stacks.settlements(side.opponent()), self.pieces[side.opponent()]);
        REMEMBERED.with_borrow_mut(|remembered| {
            let walks = Walks::of(self.terrain, remembered);
            for from in pieces {
                for Walk { trail, ends, steps } in walks.from(from) {
                    let mut vectors = trail.vectors & wanted;
                    if ends.meets(walls | opposing) {
                        let barred = steps.iter().filter(|(end, _)| (walls | opposing).contains(*end));
                        vectors = barred.fold(vectors, |left, &(_, vector)| left.without(vector));
                    }
                    // It is always written and only counted if it is open, which needs no branch.
                    let is_open = !vectors.is_empty() && !(trail.cells - from).meets(walls);
                    let len = trails.len() + usize::from(is_open);
                    trails.push(Trail { cells: trail.cells - opposing, vectors });
                    trails.truncate(len);
                }
            }
        });
    }
}

impl Walks {
    fn new(terrain: Terrain) -> Self {
        Self { terrain, from: [const { None }; _], all: Vec::new() }
    }

    fn of(terrain: Terrain, remembered: &mut Vec<Self>) -> &mut Self {
        remembered.resize_with(REMEMBERED_TERRAINS, || Self::new(terrain));
        let hash = terrain.cells(World::White).bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let walks = &mut remembered[hash as usize % REMEMBERED_TERRAINS];
        if walks.terrain != terrain {
            (walks.terrain, walks.from) = (terrain, [const { None }; _]);
            walks.all.clear();
        }
        walks
    }

    fn from(&mut self, cell: Cell) -> &[Walk] {
        let Self { terrain, from, all } = self;
        let range = from[cell.index()].get_or_insert_with(|| {
            let start = all.len();
            let mut alone = Position::new(*terrain, Rules::default());
            alone.pieces[Side::Plague] = cell.into();
            alone.for_each_route(Side::Plague, Vectors::ANY, |route| {
                // Routes with one trail come together.
                if all[start..].last().is_none_or(|last| last.trail.cells != route.trail) {
                    let trail = Trail { cells: route.trail, vectors: Vectors::NONE };
                    all.push(Walk { trail, ends: Cells::NONE, steps: ArrayVec::new() });
                }
                let last = all.len() - 1;
                let Walk { trail, ends, steps } = &mut all[last];
                (trail.vectors, *ends) = (trail.vectors | route.vector, *ends | route.to);
                steps.push((route.to, route.vector));
            });
            start as u16..all.len() as u16
        });
        &all[range.start.into()..range.end.into()]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::toys::random_game;

    #[test]
    fn the_trails_are_those_of_the_routes() {
        let games = (0..2 * REMEMBERED_TERRAINS as u64).map(random_game::<Position>);
        for position in games.flat_map(|game| game.positions().step_by(7).collect::<Vec<_>>()) {
            for (side, wanted) in [(Side::Plague, Vectors::ANY), (Side::Doctor, Vectors::PANEL)] {
                let [mut expected, mut found] = [(); 2].map(|()| HashMap::<Cells, Vectors>::new());
                let note = |all: &mut HashMap<_, Vectors>, cells, vectors: Vectors| {
                    let known = all.entry(cells).or_default();
                    *known = *known | vectors;
                };
                position.for_each_route(side, wanted, |route| {
                    if wanted.contains(route.vector) {
                        note(&mut expected, route.trail, route.vector.into());
                    }
                });
                let mut trails = Trails::new();
                position.append_trails(side, position.pieces[side], wanted, &mut trails);
                for Trail { cells, vectors } in trails {
                    note(&mut found, cells, vectors);
                }
                assert_eq!(found, expected);
            }
        }
    }
}
