//! A position as shards store it: about 33 bytes, which compress well.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Cell, Cells, Diagram, PanelCell, Position, Rules, Side, Stack, Stacks};

#[derive(Serialize, Deserialize)]
struct Packed {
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

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Packed::of(&Diagram::from(self)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(&Packed::deserialize(deserializer)?.diagram()).map_err(de::Error::custom)
    }
}

impl Packed {
    fn of(diagram: &Diagram) -> Self {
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

    fn diagram(&self) -> Diagram {
        let stack = |index: usize| {
            let nibble = self.stacks[index / 2] >> (4 * (index % 2)) & 0xf;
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
        let [plague, doctor] = self.tokens.map(|token| PanelCell::from_index(token.into()));
        Diagram {
            white: Cells::from_bits(
                self.white.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
            ),
            stacks: std::array::from_fn(stack),
            pieces: self.pieces.map(on_board),
            tokens: plague.zip(doctor).map(Into::into),
            turns: self.turns,
            rules: self.rules,
        }
    }
}
