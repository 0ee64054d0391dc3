use std::fmt;

/// One of the 36 cells of the board, from `aa` at the top left to `ff`.
///
/// ```
/// # use pathozero_rules::Cell;
/// let cell = Cell::new(1, 2).unwrap();
/// assert_eq!((cell.to_string().as_str(), cell.index()), ("bc", 8));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(crate) u8);

impl Cell {
    /// The cells along one edge.
    pub const PER_EDGE: u8 = 6;
    /// The cells on the board.
    pub const COUNT: usize = 36;

    /// The cell in column `x` and row `y`, if that is on the board.
    pub const fn new(x: u8, y: u8) -> Option<Self> {
        if x < Self::PER_EDGE && y < Self::PER_EDGE {
            Some(Self(Self::PER_EDGE * x + y))
        } else {
            None
        }
    }

    /// The cell with this [`index`](Self::index), if there is one.
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    /// `6x + y`.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The column, from 0 on the left.
    pub const fn x(self) -> u8 {
        self.0 / Self::PER_EDGE
    }

    /// The row, from 0 at the top.
    pub const fn y(self) -> u8 {
        self.0 % Self::PER_EDGE
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.x()), char::from(b'a' + self.y()))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
