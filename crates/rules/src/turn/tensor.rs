//! PathogenEngine's picture of a turn in progress.

use ndarray::Array1;

use super::{Phase, Turn};
use crate::{Action, Cell, Cells, PanelCell, Position, Side, Stack, World};

/// Its pairs of planes put the Doctor first.
const SIDES: [Side; 2] = [Side::Doctor, Side::Plague];

/// The turn's decisions, one for each plane that can show one.
#[derive(Default)]
struct Decided {
    /// The mover's new cell, and the opponent's after any rotation.
    tokens: [Option<Action>; 2],
    /// The piece's cell, and each step.
    route: [Option<Action>; 6],
    markers: [Option<Action>; 5],
}

impl Turn {
    /// The length of the [`reference_tensor`](Self::reference_tensor).
    pub const REFERENCE_TENSOR_LEN: usize = 19 * Cell::COUNT + 5 * PanelCell::COUNT;

    /// The 809 bytes that PathogenEngine sends: the position as the turn began, and the decisions since.
    pub fn reference_tensor(&self) -> Array1<u8> {
        let (position, decided) = (&self.position, self.decided());
        let token = |side| Some(Action::Panel(position.tokens[side]));
        let tokens = SIDES.into_iter().chain([position.side_to_move()]).map(token);

        let mut bytes = Vec::with_capacity(Self::REFERENCE_TENSOR_LEN);
        append_board(position, &mut bytes);
        for shown in tokens.chain(decided.tokens) {
            bytes.extend(PanelCell::all().map(|cell| u8::from(shown == Some(Action::Panel(cell)))));
        }
        for shown in decided.route.into_iter().chain(decided.markers) {
            bytes
                .extend(Cells::ALL.iter().map(|cell| u8::from(shown == Some(Action::Board(cell)))));
        }
        bytes.into()
    }

    fn decided(&self) -> Decided {
        let mut decided = Decided::default();
        let mut replay = Self::begin(self.position);
        let (mut steps, mut markers) = (0, 0);
        for &action in self.decisions() {
            let phase = replay.phase();
            replay.advance(action);
            match phase {
                Phase::Panel => {
                    let opposing = Action::Panel(self.position.panel().opposing_token);
                    let stays = replay.phase() == Phase::Piece;
                    decided.tokens = [Some(action), stays.then_some(opposing)];
                }
                Phase::Rotation => decided.tokens[1] = Some(action),
                Phase::Piece | Phase::Step => {
                    let walks_on = replay.phase() == Phase::Step;
                    let end = if walks_on { steps + 1 } else { decided.route.len() };
                    decided.route[steps..end].fill(Some(action));
                    steps += 1;
                }
                Phase::Marker | Phase::Over => {
                    decided.markers[markers] = Some(action);
                    markers += 1;
                }
            }
        }
        decided
    }
}

fn append_board(position: &Position, bytes: &mut Vec<u8>) {
    let worlds = [World::Black, World::White].map(|world| position.terrain.cells(world));
    let pieces = SIDES.map(|side| position.pieces[side]);
    let settlements = SIDES.map(|side| position.stacks.settlements(side));
    for cells in [worlds, pieces, settlements].into_iter().flatten() {
        bytes.extend(Cells::ALL.iter().map(|cell| u8::from(cells.contains(cell))));
    }
    for side in SIDES {
        bytes.extend(Cells::ALL.iter().map(|cell| match position.stacks.at(cell) {
            Stack::Markers(owner, markers) if owner == side => markers,
            _ => 0,
        }));
    }
}
