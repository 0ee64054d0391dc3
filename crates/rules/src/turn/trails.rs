//! A side's trails. Search asks for them millions of times on one terrain, so each thread remembers
//! the walks from each cell, and only strikes out those that something blocks.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use std::cell::RefCell;
use std::ops::{BitOr, Range};

use arrayvec::ArrayVec;
use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::MOST_ROUTES;
use crate::board::{Vector, Vectors};
use crate::{Cell, Cells, Position, Rules, Side, Terrain};

/// Several times the games that share a thread. A terrain takes about 10 kB.
const REMEMBERED_TERRAINS: usize = 256;
/// About those of four pieces, and of the cells that two of them can go to.
const USUAL_WALKS: usize = 192;
/// So many walks are sifted at once. Most cells have no more.
const SIEVE: usize = 16;

/// Routes that differ only in their last step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trail {
    pub cells: Cells,
    pub vectors: Vectors,
}

/// A side has two pieces.
pub(crate) type Trails = ArrayVec<Trail, { 2 * MOST_ROUTES }>;

/// A trail with nothing in its way, and the last steps that can follow it.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    trail: Trail,
    ends: Cells,
    /// Each with where it ends. There are up to four, and the first stands in for the rest.
    steps: [(Cell, Vector); 4],
}

/// What can stand in the way of a side's pieces.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles {
    walls: Cells,
    opposing_pieces: Cells,
}

/// The walks on one terrain, from the cells that have been asked about.
pub(crate) struct Walks {
    terrain: Terrain,
    /// Where each cell's start, where those that are longer than the panel's start, and where they end.
    from: [Option<[u16; 3]>; Cell::COUNT],
    all: Vec<Walk>,
    /// Their trails' cells, side by side for SIMD, and then a sieve's worth of none.
    cells: Vec<Cells>,
}

thread_local! {
    static REMEMBERED: RefCell<FxHashMap<Terrain, Walks>> = RefCell::default();
}

impl BitOr for Trail {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { cells: self.cells | other.cells, vectors: self.vectors | other.vectors }
    }
}

impl Obstacles {
    #[inline]
    pub fn of(position: &Position, side: Side) -> Self {
        let walls = position.stacks.settlements(side.opponent());
        Self { walls, opposing_pieces: position.pieces[side.opponent()] }
    }
}

impl Walk {
    /// Where it can end, and the vector that it then has.
    #[inline]
    pub fn last_steps(&self) -> impl Iterator<Item = (Cell, Vector)> + use<> {
        self.steps.into_iter().take(self.ends.len())
    }

    /// Its trail, with those of the `wanted` vectors that the obstacles leave.
    #[inline(always)]
    pub fn past(&self, obstacles: Obstacles, from: Cell, wanted: Vectors) -> Trail {
        let Obstacles { walls, opposing_pieces } = obstacles;
        let (mut vectors, passed) = (self.trail.vectors & wanted, self.trail.cells - from);
        if (self.ends | passed & walls).meets(walls | opposing_pieces) {
            for &(end, vector) in &self.steps {
                vectors = vectors.without_if(vector, (walls | opposing_pieces).contains(end));
            }
            vectors = if passed.meets(walls) { Vectors::NONE } else { vectors };
        }
        Trail { cells: self.trail.cells - opposing_pieces, vectors }
    }
}

impl Walks {
    /// Lends this thread's memory of a terrain. `visit` must not ask for it again.
    #[inline]
    pub fn on<T>(terrain: Terrain, visit: impl FnOnce(&mut Self) -> T) -> T {
        REMEMBERED.with_borrow_mut(|remembered| {
            if remembered.len() > REMEMBERED_TERRAINS {
                remembered.clear();
            }
            let new = || Self {
                terrain,
                from: [None; _],
                all: Vec::with_capacity(USUAL_WALKS),
                cells: Vec::with_capacity(USUAL_WALKS + SIEVE),
            };
            visit(remembered.entry(terrain).or_insert_with(new))
        })
    }

    /// Those from a cell that may have one of the `wanted` vectors.
    #[inline(always)]
    pub fn from(&mut self, cell: Cell, wanted: Vectors) -> &[Walk] {
        let places = self.places(cell, wanted);
        &self.all[places]
    }

    /// Those of them whose cells pass a `test`, which should have no branch.
    #[inline(always)]
    pub fn sifted(
        &mut self,
        cell: Cell,
        wanted: Vectors,
        test: impl Fn(Cells) -> bool,
    ) -> impl Iterator<Item = &Walk> {
        let (places, mut passed) = (self.places(cell, wanted), 0_u128);
        for first in (0..places.len()).step_by(SIEVE) {
            let mut bits = 0_u64;
            for (place, &cells) in self.cells[places.start + first..][..SIEVE].iter().enumerate() {
                bits |= u64::from(test(cells)) << place;
            }
            passed |= u128::from(bits) << first;
        }
        passed &= (1 << places.len()) - 1;
        let walks = &self.all[places];
        std::iter::from_fn(move || {
            let walk = walks.get(passed.trailing_zeros() as usize)?;
            passed &= passed - 1;
            Some(walk)
        })
    }

    /// Appends the trails along any of the `wanted` vectors, of the side's pieces.
    #[inline(always)]
    pub fn append_trails(
        &mut self,
        position: &Position,
        side: Side,
        wanted: Vectors,
        trails: &mut Trails,
    ) {
        let obstacles = Obstacles::of(position, side);
        for from in position.pieces[side] {
            for walk in self.from(from, wanted) {
                // It is always written and only counted if it is open, which needs no branch.
                let trail = walk.past(obstacles, from, wanted);
                let len = trails.len() + usize::from(!trail.vectors.is_empty());
                trails.push(trail);
                trails.truncate(len);
            }
        }
    }

    #[inline(always)]
    fn places(&mut self, cell: Cell, wanted: Vectors) -> Range<usize> {
        let bounds = self.from[cell.index()].unwrap_or_else(|| self.learn(cell));
        let [start, short_end, end] = bounds.map(usize::from);
        start..if wanted & Vectors::PANEL == wanted { short_end } else { end }
    }

    #[cold]
    fn learn(&mut self, cell: Cell) -> [u16; 3] {
        let Self { terrain, from, all, cells } = self;
        cells.truncate(all.len());
        let bounds = append_walks(cell, *terrain, all);
        cells.extend(all[cells.len()..].iter().map(|walk| walk.trail.cells));
        cells.extend([Cells::NONE; SIEVE]);
        *from[cell.index()].insert(bounds)
    }
}

/// The shorter ones come first.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn append_walks(from: Cell, terrain: Terrain, all: &mut Vec<Walk>) -> [u16; 3] {
    let (start, mut alone) = (all.len(), Position::new(terrain, Rules::default()));
    let mut short_end = start;
    alone.pieces[Side::Plague] = from.into();
    alone.for_each_route(Side::Plague, Vectors::ANY, |route| {
        // Routes with one trail come together.
        if all[start..].last().is_none_or(|last| last.trail.cells != route.trail) {
            let trail = Trail { cells: route.trail, vectors: Vectors::NONE };
            all.push(Walk { trail, ends: Cells::NONE, steps: [(route.to, route.vector); 4] });
        }
        let count = all.len();
        let Walk { trail, ends, steps } = &mut all[count - 1];
        steps[ends.len()] = (route.to, route.vector);
        (trail.vectors, *ends) = (trail.vectors | route.vector, *ends | route.to);
        if Vectors::PANEL.contains(route.vector) {
            short_end = count;
        }
    });
    [start, short_end, all.len()].map(|place| place as u16)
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
                Walks::on(position.terrain, |it| it.append_trails(&position, side, wanted, &mut trails));
                for Trail { cells, vectors } in trails {
                    note(&mut found, cells, vectors);
                }
                assert_eq!(found, expected);
            }
        }
    }
}
