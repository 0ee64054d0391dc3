use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::{Encoding, Game, Outcome, PolicyIndices, Rng, Seat};

const EDGES: u8 = 10;

/// Dots and Boxes on a row of three boxes, in which closing a box earns another move.
///
/// A move is an edge: 0 to 2 along the top, 3 to 5 along the bottom, and 6 to 9 upright.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DotsAndBoxes {
    drawn: u16,
    boxes: [u8; 2],
    second_to_move: bool,
}

impl DotsAndBoxes {
    fn edges_of(square: usize) -> [usize; 4] {
        [square, square + 3, square + 6, square + 7]
    }

    fn is_drawn(self, edge: usize) -> bool {
        self.drawn >> edge & 1 == 1
    }
}

impl Game for DotsAndBoxes {
    type Move = u8;

    const NAME: &'static str = "dots-and-boxes";
    const ENCODING: Encoding = Encoding {
        version: 1,
        height: 1,
        width: 3,
        planes: 4,
        globals: 2,
        cell_outputs: 3,
        global_outputs: 1,
    };

    fn start(_: &mut Rng) -> Self {
        Self::default()
    }

    fn mover(&self) -> Seat {
        Seat::BOTH[usize::from(self.second_to_move)]
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.turns_played() == u32::from(EDGES)).then(|| match self.boxes[0].cmp(&self.boxes[1]) {
            Ordering::Greater => Outcome::Win(Seat::First),
            Ordering::Less => Outcome::Win(Seat::Second),
            Ordering::Equal => Outcome::Draw,
        })
    }

    fn turns_played(&self) -> u32 {
        self.drawn.count_ones()
    }

    fn append_moves(&self, moves: &mut Vec<u8>) {
        moves.extend((0..EDGES).filter(|&edge| !self.is_drawn(edge.into())));
    }

    fn play_unchecked(&mut self, edge: u8) {
        self.drawn |= 1 << edge;
        let is_closed =
            |&square: &usize| Self::edges_of(square).iter().all(|&side| self.is_drawn(side));
        let closed = (0..3).filter(is_closed).count() as u8 - self.boxes[0] - self.boxes[1];
        self.boxes[self.mover().index()] += closed;
        self.second_to_move ^= closed == 0;
    }

    fn encode(&self, planes: &mut [f32], globals: &mut [f32]) {
        for (input, edge) in planes.iter_mut().zip((0..3).flat_map(Self::edges_of)) {
            *input = self.is_drawn(edge).into();
        }
        globals[0] = self.boxes[self.mover().index()].into();
        globals[1] = self.boxes[self.mover().opponent().index()].into();
    }

    fn index_moves(&self, moves: &[u8], indices: &mut PolicyIndices) {
        for edge in moves.iter().map(|&edge| usize::from(edge)) {
            // A box owns its top, bottom and left edges, which leaves the last upright over.
            indices.push(match edge {
                9 => Self::ENCODING.global_output(0),
                _ => Self::ENCODING.cell_output(edge % 3, edge / 3),
            });
            indices.end_move();
        }
    }
}
