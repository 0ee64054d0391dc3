use std::fmt;

/// A cell of the 5×5 square around the panel, from `gg` to `kk`.
///
/// The four corners can be named, so that they can be refused, but are not on the panel.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PanelCell(u8);

impl PanelCell {
    /// The cells of the square, corners included.
    pub const COUNT: usize = 25;
    /// `ii`. The Doctor's token here is a lockdown.
    pub const CENTRE: Self = Self(12);

    /// The cell at `(x, y)` from the centre, if both are from −2 to 2.
    pub const fn new(x: i8, y: i8) -> Option<Self> {
        if x.unsigned_abs() <= 2 && y.unsigned_abs() <= 2 { Some(Self::at(x, y)) } else { None }
    }

    pub(crate) const fn at(x: i8, y: i8) -> Self {
        Self((5 * (x + 2) + y + 2) as u8)
    }

    /// The cell with this [`index`](Self::index), if there is one.
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    /// All 25, in the order of their indices.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// `5(x + 2) + (y + 2)`.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Columns to the right of the centre.
    pub const fn x(self) -> i8 {
        (self.0 / 5) as i8 - 2
    }

    /// Rows below the centre.
    pub const fn y(self) -> i8 {
        (self.0 % 5) as i8 - 2
    }

    /// Whether this is one of the four cells that are not on the panel.
    pub const fn is_corner(self) -> bool {
        matches!(self.0, 0 | 4 | 20 | 24)
    }

    /// Whether this is in the 3×3 around the centre.
    pub const fn is_inner(self) -> bool {
        matches!(self.0, 6..=8 | 11..=13 | 16..=18)
    }

    /// This cell, and its three turns about the centre.
    pub(crate) const fn rotations(self) -> [Self; 4] {
        let (x, y) = (self.x(), self.y());
        [self, Self::at(-y, x), Self::at(-x, -y), Self::at(y, -x)]
    }
}

impl fmt::Display for PanelCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'g' + self.0 / 5), char::from(b'g' + self.0 % 5))
    }
}

impl fmt::Debug for PanelCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
