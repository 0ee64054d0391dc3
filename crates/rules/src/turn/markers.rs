//! How markers are placed along a trail.

use crate::moves::Marks;
use crate::{Cell, Cells, Refusal, Side, Stacks};

/// A turn's markers, part placed.
///
/// They fall into rounds, within which the order makes no difference. The Plague's round is one
/// marker on each open cell. The Doctor has a round of curing, and then a free one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    side: Side,
    trail: Cells,
    left: u8,
    /// The cells that may take the next marker: none once the turn is over.
    pub allowed: Cells,
    stacks: Stacks,
    pub marks: Marks,
}

impl Placement {
    #[inline]
    pub fn new(stacks: Stacks, side: Side, trail: Cells) -> Self {
        let left = side.markers_per_turn();
        let mut placement =
            Self { side, trail, left, allowed: Cells::NONE, stacks, marks: Marks::NONE };
        placement.begin_round();
        placement
    }

    pub fn is_finished(&self) -> bool {
        self.allowed.is_empty()
    }

    pub fn check(&self, cell: Cell) -> Result<(), Refusal> {
        Refusal::NotOpen.when(!self.open().contains(cell))?;
        match self.side {
            Side::Plague => Refusal::UnevenSpread,
            Side::Doctor => Refusal::CureFirst,
        }
        .when(!self.allowed.contains(cell))
    }

    /// Marks an allowed cell.
    #[inline]
    pub fn place(&mut self, cell: Cell) {
        let was_infected = self.stacks.held(Side::Plague).contains(cell);
        self.stacks.mark(self.side, cell);
        self.marks = self.marks.with(cell);
        self.left -= 1;
        if self.left == 0 {
            self.allowed = Cells::NONE;
            return;
        }
        self.allowed = match self.side {
            Side::Plague => (self.allowed - cell) & self.open(),
            Side::Doctor if was_infected => self.allowed & self.stacks.held(Side::Plague),
            Side::Doctor => self.open(),
        };
        if self.allowed.is_empty() {
            self.begin_round();
        }
    }

    #[inline]
    fn begin_round(&mut self) {
        let open = self.open();
        let infected = open & self.stacks.held(Side::Plague);
        self.allowed =
            if self.side == Side::Doctor && !infected.is_empty() { infected } else { open };
    }

    #[inline]
    fn open(&self) -> Cells {
        self.trail & self.stacks.open(self.side)
    }
}
