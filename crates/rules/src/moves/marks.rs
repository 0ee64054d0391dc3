use std::fmt;

use crate::Cell;

/// The cells of up to five markers, whatever their order.
///
/// Each takes six bits, as its index plus one, with the highest cell in the lowest bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Marks(u32);

const SLOT_BITS: u32 = 6;
const SLOT: u32 = (1 << SLOT_BITS) - 1;
/// Times an entry, this is five of it.
const EACH_SLOT: u32 = 0o01_01_01_01_01;

impl Marks {
    pub const NONE: Self = Self(0);
    pub const CAPACITY: usize = 5;

    #[inline]
    pub fn with(self, cell: Cell) -> Self {
        let entry = cell.index() as u32 + 1;
        let higher = |slot| u32::from(self.0 >> (slot * SLOT_BITS) & SLOT > entry);
        let shift = SLOT_BITS * (higher(0) + higher(1) + higher(2) + higher(3));
        let higher_cells = self.0 & ((1 << shift) - 1);
        Self((self.0 ^ higher_cells) << SLOT_BITS | entry << shift | higher_cells)
    }

    /// These and `count` markers on a cell that is higher than any of theirs.
    #[inline]
    pub const fn followed_by(self, cell: Cell, count: u8) -> Self {
        let bits = SLOT_BITS * count as u32;
        Self(self.0 << bits | ((cell.index() as u32 + 1) * EACH_SLOT) & ((1 << bits) - 1))
    }

    /// The markers on the images of their cells. A sorting network orders them with no branch.
    pub fn mapped(self, image: impl Fn(Cell) -> Cell) -> Self {
        let mut entries = [0, 1, 2, 3, 4].map(|slot| {
            let entry = self.0 >> (slot * SLOT_BITS) & SLOT;
            let cell = image(Cell(entry.saturating_sub(1) as u8));
            (cell.index() as u32 + 1) * u32::from(entry > 0)
        });
        for (a, b) in [(0, 3), (1, 4), (0, 2), (1, 3), (0, 1), (2, 4), (1, 2), (3, 4), (2, 3)] {
            (entries[a], entries[b]) = (entries[a].min(entries[b]), entries[a].max(entries[b]));
        }
        Self(entries.into_iter().fold(0, |marks, entry| marks << SLOT_BITS | entry))
    }

    pub const fn bits(self) -> u32 {
        self.0
    }

    /// A hash whose low bits are all good, by Fibonacci hashing.
    pub const fn scattered(self) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9) >> 20) as usize
    }

    /// The cell of each marker, from the highest down.
    pub fn cells(mut self) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let index = (self.0 & SLOT).checked_sub(1)?;
            self.0 >>= SLOT_BITS;
            Some(Cell(index as u8))
        })
    }

    /// Each cell once, with its number of markers.
    #[inline]
    pub fn counts(mut self) -> impl Iterator<Item = (Cell, u8)> {
        std::iter::from_fn(move || {
            let entry = self.0 & SLOT;
            let cell = Cell(entry.checked_sub(1)? as u8);
            let differences = self.0 ^ (entry * EACH_SLOT);
            let count = differences.trailing_zeros() / SLOT_BITS;
            self.0 >>= count * SLOT_BITS;
            Some((cell, count as u8))
        })
    }
}

impl FromIterator<Cell> for Marks {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, Self::with)
    }
}

impl fmt::Debug for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.cells()).finish()
    }
}
