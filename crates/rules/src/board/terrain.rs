use rand::RngExt;

use super::{Cell, Cells};
use crate::Rng;

/// The colour of a cell. A piece never leaves its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum World {
    /// Humanity.
    White,
    /// The underworld.
    Black,
}

/// The colour of every cell, with room in each world for both sides' pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terrain {
    white: Cells,
}

impl Terrain {
    /// The terrain with these white cells, unless a world has fewer than two cells.
    pub fn from_white(white: Cells) -> Option<Self> {
        (white.len() >= 2 && (!white).len() >= 2).then_some(Self { white })
    }

    /// A uniform choice among the terrains with both colours in each row and column of each quadrant.
    pub fn random(rng: &mut Rng) -> Self {
        let mut white = Cells::NONE;
        for quadrant in Cells::QUADRANTS {
            let lines = (0..Cell::PER_EDGE).flat_map(|i| [Cells::column(i), Cells::row(i)]);
            let lines = lines.map(|line| line & quadrant).filter(|line| !line.is_empty());
            white |= loop {
                let tile = Cells::from_bits(rng.random()) & quadrant;
                if lines.clone().all(|line| line.meets(tile) && line.meets(!tile)) {
                    break tile;
                }
            };
        }
        Self { white }
    }

    /// The cells of one world.
    pub fn cells(self, world: World) -> Cells {
        match world {
            World::White => self.white,
            World::Black => !self.white,
        }
    }

    /// The colour of a cell.
    pub const fn world(self, cell: Cell) -> World {
        if self.white.contains(cell) { World::White } else { World::Black }
    }

    /// The cells of the same colour as `cell`.
    pub fn world_around(self, cell: Cell) -> Cells {
        self.cells(self.world(cell))
    }

    /// The terrain under a permutation of the cells, with the colours swapped or not.
    pub(crate) fn mapped(self, permute: impl Fn(Cells) -> Cells, swap_worlds: bool) -> Self {
        Self { white: permute(if swap_worlds { !self.white } else { self.white }) }
    }
}
