//! A move as shards store it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Marks, Move, WholeTurn};
use crate::{Action, Cell, PanelCell};

/// Cells are stored as their indices, and an unused place for a marker as [`NO_MARKER`].
#[derive(Serialize, Deserialize)]
enum StoredMove {
    Setup(u8),
    Pass,
    Turn { tokens: [u8; 2], from: u8, to: u8, markers: [u8; Marks::CAPACITY] },
}

const NO_MARKER: u8 = Cell::COUNT as u8;

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredMove::of(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredMove::deserialize(deserializer)?;
        stored.to_move().ok_or_else(|| de::Error::custom("a move names a cell that does not exist"))
    }
}

impl StoredMove {
    fn of(whole: Move) -> Self {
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

    fn to_move(&self) -> Option<Move> {
        let on_board = |index: u8| Cell::from_index(index.into());
        let on_panel = |index: u8| PanelCell::from_index(index.into());
        Some(match *self {
            Self::Setup(number) => Move::Setup(Action::from_number(number)?),
            Self::Pass => Move::Pass,
            Self::Turn { tokens, from, to, markers } => Move::Turn(WholeTurn {
                token: on_panel(tokens[0])?,
                opposing_token: on_panel(tokens[1])?,
                from: on_board(from)?,
                to: on_board(to)?,
                marks: markers
                    .into_iter()
                    .filter(|&cell| cell != NO_MARKER)
                    .map(on_board)
                    .collect::<Option<_>>()?,
            }),
        })
    }
}
