//! A move's logit is the sum of the network's opinions of its effects, so one call serves a whole turn.

use arrayvec::ArrayVec;

use super::ENCODING;
use crate::turn::{Panel, Reach};
use crate::{
    Action, Cell, Cells, Move, PanelCell, PolicyIndices, Position, SetupStep, Side, Stacks,
    WholeTurn,
};

/// What a move can do to one cell. The outputs for 1 to 5 markers come before these.
#[derive(Clone, Copy)]
enum Effect {
    NewlyHeld = 5,
    NewlySettled,
    Cleared,
    PieceLeaves,
    PieceArrives,
    ExposedToReply,
    SetupMarker,
    SetupPiece,
}

pub(super) const CELL_OUTPUTS: usize = Effect::SetupPiece as usize + 1;

const TOKEN: usize = 0;
const ROTATION: usize = TOKEN + PanelCell::COUNT;
const PASS: usize = ROTATION + PanelCell::COUNT;
pub(super) const GLOBAL_OUTPUTS: usize = PASS + 1;

impl Effect {
    const fn on(self, cell: Cell) -> u32 {
        ENCODING.cell_output(cell.index(), self as usize)
    }
}

pub(crate) fn index_moves(position: &Position, moves: &[Move], indices: &mut PolicyIndices) {
    let mut replies = Replies::new(position);
    for &whole in moves {
        match whole {
            Move::Setup(Action::Board(cell)) => indices.push(match position.setup_step() {
                Some(SetupStep::Marker) => Effect::SetupMarker.on(cell),
                _ => Effect::SetupPiece.on(cell),
            }),
            Move::Setup(Action::Panel(cell)) => {
                indices.push(ENCODING.global_output(TOKEN + cell.index()));
            }
            Move::Pass => indices.push(ENCODING.global_output(PASS)),
            Move::Turn(turn) => {
                index_turn(position, turn, indices);
                indices.push_all(replies.places_after(turn));
            }
        }
        indices.end_move();
    }
}

fn index_turn(position: &Position, turn: WholeTurn, indices: &mut PolicyIndices) {
    let (panel, stacks) = (position.panel(), &position.stacks);
    indices.push(ENCODING.global_output(TOKEN + turn.token.index()));
    if panel.rotates(turn.token) {
        indices.push(ENCODING.global_output(ROTATION + turn.opposing_token.index()));
    }
    indices.push(Effect::PieceLeaves.on(turn.from));
    indices.push(Effect::PieceArrives.on(turn.to));
    for (cell, markers) in turn.marks.counts() {
        indices.push(ENCODING.cell_output(cell.index(), usize::from(markers) - 1));
        // Heights count for the mover, so an opposing stack is negative.
        let height = stacks.height(cell) as i8;
        let before = if stacks.held(panel.side).contains(cell) { height } else { -height };
        let after = before + markers as i8;
        indices.push_if(Effect::Cleared.on(cell), before < 0 && after >= 0);
        indices.push_if(Effect::NewlyHeld.on(cell), before <= 0 && after > 0);
        if after == Stacks::SETTLED as i8 {
            indices.push(Effect::NewlySettled.on(cell));
        }
    }
}

/// Where the opponent can mark after each placing of the tokens, on the board as it stands now.
struct Replies {
    opponent: Side,
    open: Cells,
    reach: Reach,
    /// The last turn's tokens and destination. Moves come grouped by them.
    last: Option<([PanelCell; 2], Cell)>,
    places: ArrayVec<u32, { Cell::COUNT }>,
}

impl Replies {
    fn new(position: &Position) -> Self {
        let opponent = position.side_to_move().opponent();
        let (open, reach) = (position.stacks.open(opponent), Reach::new(position, opponent));
        Self { opponent, open, reach, last: None, places: ArrayVec::new() }
    }

    fn places_after(&mut self, turn: WholeTurn) -> &[u32] {
        let key = Some(([turn.token, turn.opposing_token], turn.to));
        if std::mem::replace(&mut self.last, key) != key {
            let panel = Panel {
                side: self.opponent,
                token: turn.opposing_token,
                opposing_token: turn.token,
            };
            let exposed = (self.reach.along(panel.vectors()) & self.open) - turn.to;
            self.places.clear();
            self.places.extend(exposed.iter().map(|cell| Effect::ExposedToReply.on(cell)));
        }
        &self.places
    }
}
