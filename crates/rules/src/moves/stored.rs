//! A move as shards store it.

use serde::{Deserialize, Serialize};

use super::{Marks, Move, WholeTurn};
use crate::{Action, Cell, PanelCell};

/// Cells are stored as their indices, and an unused place for a marker as [`NO_MARKER`].
#[derive(Serialize, Deserialize)]
pub(super) enum StoredMove {
    Setup(u8),
    Pass,
    Turn { tokens: [u8; 2], from: u8, to: u8, markers: [u8; Marks::CAPACITY] },
}

const NO_MARKER: u8 = Cell::COUNT as u8;

impl From<Move> for StoredMove {
    fn from(whole: Move) -> Self {
        match whole {
            Move::Setup(choice) => Self::Setup(choice.number()),
            Move::Pass => Self::Pass,
            Move::Turn(turn) => {
                let mut cells = turn.markers();
                Self::Turn {
                    tokens: [turn.token, turn.opposing_token].map(|token| token.index() as u8),
                    from: turn.from.0,
                    to: turn.to.0,
                    markers: std::array::from_fn(|_| cells.next().map_or(NO_MARKER, |cell| cell.0)),
                }
            }
        }
    }
}

#[doc(hidden)]
impl TryFrom<StoredMove> for Move {
    type Error = &'static str;

    fn try_from(stored: StoredMove) -> Result<Self, Self::Error> {
        const NO_SUCH_CELL: &str = "a move names a cell that does not exist";
        let on_board = |index: u8| Cell::from_index(index.into()).ok_or(NO_SUCH_CELL);
        let on_panel = |index: u8| PanelCell::from_index(index.into()).ok_or(NO_SUCH_CELL);
        Ok(match stored {
            StoredMove::Setup(number) => {
                Self::Setup(Action::from_number(number).ok_or(NO_SUCH_CELL)?)
            }
            StoredMove::Pass => Self::Pass,
            StoredMove::Turn { tokens, from, to, markers } => Self::Turn(WholeTurn {
                token: on_panel(tokens[0])?,
                opposing_token: on_panel(tokens[1])?,
                from: on_board(from)?,
                to: on_board(to)?,
                marks: markers
                    .into_iter()
                    .filter(|&cell| cell != NO_MARKER)
                    .map(on_board)
                    .collect::<Result<_, _>>()?,
            }),
        })
    }
}
