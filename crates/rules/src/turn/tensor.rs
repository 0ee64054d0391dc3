//! PathogenEngine's picture of a turn in progress.

use super::{Phase, Turn};
use crate::{
    Action, Cell, Cells, Diagram, DiagramError, PanelCell, Position, Rules, Side, Stack, World,
};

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
    pub fn reference_tensor(&self) -> Vec<u8> {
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
        bytes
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

/// Why bytes are not the tensor of a turn that is about to begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TensorError {
    /// No position has these bytes.
    #[error("its planes contradict each other")]
    Garbled,
    /// They show a table that breaks the rules.
    #[error(transparent)]
    Illegal(#[from] DiagramError),
    /// They show the other side to move.
    #[error("it is the {0}'s turn")]
    OtherMover(Side),
}

impl Position {
    /// The 809 bytes in which the coord protocol shows it, before any decision. A finished game has one too.
    pub fn reference_tensor(&self) -> Vec<u8> {
        Turn::begin(*self).reference_tensor()
    }
}

/// The inverse of [`Position::reference_tensor`], given what that leaves out.
pub fn read_reference_tensor(
    bytes: &[u8; Turn::REFERENCE_TENSOR_LEN],
    turns: u16,
    rules: Rules,
) -> Result<Position, TensorError> {
    let diagram = read_diagram(bytes, turns, rules).ok_or(TensorError::Garbled)?;
    let position = Position::try_from(&diagram)?;
    let is_shown = |position: Position| position.reference_tensor() == bytes;
    if is_shown(position) {
        Ok(position)
    } else if is_shown(Position { turns: turns ^ 1, ..position }) {
        Err(TensorError::OtherMover(position.side_to_move().opponent()))
    } else {
        Err(TensorError::Garbled)
    }
}

/// Reads the planes that are needed, and leaves it to the caller to see that the rest agree.
fn read_diagram(bytes: &[u8], turns: u16, rules: Rules) -> Option<Diagram> {
    let (board, panel) = bytes.split_at(8 * Cell::COUNT);
    let ([[_black, white], pieces, settlements, markers], _) =
        board.as_chunks::<{ Cell::COUNT }>().0.as_chunks::<2>().0.split_first_chunk()?;
    let (tokens, _) = panel.as_chunks::<{ PanelCell::COUNT }>();

    let plane = |side: Side| usize::from(side == SIDES[1]);
    let cells = |plane: &[u8]| Cells::ALL.iter().filter(|cell| plane[cell.index()] != 0).collect();
    let token = |side| PanelCell::all().find(|cell| tokens[plane(side)][cell.index()] != 0);
    let stack = |index: usize| {
        let of = |side| match (settlements[plane(side)][index], markers[plane(side)][index]) {
            (0, 0) => None,
            (0, count) => Some(Stack::Markers(side, count)),
            _ => Some(Stack::Settlement(side)),
        };
        SIDES.into_iter().find_map(of).unwrap_or(Stack::Empty)
    };
    Some(Diagram {
        white: cells(white),
        stacks: std::array::from_fn(stack),
        pieces: Side::BOTH.map(|side| cells(&pieces[plane(side)])),
        tokens: Some([token(Side::Plague)?, token(Side::Doctor)?]),
        turns,
        rules,
    })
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
