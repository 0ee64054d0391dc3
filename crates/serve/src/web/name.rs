//! Cells as the page spells them.

use pathozero_rules::{Action, Cell, PanelCell, ParseActionError, Refusal};
use serde::{Deserialize, Serialize};

/// A cell of the board or the panel, such as `"ab"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Name(pub Action);

impl Name {
    pub fn all<T: Into<Self>>(cells: impl IntoIterator<Item = T>) -> Vec<Self> {
        cells.into_iter().map(Into::into).collect()
    }

    pub const fn on_board(self) -> Result<Cell, Refusal> {
        match self.0 {
            Action::Board(cell) => Ok(cell),
            Action::Panel(_) => Err(Refusal::BoardCellExpected),
        }
    }

    pub const fn on_panel(self) -> Result<PanelCell, Refusal> {
        match self.0 {
            Action::Panel(cell) => Ok(cell),
            Action::Board(_) => Err(Refusal::PanelCellExpected),
        }
    }
}

impl From<Action> for Name {
    fn from(action: Action) -> Self {
        Self(action)
    }
}

impl From<Cell> for Name {
    fn from(cell: Cell) -> Self {
        Self(Action::Board(cell))
    }
}

impl From<PanelCell> for Name {
    fn from(cell: PanelCell) -> Self {
        Self(Action::Panel(cell))
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.0.to_string()
    }
}

impl TryFrom<String> for Name {
    type Error = ParseActionError;

    fn try_from(name: String) -> Result<Self, ParseActionError> {
        name.parse().map(Self)
    }
}
