use std::fmt;
use std::str::FromStr;

use rand::RngExt;
use rand::seq::IteratorRandom;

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
    #[cfg(test)]
    pub(crate) const ALL_WHITE: Self = Self { white: Cells::ALL };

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

    /// From 10 to 26 white cells anywhere, so that a world may be small, or fill whole lines.
    pub(crate) fn scattered(rng: &mut Rng) -> Self {
        let count = rng.random_range(10..=26);
        Self { white: Cells::ALL.iter().sample(rng, count).into_iter().collect() }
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
    pub(crate) fn world_around(self, cell: Cell) -> Cells {
        self.cells(self.world(cell))
    }

    /// The terrain under a permutation of the cells, with the colours swapped or not.
    pub(crate) fn mapped(self, permute: impl Fn(Cells) -> Cells, swap_worlds: bool) -> Self {
        Self { white: permute(if swap_worlds { !self.white } else { self.white }) }
    }
}

/// Text that is no terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a terrain is 36 letters, w or b, row by row from the top, with at least two of each")]
#[non_exhaustive]
pub struct ParseTerrainError;

/// Reads `w` and `b` row by row, whatever slashes, commas or spaces come between them.
impl FromStr for Terrain {
    type Err = ParseTerrainError;

    fn from_str(rows: &str) -> Result<Self, ParseTerrainError> {
        let mut letters = rows.chars().filter(|&c| !(c == '/' || c == ',' || c.is_whitespace()));
        let mut white = Cells::NONE;
        for cell in (0..Cell::PER_EDGE).flat_map(Cells::row) {
            match letters.next() {
                Some('w' | 'W') => white |= cell,
                Some('b' | 'B') => {}
                _ => return Err(ParseTerrainError),
            }
        }
        Self::from_white(white).filter(|_| letters.next().is_none()).ok_or(ParseTerrainError)
    }
}

/// The rows from the top, as in `bbwbww/bbwbbw/wwbwwb/bwwbbw/wwbwbw/wbbwwb`.
impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |cell| if self.white.contains(cell) { 'w' } else { 'b' };
        let rows = (0..Cell::PER_EDGE).map(|y| Cells::row(y).iter().map(letter).collect());
        f.write_str(&rows.collect::<Vec<String>>().join("/"))
    }
}
