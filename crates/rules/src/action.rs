//! Single decisions: the naming of one cell.

use std::fmt;
use std::str::FromStr;

use rand::RngExt;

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
    #[doc(hidden)]
    pub fn parse_list(text: &str) -> Result<Vec<Self>, ParseActionError> {
        let names = text.split(|c: char| c == ',' || c.is_whitespace());
        names.filter(|name| !name.is_empty()).map(str::parse).collect()
    }

    /// The action with this [`number`](Self::number), if there is one.
    #[doc(hidden)]
    pub fn from_number(number: u8) -> Option<Self> {
        let number = usize::from(number);
        let on_panel = || PanelCell::from_index(number - Cell::COUNT).map(Self::Panel);
        Cell::from_index(number).map(Self::Board).or_else(on_panel)
    }

    /// From 0 to 60: the board's cells, and then the panel's.
    #[doc(hidden)]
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
    /// Whether `action` is in the set.
    pub const fn contains(&self, action: Action) -> bool {
        self.0 >> action.number() & 1 == 1
    }

    /// Takes out a uniform choice, unless the set is empty.
    pub fn take_random(&mut self, rng: &mut Rng) -> Option<Action> {
        let mut rest = self.0;
        if self.len() > 1 {
            (0..rng.random_range(0..self.0.count_ones())).for_each(|_| rest &= rest - 1);
        }
        self.take(rest)
    }

    /// Takes out the lowest action among `candidates`.
    fn take(&mut self, candidates: u64) -> Option<Action> {
        let action = Action::from_number(candidates.trailing_zeros() as u8)?;
        self.0 ^= 1 << action.number();
        Some(action)
    }
}

impl Iterator for Actions {
    type Item = Action;

    fn next(&mut self) -> Option<Action> {
        self.take(self.0)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Actions {}

#[doc(hidden)]
impl From<Cells> for Actions {
    fn from(cells: Cells) -> Self {
        Self(cells.bits())
    }
}

#[doc(hidden)]
impl FromIterator<PanelCell> for Actions {
    fn from_iter<I: IntoIterator<Item = PanelCell>>(cells: I) -> Self {
        Self(cells.into_iter().fold(0, |bits, cell| bits | 1 << Action::Panel(cell).number()))
    }
}
