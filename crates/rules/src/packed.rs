//! A position as shards store it: about 33 bytes, which compress well.

use serde::{Deserialize, Serialize};

use crate::{Cell, Cells, Diagram, DiagramError, PanelCell, Position, Rules, Side, Stack, Stacks};

#[derive(Serialize, Deserialize)]
pub(crate) struct Packed {
    /// One bit for each cell, lowest first.
    white: [u8; 5],
    /// Four bits for each cell, lowest first: the height, plus [`DOCTORS`] for the Doctor's.
    stacks: [u8; Cell::COUNT / 2],
    /// Cell indices, or [`NOT_PLACED`].
    pieces: [[u8; 2]; 2],
    /// Panel indices, or [`NOT_PLACED`].
    tokens: [u8; 2],
    turns: u16,
    rules: Rules,
}

const DOCTORS: u8 = 8;
const NOT_PLACED: u8 = u8::MAX;

impl From<Position> for Packed {
    fn from(position: Position) -> Self {
        let diagram = Diagram::from(&position);
        let nibble = |index: usize| match diagram.stacks[index] {
            Stack::Empty => 0,
            Stack::Markers(side, markers) => side as u8 * DOCTORS + markers,
            Stack::Settlement(side) => side as u8 * DOCTORS + Stacks::SETTLED,
        };
        let piece = |pieces: Cells, nth| pieces.iter().nth(nth).map_or(NOT_PLACED, |cell| cell.0);
        Self {
            white: std::array::from_fn(|byte| diagram.white.bits().to_le_bytes()[byte]),
            stacks: std::array::from_fn(|byte| nibble(2 * byte) | nibble(2 * byte + 1) << 4),
            pieces: diagram.pieces.map(|pieces| [piece(pieces, 0), piece(pieces, 1)]),
            tokens: diagram
                .tokens
                .map_or([NOT_PLACED; 2], |tokens| tokens.map(|token| token.index() as u8)),
            turns: diagram.turns,
            rules: diagram.rules,
        }
    }
}

#[doc(hidden)]
impl TryFrom<Packed> for Position {
    type Error = DiagramError;

    fn try_from(packed: Packed) -> Result<Self, DiagramError> {
        let stack = |index: usize| {
            let nibble = packed.stacks[index / 2] >> (4 * (index % 2)) & 0xf;
            let side = Side::BOTH[usize::from(nibble / DOCTORS)];
            match nibble % DOCTORS {
                0 => Stack::Empty,
                Stacks::SETTLED => Stack::Settlement(side),
                markers => Stack::Markers(side, markers),
            }
        };
        let on_board = |cells: [u8; 2]| {
            cells.into_iter().filter_map(|cell| Cell::from_index(cell.into())).collect()
        };
        let [plague, doctor] = packed.tokens.map(|token| PanelCell::from_index(token.into()));
        Self::try_from(&Diagram {
            white: Cells::from_bits(
                packed.white.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
            ),
            stacks: std::array::from_fn(stack),
            pieces: packed.pieces.map(on_board),
            tokens: plague.zip(doctor).map(Into::into),
            turns: packed.turns,
            rules: packed.rules,
        })
    }
}
