//! The routes of a piece. Search asks for them millions of times on one terrain, so each thread
//! remembers the walks from each cell, and only strikes out those that something blocks.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use std::cell::RefCell;
use std::ops::{BitOr, Range};

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::route::next_in_world;
use crate::board::{Vector, Vectors};
use crate::{Cell, Cells, Position, Side, Terrain};

/// Those from a middle cell, in a world that is the whole board.
const MOST_WALKS: usize = 77;
/// A side has two pieces.
pub(crate) const MOST_TRAILS: usize = 2 * MOST_WALKS;
/// Several times the games that share a thread. A terrain takes about 10 kB.
const REMEMBERED_TERRAINS: usize = 256;
/// About those of four pieces, and of the cells that two of them can go to.
const USUAL_WALKS: usize = 256;
/// So many walks are sifted at once. Most cells have no more.
const SIEVE: usize = 16;

/// Routes that differ only in their last step, or any others that are taken as one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trail {
    pub cells: Cells,
    pub vectors: Vectors,
}

pub(crate) type Trails = ArrayVec<Trail, MOST_TRAILS>;

/// A trail with nothing in its way, and the last steps that can follow it.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    trail: Trail,
    /// The way so far.
    walked: Vector,
    /// Where each of the four steps lands, if the trail has its vector.
    ends: [Cell; 4],
}

/// What can stand in the way of a side's pieces.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles {
    walls: Cells,
    opposing_pieces: Cells,
}

/// The single steps from one cell.
#[derive(Clone, Copy)]
struct Steps {
    possible: Vectors,
    /// Where each lands.
    ends: [Cell; 4],
    /// A byte for each, with a bit for each step that is possible from there.
    next: u32,
}

/// The walks on one terrain, from the cells that have been asked about.
pub(crate) struct Walks {
    steps: [Steps; Cell::COUNT],
    /// Where each cell's start, where those that are longer than the panel's start, and where they end.
    from: [Option<[u16; 3]>; Cell::COUNT],
    all: Vec<Walk>,
    /// Their trails' cells, side by side for SIMD, and then a sieve's worth of none.
    cells: Vec<Cells>,
}

/// For each way that a piece has come, the vectors that it has walked after one more step, and the
/// pairs of steps that it may take, in the form of [`Steps::next`].
static ONWARD: [(Vectors, u32); Vectors::SLOTS] = {
    let (mut onward, mut entry) = ([(Vectors::NONE, 0); _], 0);
    while entry < 16 * Vectors::SLOTS {
        let (slot, first, second) = (entry / 16, entry / 4 % 4, entry % 4);
        if let Some(further) = Vector::in_slot(slot as u32).onward(Vector::STEPS[first]) {
            onward[slot].0 = onward[slot].0.with(further);
            onward[slot].1 |=
                (further.onward(Vector::STEPS[second]).is_some() as u32) << (8 * first + second);
        }
        entry += 1;
    }
    onward
};

thread_local! {
    static REMEMBERED: RefCell<FxHashMap<Terrain, Box<Walks>>> = RefCell::default();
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
    /// Its trail, were no piece on it.
    pub const fn cells(&self) -> Cells {
        self.trail.cells
    }

    pub const fn has(&self, vector: Vector) -> bool {
        self.trail.vectors.contains(vector)
    }

    /// Where it ends along one of its vectors.
    #[inline(always)]
    pub fn end(&self, vector: Vector) -> Cell {
        self.ends[(vector - self.walked).direction()]
    }

    /// Its trail, with those of the `wanted` vectors that the obstacles leave.
    #[inline(always)]
    pub fn past(&self, obstacles: Obstacles, from: Cell, wanted: Vectors) -> Trail {
        let Obstacles { walls, opposing_pieces } = obstacles;
        let mut free = Vectors::NONE;
        for (step, end) in Vector::STEPS.into_iter().zip(self.ends) {
            free = free | Vectors::from(step).only_if(!(walls | opposing_pieces).contains(end));
        }
        let vectors = self.trail.vectors & wanted & free.shifted(self.walked);
        let is_open = !(self.trail.cells - from).meets(walls);
        Trail { cells: self.trail.cells - opposing_pieces, vectors: vectors.only_if(is_open) }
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
            visit(remembered.entry(terrain).or_insert_with(|| Box::new(Self::new(terrain))))
        })
    }

    /// Those from a cell that may have one of the `wanted` vectors.
    #[inline(always)]
    pub fn from(&mut self, cell: Cell, wanted: Vectors) -> &[Walk] {
        let places = self.places(cell, wanted);
        &self.all[places]
    }

    /// Visits those of them whose cells pass a `test`, which should have no branch.
    #[inline(always)]
    pub fn sift(
        &mut self,
        (cell, wanted): (Cell, Vectors),
        test: impl Fn(Cells) -> bool,
        mut visit: impl FnMut(&Walk),
    ) {
        let Range { mut start, end } = self.places(cell, wanted);
        while start < end {
            let mut passed = 0_u64;
            for (place, &cells) in self.cells[start..][..SIEVE].iter().enumerate() {
                passed |= u64::from(test(cells)) << place;
            }
            passed &= (1 << SIEVE.min(end - start)) - 1;
            while passed != 0 {
                visit(&self.all[start + passed.trailing_zeros() as usize]);
                passed &= passed - 1;
            }
            start += SIEVE;
        }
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

    /// The cells on the trails of a piece on `from`, along the panel's vectors.
    #[inline(always)]
    pub fn near(&mut self, from: Cell, obstacles: Obstacles) -> Cells {
        let mut near = Cells::NONE;
        for walk in self.from(from, Vectors::PANEL) {
            let Trail { cells, vectors } = walk.past(obstacles, from, Vectors::PANEL);
            near |= cells.only_if(!vectors.is_empty());
        }
        near
    }

    #[cold]
    fn new(terrain: Terrain) -> Self {
        let (mut steps, mut bits) =
            ([Steps { possible: Vectors::NONE, ends: [Cell(0); 4], next: 0 }; _], [0; Cell::COUNT]);
        for (cell, Steps { possible, ends, .. }) in Cells::ALL.iter().zip(&mut steps) {
            for (step, end) in Vector::STEPS.into_iter().zip(ends) {
                let (next, exists) = next_in_world(terrain.world_around(cell), cell, step);
                (*possible, *end) = (*possible | Vectors::from(step).only_if(exists), next);
                bits[cell.index()] |= u8::from(exists) << step.direction();
            }
        }
        for (Steps { ends, next, .. }, own) in steps.iter_mut().zip(bits) {
            *next = u32::from_le_bytes(
                [0, 1, 2, 3].map(|step| bits[ends[step].index()] * (own >> step & 1)),
            );
        }
        let (all, cells) = (Vec::with_capacity(USUAL_WALKS), Vec::with_capacity(USUAL_WALKS));
        Self { steps, from: [None; _], all, cells }
    }

    #[inline(always)]
    fn places(&mut self, cell: Cell, wanted: Vectors) -> Range<usize> {
        let bounds = self.from[cell.index()].unwrap_or_else(|| self.learn(cell));
        let [start, short_end, end] = bounds.map(usize::from);
        start..if wanted & Vectors::PANEL == wanted { short_end } else { end }
    }

    /// Finds a cell's walks breadth first, so that the shorter ones come first.
    #[cold]
    fn learn(&mut self, from: Cell) -> [u16; 3] {
        let Self { steps, all, cells, .. } = self;
        let start = all.len();
        cells.truncate(start);
        let (mut queue, mut short_end) = (ArrayVec::<_, MOST_WALKS>::new(), start);
        queue.push((from, Vector::ZERO));
        cells.push(from.into());
        while let Some(&(at, walked)) = queue.get(all.len() - start) {
            let (Steps { possible, ends, next }, (onward, then)) =
                (steps[at.index()], ONWARD[walked.slot()]);
            let trail =
                Trail { cells: cells[all.len()], vectors: possible.shifted(walked) & onward };
            all.push(Walk { trail, walked, ends });
            short_end = if trail.vectors.meets(Vectors::PANEL) { all.len() } else { short_end };
            let mut leading_on = next & then;
            while leading_on != 0 {
                let step = (leading_on.trailing_zeros() / u8::BITS) as usize;
                queue.push((ends[step], walked + Vector::STEPS[step]));
                cells.push(trail.cells | ends[step]);
                leading_on &= !(0xff << (8 * step));
            }
        }
        cells.extend([Cells::NONE; SIEVE]);
        *self.from[from.index()].insert([start, short_end, all.len()].map(|place| place as u16))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::route::Walker;
    use super::*;
    use crate::toys::random_game;

    /// The trails and ends of the routes that go on from `at`, as a turn's single decisions find them.
    fn routes(walker: Walker, at: Cell, left: Vector, trail: Cells) -> Vec<(Cells, Cell)> {
        if left == Vector::ZERO {
            return vec![(trail, at)];
        }
        let onward = |next: Cell| {
            let step = left.steps()[usize::from(next.x() == at.x())];
            routes(walker, next, left - step, walker.leave(at, trail))
        };
        walker.landings(at, left).iter().flat_map(onward).collect()
    }

    #[test]
    fn the_walks_are_the_routes_of_single_decisions() {
        let games = (0..2 * REMEMBERED_TERRAINS as u64).map(random_game::<Position>);
        for position in games.flat_map(|game| game.positions().step_by(9).collect::<Vec<_>>()) {
            for (side, wanted) in [(Side::Plague, Vectors::ANY), (Side::Doctor, Vectors::PANEL)] {
                let [mut expected, mut found] = [(); 2].map(|()| HashSet::new());
                for vector in wanted.without(Vector::ZERO).iter() {
                    for from in position.walkers(side, vector) {
                        let all =
                            routes(Walker::new(&position, side, from), from, vector, Cells::NONE);
                        expected.extend(all.into_iter().map(|route| (vector.slot(), route)));
                    }
                }
                let obstacles = Obstacles::of(&position, side);
                for from in position.pieces[side] {
                    for walk in Walks::on(position.terrain, |it| it.from(from, wanted).to_vec()) {
                        let trail = walk.past(obstacles, from, wanted);
                        found.extend(
                            trail.vectors.iter().map(|it| (it.slot(), (trail.cells, walk.end(it)))),
                        );
                    }
                }
                assert_eq!(found, expected);
            }
        }
    }

    #[test]
    fn the_trails_have_room_for_the_walks_of_any_piece() {
        let mut walks = Walks::new(Terrain::ALL_WHITE);
        let counts = Cells::ALL.iter().map(|cell| walks.from(cell, Vectors::ANY).len());
        assert_eq!(counts.max(), Some(MOST_WALKS));
    }
}
