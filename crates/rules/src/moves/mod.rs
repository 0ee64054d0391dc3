//! Whole moves, as search sees them.

mod marks;
mod stored;

pub(crate) use marks::Marks;

use crate::{Action, Cell, PanelCell};

/// A set-up choice or a whole turn. Two moves from one position differ just when their results do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// One of the nine set-up choices.
    Setup(Action),
    /// A turn in which nothing moves.
    Pass,
    /// Any other turn.
    Turn(WholeTurn),
}

/// What a turn changes. The route and the order of the markers are left out, since they do not
/// show in the result; [`Position::move_text`](crate::Position::move_text) finds some that fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WholeTurn {
    /// Where the mover's token goes.
    pub token: PanelCell,
    /// Where the opponent's token stands after any rotation.
    pub opposing_token: PanelCell,
    /// Where the piece starts.
    pub from: Cell,
    /// Where it ends.
    pub to: Cell,
    pub(crate) marks: Marks,
}

impl WholeTurn {
    /// The cell of each marker placed.
    pub fn markers(self) -> impl Iterator<Item = Cell> {
        self.marks.cells()
    }
}
