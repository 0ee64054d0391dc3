use super::{Cell, Cells};
use crate::Side;

/// What one cell holds, apart from a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stack {
    /// Nothing.
    Empty,
    /// From 1 to 5 markers of one side.
    Markers(Side, u8),
    /// One side's settlement.
    Settlement(Side),
}

/// The markers and settlements on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stacks {
    held: [Cells; 2],
    /// Each cell's height in binary, lowest bit first.
    height_bits: [Cells; 3],
}

impl Stacks {
    /// The height at which a stack is a settlement.
    pub const SETTLED: u8 = 6;

    /// What `cell` holds.
    pub fn at(&self, cell: Cell) -> Stack {
        let side = if self.held[Side::Plague].contains(cell) { Side::Plague } else { Side::Doctor };
        match self.height(cell) {
            0 => Stack::Empty,
            Self::SETTLED => Stack::Settlement(side),
            markers => Stack::Markers(side, markers),
        }
    }

    /// The markers on `cell`, or [`Self::SETTLED`].
    pub fn height(&self, cell: Cell) -> u8 {
        let [ones, twos, fours] = self.height_bits.map(|bit| u8::from(bit.contains(cell)));
        ones | twos << 1 | fours << 2
    }

    /// The cells with the side's markers or settlements.
    pub fn held(&self, side: Side) -> Cells {
        self.held[side]
    }

    /// The cells, of either side, whose [`height`](Self::height) is exactly this.
    pub fn of_height(&self, height: u8) -> Cells {
        let matching = |bit: usize| match height >> bit & 1 {
            1 => self.height_bits[bit],
            _ => !self.height_bits[bit],
        };
        matching(0) & matching(1) & matching(2)
    }

    /// For each height up to [`SETTLED`](Self::SETTLED), the cells that are lower.
    #[inline]
    pub(crate) fn lower_than(&self) -> [Cells; Self::SETTLED as usize + 1] {
        let [ones, twos, fours] = self.height_bits;
        let above = [ones | twos | fours, twos | fours, ones & twos | fours, fours];
        let [one, two, three, four] = above.map(|cells| !cells);
        [Cells::NONE, one, two, three, four, !(fours & (ones | twos)), !(fours & twos)]
    }

    /// The heights of some cells, added up.
    #[inline]
    pub(crate) fn markers_on(&self, cells: Cells) -> u8 {
        let [ones, twos, fours] = self.height_bits.map(|bit| (bit & cells).len() as u8);
        ones + 2 * twos + 4 * fours
    }

    /// The side's settlements: at most one in each quadrant.
    pub fn settlements(&self, side: Side) -> Cells {
        self.of_height(Self::SETTLED) & self.held[side]
    }

    /// The cells that could take a marker of the side, were they on its trail.
    #[inline]
    pub fn open(&self, side: Side) -> Cells {
        let settled = self.of_height(Self::SETTLED);
        let full = self.of_height(Self::SETTLED - 1) & self.held[side];
        if full.is_empty() {
            return !settled;
        }
        !settled - (full & self.settlements(side).quadrants())
    }

    /// Whether the side crosses the board or has four settlements.
    #[inline]
    pub fn is_won_by(&self, side: Side) -> bool {
        self.held[side].crosses_the_board() || self.settlements(side).len() >= 4
    }

    /// The fewest markers with which the side could settle every quadrant, if it could place them
    /// anywhere and the opponent's were not in the way.
    pub(crate) fn settling_cost(&self, side: Side) -> u8 {
        let tallest = |quadrant: Cells| {
            // From the highest bit down, keep the stacks that have it, if any do.
            let mut stacks = quadrant & self.held[side];
            self.height_bits.iter().rev().fold(0, |height, &bit| {
                let has_bit = stacks.meets(bit);
                stacks = if has_bit { stacks & bit } else { stacks };
                2 * height + u8::from(has_bit)
            })
        };
        Cells::QUADRANTS.into_iter().map(|quadrant| Self::SETTLED - tallest(quadrant)).sum()
    }

    /// Whether that cost is no more than `markers`.
    #[inline]
    pub(crate) fn can_settle_with(&self, side: Side, markers: u8) -> bool {
        // A quadrant with no stack of 4 takes three markers or more.
        let tall = self.held[side] & self.height_bits[2];
        let low_quadrants = Cells::QUADRANTS.map(|quadrant| u8::from(!quadrant.meets(tall)));
        3 * low_quadrants.iter().sum::<u8>() <= markers && self.settling_cost(side) <= markers
    }

    /// Places one marker on each of some open cells.
    #[inline]
    pub(crate) fn mark(&mut self, side: Side, cells: impl Into<Cells>) {
        let mut carry = cells.into();
        let removing = self.held[side.opponent()] & carry;
        let adding = carry - removing;
        for bit in &mut self.height_bits {
            *bit ^= carry;
            // A sum carries past a bit that turns off, and a difference past one that turns on.
            carry = carry & (*bit ^ adding);
        }
        let [ones, twos, fours] = self.height_bits;
        self.held[side] |= adding;
        self.held[side.opponent()] ^= removing - (ones | twos | fours);
    }

    pub(crate) const fn height_bits(&self) -> [Cells; 3] {
        self.height_bits
    }

    /// The stacks under a permutation of the cells.
    pub(crate) fn mapped(&self, permute: impl Fn(Cells) -> Cells) -> Self {
        Self { held: self.held.map(&permute), height_bits: self.height_bits.map(&permute) }
    }
}
