use serde::{Deserialize, Serialize};

use crate::{Encoder, Encoding, Game, Outcome, PolicyIndices, Rng, Seat};

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Three in a row on a 3×3 board. A move is a cell from 0 to 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TicTacToe {
    marks: [u16; 2],
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "an encoder's functions take a reference")]
impl TicTacToe {
    /// A second encoding, whose inputs and outputs all differ from the current one's.
    pub const OLD_ENCODING: Encoding = Encoding::new(3, 3, 2, 2).with_globals(1, 8).with_version(0);

    fn encode_by_seat(&self, planes: &mut [f32], globals: &mut [f32]) {
        for (seat, mask) in self.marks.into_iter().enumerate() {
            Self::cells(mask).for_each(|cell| planes[usize::from(cell) * 2 + seat] = 1.0);
        }
        globals[0] = self.mover().index() as f32;
    }

    fn index_by_lines(&self, moves: &[u8], indices: &mut PolicyIndices) {
        for &cell in moves {
            indices.push(Self::OLD_ENCODING.cell_output(cell.into(), self.mover().index()));
            let lines = (0..LINES.len()).filter(|&line| LINES[line] >> cell & 1 == 1);
            lines.for_each(|line| indices.push(Self::OLD_ENCODING.global_output(line)));
            indices.end_move();
        }
    }

    fn cells(mask: u16) -> impl Iterator<Item = u8> {
        (0..9).filter(move |cell| mask >> cell & 1 == 1)
    }
}

impl Game for TicTacToe {
    type Move = u8;

    const NAME: &'static str = "tic-tac-toe";
    const ENCODING: Encoding = Encoding::new(3, 3, 3, 1);
    const ENCODERS: &[Encoder<Self>] = &[
        Encoder::new(Self::ENCODING, Self::encode, Self::index_moves),
        Encoder::new(Self::OLD_ENCODING, Self::encode_by_seat, Self::index_by_lines),
    ];
    const SYMMETRIES: usize = 8;

    fn start(_: &mut Rng) -> Self {
        Self::default()
    }

    fn mover(&self) -> Seat {
        Seat::BOTH[self.turns_played() as usize % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        let has_line = |seat: &Seat| LINES.iter().any(|line| line & !self.marks[seat.index()] == 0);
        let winner = Seat::BOTH.into_iter().find(has_line);
        winner.map(Outcome::Win).or((self.turns_played() == 9).then_some(Outcome::Draw))
    }

    fn turns_played(&self) -> u32 {
        (self.marks[0] | self.marks[1]).count_ones()
    }

    fn append_moves(&self, moves: &mut Vec<u8>) {
        if self.outcome().is_none() {
            moves.extend(Self::cells(!(self.marks[0] | self.marks[1])));
        }
    }

    fn play_unchecked(&mut self, cell: u8) {
        self.marks[self.mover().index()] |= 1 << cell;
    }

    fn encode(&self, planes: &mut [f32], _: &mut [f32]) {
        let [own, other] =
            [self.mover(), self.mover().opponent()].map(|seat| self.marks[seat.index()]);
        for (plane, mask) in [own, other, !(own | other)].into_iter().enumerate() {
            Self::cells(mask).for_each(|cell| planes[usize::from(cell) * 3 + plane] = 1.0);
        }
    }

    fn index_moves(&self, moves: &[u8], indices: &mut PolicyIndices) {
        for &cell in moves {
            indices.push(cell.into());
            indices.end_move();
        }
    }

    fn transformed(&self, symmetry: usize) -> Self {
        let moved = |cell| 1 << Self::transformed_move(cell, symmetry);
        Self { marks: self.marks.map(|mask| Self::cells(mask).map(moved).sum()) }
    }

    fn transformed_move(cell: u8, symmetry: usize) -> u8 {
        let row = if symmetry & 1 == 0 { cell / 3 } else { 2 - cell / 3 };
        let column = if symmetry & 2 == 0 { cell % 3 } else { 2 - cell % 3 };
        if symmetry & 4 == 0 { 3 * row + column } else { 3 * column + row }
    }
}
