#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub};

use rand::RngExt;

use super::Cell;
use crate::Rng;

/// A set of board cells, as a bitboard.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cells(u64);

/// A way across the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// From the left edge to the right.
    X,
    /// From the top edge to the bottom.
    Y,
}

impl Axis {
    /// Both axes.
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    /// The two edges that a crossing along this axis joins.
    pub const fn edges(self) -> [Cells; 2] {
        match self {
            Self::X => [Cells::column(0), Cells::column(5)],
            Self::Y => [Cells::row(0), Cells::row(5)],
        }
    }
}

impl Cells {
    /// No cell.
    pub const NONE: Self = Self(0);
    /// The whole board.
    pub const ALL: Self = Self((1 << Cell::COUNT) - 1);
    /// The four 3×3 corners. Two octal digits are one column.
    pub const QUADRANTS: [Self; 4] =
        [Self(0o07_07_07), Self(0o70_70_70), Self(0o07_07_07 << 18), Self(0o70_70_70 << 18)];

    /// The set whose cell with index `i` is bit `i`. Higher bits are ignored.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// The inverse of [`from_bits`](Self::from_bits).
    pub const fn bits(self) -> u64 {
        self.0
    }

    pub(crate) const fn column(x: u8) -> Self {
        Self(0o77 << (6 * x))
    }

    pub(crate) const fn row(y: u8) -> Self {
        Self(0o01_01_01_01_01_01 << y)
    }

    /// Whether `cell` is in the set.
    pub const fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.0 & 1 == 1
    }

    /// Whether the set has no cell.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The set, or else none, with no branch to mispredict.
    pub(crate) const fn only_if(self, condition: bool) -> Self {
        Self(self.0 & (condition as u64).wrapping_neg())
    }

    /// Whether the sets share a cell.
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// How many cells the set has.
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The cell with the lowest index.
    pub const fn first(self) -> Option<Cell> {
        if self.is_empty() { None } else { Some(Cell(self.0.trailing_zeros() as u8)) }
    }

    /// The cell with the highest index.
    pub const fn last(self) -> Option<Cell> {
        if self.is_empty() { None } else { Some(Cell(self.0.ilog2() as u8)) }
    }

    /// Like [`first`](Self::first), with any cell in place of `None`, and so without a branch.
    pub(crate) const fn first_or_any(self) -> Cell {
        Cell((self.0 | 1 << (Cell::COUNT - 1)).trailing_zeros() as u8)
    }

    /// The same for [`last`](Self::last).
    pub(crate) const fn last_or_any(self) -> Cell {
        Cell((self.0 | 1).ilog2() as u8)
    }

    /// A uniform choice from a set that is not empty.
    #[inline]
    pub(crate) fn random(self, rng: &mut Rng) -> Cell {
        Cell(random_bit(self.0, rng) as u8)
    }

    /// The set and its orthogonal neighbours.
    pub const fn dilated(self) -> Self {
        Self(self.0 | self.above_and_below().0 | self.beside().0)
    }

    /// The neighbours of its cells along y.
    pub(crate) const fn above_and_below(self) -> Self {
        Self((self.0 & !Self::row(0).0) >> 1 | (self.0 & !Self::row(5).0) << 1)
    }

    /// Those along x.
    pub(crate) const fn beside(self) -> Self {
        Self::from_bits(self.0 << 6 | self.0 >> 6)
    }

    /// These, and the cells of `through` that are linked to them.
    #[inline]
    pub(crate) fn with_linked(mut self, through: Self) -> Self {
        loop {
            let grown = self | self.dilated() & through;
            if grown == self {
                return self;
            }
            self = grown;
        }
    }

    /// Whether it links each column to the next, or each row, as a set that crosses the board must.
    /// Few others do, and this needs no branch.
    #[inline(always)]
    pub(crate) const fn may_cross(self) -> bool {
        self.links_columns() | self.links_rows()
    }

    #[inline(always)]
    const fn links_columns(self) -> bool {
        const LOW_BITS: u64 = 0o37_37_37_37_37;
        const TOP_BITS: u64 = 0o40_40_40_40_40;
        let links = self.0 & self.0 >> 6;
        // A column with any link carries into its top bit.
        (((links & LOW_BITS) + LOW_BITS) | links) & TOP_BITS == TOP_BITS
    }

    #[inline(always)]
    const fn links_rows(self) -> bool {
        let links = self.0 & self.0 >> 1;
        let halves = links | links >> 18;
        (halves | halves >> 6 | halves >> 12) & 0o37 == 0o37
    }

    /// Whether the set joins two opposite edges through orthogonal neighbours.
    #[inline(always)]
    pub fn crosses_the_board(self) -> bool {
        let (columns, rows) = (self.links_columns(), self.links_rows());
        let [across, down] = const { [Axis::X.edges(), Axis::Y.edges()] };
        (columns | rows)
            && (self.joins(std::hint::select_unpredictable(columns, across, down))
                || columns & rows && self.joins(down))
    }

    /// A wave comes from each edge, and most that meet at all do so within three steps.
    #[inline(always)]
    fn joins(self, edges: [Self; 2]) -> bool {
        let spread = |wave: Self| wave.dilated() & self;
        let [mut near, mut far] = edges.map(|edge| spread(spread(edge & self)));
        loop {
            let grown = [spread(near), spread(far)];
            if grown[0].meets(grown[1]) || grown[0] == near || grown[1] == far {
                return grown[0].meets(grown[1]);
            }
            [near, far] = grown;
        }
    }

    /// The whole of each quadrant in which the set has a cell.
    pub(crate) fn quadrants(self) -> Self {
        Self::QUADRANTS
            .into_iter()
            .filter(|&quadrant| self.meets(quadrant))
            .fold(Self::NONE, BitOr::bitor)
    }

    /// The cells, in the order of their indices.
    pub fn iter(self) -> CellsIter {
        CellsIter(self)
    }
}

/// The iterator of [`Cells`].
#[derive(Clone, Debug)]
pub struct CellsIter(Cells);

impl Iterator for CellsIter {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let cell = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(cell)
    }
}

impl IntoIterator for Cells {
    type Item = Cell;
    type IntoIter = CellsIter;

    fn into_iter(self) -> CellsIter {
        self.iter()
    }
}

impl From<Cell> for Cells {
    fn from(cell: Cell) -> Self {
        Self(1 << cell.0)
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, |$left:ident, $right:ident| $bits:expr) => {
        impl<T: Into<Cells>> $operator<T> for Cells {
            type Output = Self;

            #[inline]
            fn $method(self, other: T) -> Self {
                let ($left, $right) = (self.0, other.into().0);
                Self($bits)
            }
        }
    };
}

set_operator!(BitAnd, bitand, |left, right| left & right);
set_operator!(BitOr, bitor, |left, right| left | right);
set_operator!(BitXor, bitxor, |left, right| left ^ right);
set_operator!(Sub, sub, |left, right| left & !right);

impl<T: Into<Cells>> BitOrAssign<T> for Cells {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl<T: Into<Cells>> BitXorAssign<T> for Cells {
    fn bitxor_assign(&mut self, other: T) {
        *self = *self ^ other;
    }
}

impl Not for Cells {
    type Output = Self;

    fn not(self) -> Self {
        Self::ALL - self
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

/// The place of a uniform choice among the set bits, or 64 if there is none.
#[inline]
pub(crate) fn random_bit(mut bits: u64, rng: &mut Rng) -> u32 {
    if bits & bits.wrapping_sub(1) != 0 {
        let skipped = rng.random_range(0..bits.count_ones());
        // Most sets are small, and a loop of random length would be mispredicted.
        (0..4).for_each(|turn| bits &= bits - u64::from(turn < skipped));
        (4..skipped).for_each(|_| bits &= bits - 1);
    }
    bits.trailing_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dilation_does_not_wrap_round_the_edges() {
        let bottom_left = Cells::from(Cell::new(0, 5).unwrap());
        assert_eq!(format!("{:?}", bottom_left.dilated()), "{ae, af, bf}");
    }

    #[test]
    fn a_diagonal_is_no_crossing() {
        let diagonal: Cells = (0..6).filter_map(|i| Cell::new(i, i)).collect();
        let staircase = (0..5).filter_map(|i| Cell::new(i + 1, i)).fold(diagonal, BitOr::bitor);
        assert!(!diagonal.crosses_the_board());
        assert!(staircase.crosses_the_board());
    }
}
