//! How far, and which way, a piece walks.

use std::ops::{Add, BitAnd, BitOr, Sub};

use super::{Cell, Cells, PanelCell};

/// The steps that a piece has to make along each axis, at most three, as `8 dx + dy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Vector(i8);

impl Vector {
    pub const ZERO: Self = Self(0);
    /// The four single steps.
    pub const STEPS: [Self; 4] =
        [Self::new(-1, 0), Self::new(1, 0), Self::new(0, -1), Self::new(0, 1)];

    pub const fn new(dx: i8, dy: i8) -> Self {
        Self(8 * dx + dy)
    }

    /// The vector of a turn in which the mover's token goes to `token`.
    pub const fn between(opposing_token: PanelCell, token: PanelCell) -> Self {
        Self(Self::to(token).0 - Self::to(opposing_token).0)
    }

    /// From the centre to a cell of the panel.
    pub const fn to(cell: PanelCell) -> Self {
        const VECTORS: [Vector; 32] = {
            let (mut vectors, mut index) = ([Vector::ZERO; _], 0);
            while let Some(cell) = PanelCell::from_index(index) {
                vectors[index] = Vector::new(cell.x(), cell.y());
                index += 1;
            }
            vectors
        };
        VECTORS[cell.index() % VECTORS.len()]
    }

    /// The inverse of [`to`](Self::to), for one of [`Vectors::PANEL`].
    pub const fn on_panel(self) -> PanelCell {
        PanelCell::at(self.dx(), self.dy())
    }

    pub const fn dx(self) -> i8 {
        (self.0 + 4) >> 3
    }

    pub const fn dy(self) -> i8 {
        self.0 - 8 * self.dx()
    }

    /// The single steps along x and along y that this is made of. Either may be zero.
    pub const fn steps(self) -> [Self; 2] {
        [Self::new(self.dx().signum(), 0), Self::new(0, self.dy().signum())]
    }

    /// Where this is in a [`Vectors`], or in a table of [`Vectors::SLOTS`] entries.
    pub const fn slot(self) -> usize {
        (self.0 - Self::new(-3, -3).0) as usize % Vectors::SLOTS
    }

    /// The inverse of [`slot`](Self::slot).
    pub const fn in_slot(slot: u32) -> Self {
        Self(slot as i8 + Self::new(-3, -3).0)
    }

    /// The place of this single step among [`STEPS`](Self::STEPS).
    pub const fn direction(self) -> usize {
        2 * (self.0 & 1) as usize + (self.0 > 0) as usize
    }

    /// The way after one more single step, unless that turns back or no turn goes so far.
    pub const fn onward(self, step: Self) -> Option<Self> {
        let further = Self(self.0 + step.0);
        let turns_back = self.dx() * step.dx() + self.dy() * step.dy() < 0;
        if turns_back || !Vectors::ANY.contains(further) { None } else { Some(further) }
    }

    /// The cells that this single step leads to from `cell`, if it is repeated. Zero has none.
    #[inline]
    pub fn ray(self, cell: Cell) -> Cells {
        static RAYS: [[Cells; Cell::COUNT]; 17] = {
            let mut rays = [[Cells::NONE; Cell::COUNT]; 17];
            let mut index = 0;
            while let Some(cell) = Cell::from_index(index) {
                let (row, column) = (Cells::row(cell.y()).bits(), Cells::column(cell.x()).bits());
                let (lower, higher) = ((1 << index) - 1, u64::MAX << (index + 1));
                rays[0][index] = Cells::from_bits(row & lower);
                rays[7][index] = Cells::from_bits(column & lower);
                rays[9][index] = Cells::from_bits(column & higher);
                rays[16][index] = Cells::from_bits(row & higher);
                index += 1;
            }
            rays
        };
        RAYS[(self.0 + 8) as usize][cell.index()]
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// A set of vectors, as a bitboard with a byte for each `dx` and a bit for each `dy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Vectors(u64);

impl Vectors {
    pub const SLOTS: usize = 64;
    pub const NONE: Self = Self(0);
    /// From the centre to each cell of the panel.
    pub const PANEL: Self = Self(0x00_1c_3e_3e_3e_1c_00);
    /// From the centre to each inner cell.
    pub const INNER: Self = Self(0x00_00_1c_1c_1c_00_00);
    /// Those that any turn can have: from an inner cell to any cell, or back.
    pub const ANY: Self = Self(0x3e_7f_7f_77_7f_7f_3e);

    pub const fn contains(self, vector: Vector) -> bool {
        self.0 >> vector.slot() & 1 == 1
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Vector> {
        std::iter::from_fn(move || {
            let slot = (self.0 != 0).then(|| self.0.trailing_zeros())?;
            self.0 &= self.0 - 1;
            Some(Vector::in_slot(slot))
        })
    }

    pub const fn with(self, vector: Vector) -> Self {
        Self(self.0 | 1 << vector.slot())
    }

    /// The set, or else none, with no branch to mispredict.
    pub const fn only_if(self, condition: bool) -> Self {
        Self(self.0 & (condition as u64).wrapping_neg())
    }

    pub const fn without(self, vector: Vector) -> Self {
        Self(self.0 & !(1 << vector.slot()))
    }

    /// Each vector plus `shift`, which must leave it within three steps.
    pub const fn shifted(self, shift: Vector) -> Self {
        Self(self.0.rotate_left(shift.0 as u32))
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl From<Vector> for Vectors {
    fn from(vector: Vector) -> Self {
        Self(1 << vector.slot())
    }
}

impl BitAnd for Vectors {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Vectors {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl<T: Into<Vectors>> BitOr<T> for Vectors {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constant_sets_are_what_the_panel_gives() {
        let panel = || PanelCell::all().filter(|cell| !cell.is_corner());
        let inner = || panel().filter(|cell| cell.is_inner());
        let from_centre = |set, cell| set | Vector::to(cell);
        assert_eq!(panel().fold(Vectors::NONE, from_centre), Vectors::PANEL);
        assert_eq!(inner().fold(Vectors::NONE, from_centre), Vectors::INNER);
        let any = inner().flat_map(|from| panel().map(move |to| Vector::between(from, to)));
        assert_eq!(any.fold(Vectors::NONE, BitOr::bitor).without(Vector::ZERO), Vectors::ANY);
    }

    #[test]
    fn a_piece_never_turns_back() {
        let onward = |dx, dy| Vector::STEPS.map(|step| Vector::new(dx, dy).onward(step).is_some());
        assert_eq!(onward(2, -1), [false, true, true, false]);
        assert_eq!(onward(0, 3), [true, true, false, false]);
        assert_eq!(Vector::STEPS.map(Vector::direction), [0, 1, 2, 3]);
    }
}
