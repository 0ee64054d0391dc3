//! Single decisions: the naming of one cell.

use std::fmt;
use std::str::FromStr;

use crate::board::random_bit;
use crate::{Cell, Cells, PanelCell, Rng};

/// A named cell, of the board or the panel.
///
/// ```
/// # use pathozero_rules::{Action, PanelCell};
/// let centre: Action = "ii".parse().unwrap();
/// assert_eq!(centre, Action::Panel(PanelCell::CENTRE));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    /// `aa` to `ff`.
    Board(Cell),
    /// `gg` to `kk`.
    Panel(PanelCell),
}

impl Action {
    /// The cells of a list that commas or spaces separate.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, ParseActionError> {
        let names = text.split(|c: char| c == ',' || c.is_whitespace());
        names.filter(|name| !name.is_empty()).map(str::parse).collect()
    }

    /// The action with this [`number`](Self::number), if there is one.
    #[inline]
    pub fn from_number(number: u8) -> Option<Self> {
        let number = usize::from(number);
        let on_panel = || PanelCell::from_index(number - Cell::COUNT).map(Self::Panel);
        Cell::from_index(number).map(Self::Board).or_else(on_panel)
    }

    pub(crate) const fn on_panel(self) -> Option<PanelCell> {
        match self {
            Self::Board(_) => None,
            Self::Panel(cell) => Some(cell),
        }
    }

    /// From 0 to 60: the board's cells, and then the panel's.
    pub const fn number(self) -> u8 {
        match self {
            Self::Board(cell) => cell.index() as u8,
            Self::Panel(cell) => (Cell::COUNT + cell.index()) as u8,
        }
    }
}

/// Text that is not the name of a cell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a cell: the board is aa to ff, and the panel gg to kk")]
pub struct ParseActionError(pub(crate) String);

impl FromStr for Action {
    type Err = ParseActionError;

    fn from_str(name: &str) -> Result<Self, ParseActionError> {
        let action = match *name.to_ascii_lowercase().as_bytes() {
            [x @ b'a'..=b'f', y @ b'a'..=b'f'] => Cell::new(x - b'a', y - b'a').map(Self::Board),
            [x @ b'g'..=b'k', y @ b'g'..=b'k'] => {
                PanelCell::new(x as i8 - b'i' as i8, y as i8 - b'i' as i8).map(Self::Panel)
            }
            _ => None,
        };
        action.ok_or_else(|| ParseActionError(name.chars().take(20).collect()))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(cell) => cell.fmt(f),
            Self::Panel(cell) => cell.fmt(f),
        }
    }
}

/// A set of actions. Iterating takes them out in the order of their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Actions(u64);

impl Actions {
    /// The cells of the panel, which has no corners.
    pub(crate) const PANEL: Self = Self(0b01110_11111_11111_11111_01110 << Cell::COUNT);
    /// Its inner cells.
    pub(crate) const INNER: Self = Self(0b00000_01110_01110_01110_00000 << Cell::COUNT);

    /// Whether `action` is in the set.
    pub const fn contains(&self, action: Action) -> bool {
        self.0 >> action.number() & 1 == 1
    }

    pub(crate) const fn with(self, action: Action) -> Self {
        Self(self.0 | 1 << action.number())
    }

    pub(crate) const fn without(self, action: Action) -> Self {
        Self(self.0 & !(1 << action.number()))
    }

    /// Takes out a uniform choice, unless the set is empty.
    #[inline]
    pub fn take_random(&mut self, rng: &mut Rng) -> Option<Action> {
        self.take(random_bit(self.0, rng))
    }

    #[inline]
    fn take(&mut self, number: u32) -> Option<Action> {
        let action = Action::from_number(number as u8)?;
        self.0 ^= 1 << number;
        Some(action)
    }
}

impl Iterator for Actions {
    type Item = Action;

    #[inline]
    fn next(&mut self) -> Option<Action> {
        self.take(self.0.trailing_zeros())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Actions {}

impl From<Cells> for Actions {
    fn from(cells: Cells) -> Self {
        Self(cells.bits())
    }
}

impl FromIterator<PanelCell> for Actions {
    fn from_iter<I: IntoIterator<Item = PanelCell>>(cells: I) -> Self {
        Self(cells.into_iter().fold(0, |bits, cell| bits | 1 << Action::Panel(cell).number()))
    }
}
