//! The nine choices before the first turn.

mod generator;

pub use generator::{SetupGenerator, finish_setup};

use crate::position::{SetupStep, Stage};
use crate::{
    Action, Actions, Cell, Cells, History, Move, PanelCell, Position, Refusal, Side, Terrain, World,
};

const MARKERS: usize = 4;
const PIECE_ORDER: [Side; 4] = [Side::Doctor, Side::Plague, Side::Doctor, Side::Plague];
/// The markers, the pieces and the token.
pub(crate) const SETUP_CHOICES: u8 = (MARKERS + PIECE_ORDER.len() + 1) as u8;

impl Position {
    /// Makes the set-up choice that comes next.
    pub fn choose(&mut self, choice: Action) -> Result<(), Refusal> {
        match (self.setup_step(), choice) {
            (Some(SetupStep::Marker), Action::Board(cell)) => self.place_marker(cell),
            (Some(SetupStep::Piece(side)), Action::Board(cell)) => self.place_piece(side, cell),
            (_, Action::Board(_)) => Err(Refusal::PieceCount),
            (_, Action::Panel(cell)) => self.place_token(cell),
        }
    }

    /// Puts down one of the Plague's set-up markers.
    pub(crate) fn place_marker(&mut self, cell: Cell) -> Result<(), Refusal> {
        let markers = self.stacks.held(Side::Plague);
        Refusal::FifthMarker.when(self.setup_step() != Some(SetupStep::Marker))?;
        Refusal::MarkerOnMarker.when(markers.contains(cell))?;
        Refusal::MarkersInLine.when(!out_of_line_with(markers).contains(cell))?;
        Refusal::PieceOnMarker.when(!leaves_room_for_pieces(self.terrain, markers | cell))?;
        self.stacks.mark(Side::Plague, cell);
        if markers.len() + 1 == MARKERS {
            self.stage = Stage::Setup(SetupStep::Piece(PIECE_ORDER[0]));
        }
        Ok(())
    }

    /// Puts down one of the side's pieces.
    pub(crate) fn place_piece(&mut self, side: Side, cell: Cell) -> Result<(), Refusal> {
        match self.setup_step() {
            Some(SetupStep::Marker) => return Err(Refusal::MarkersMissing),
            Some(SetupStep::Piece(due)) => Refusal::PieceOutOfOrder.when(side != due)?,
            Some(SetupStep::Token) | None => return Err(Refusal::PieceCount),
        }
        let placed = self.pieces[Side::Plague] | self.pieces[Side::Doctor];
        Refusal::WorldTaken.when(self.pieces[side].meets(self.terrain.world_around(cell)))?;
        Refusal::PieceOnMarker.when(self.stacks.held(Side::Plague).contains(cell))?;
        Refusal::PieceOnPiece.when(placed.contains(cell))?;
        self.pieces[side] |= cell;
        let next = PIECE_ORDER.get(placed.len() + 1);
        self.stage = Stage::Setup(next.map_or(SetupStep::Token, |&side| SetupStep::Piece(side)));
        Ok(())
    }

    /// Puts down the tokens, which finishes the set-up.
    pub(crate) fn place_token(&mut self, cell: PanelCell) -> Result<(), Refusal> {
        match self.setup_step() {
            Some(SetupStep::Marker) => return Err(Refusal::MarkersMissing),
            Some(SetupStep::Piece(_)) => return Err(Refusal::PieceCount),
            Some(SetupStep::Token) => Refusal::TokenOutsideInner.when(!cell.is_inner())?,
            None => return Err(Refusal::SecondToken),
        }
        self.tokens = [cell; 2];
        self.judge();
        Ok(())
    }

    /// The legal set-up choices: none once the set-up is finished.
    pub fn legal_choices(&self) -> Actions {
        let markers = self.stacks.held(Side::Plague);
        match self.setup_step() {
            None => Actions::default(),
            Some(SetupStep::Marker) if is_roomy(self.terrain) => out_of_line_with(markers).into(),
            Some(SetupStep::Marker) => {
                let leaves_room =
                    |&cell: &Cell| leaves_room_for_pieces(self.terrain, markers | cell);
                out_of_line_with(markers).iter().filter(leaves_room).collect::<Cells>().into()
            }
            Some(SetupStep::Piece(side)) => {
                let free = !(markers | self.pieces[Side::Plague] | self.pieces[Side::Doctor]);
                let taken = self.pieces[side].iter().map(|piece| self.terrain.world_around(piece));
                taken.fold(free, |free, world| free - world).into()
            }
            Some(SetupStep::Token) => Actions::INNER,
        }
    }

    /// Set-up choices that lead to this position, unless a turn has been taken.
    pub fn setup_choices(&self) -> Option<Vec<Action>> {
        (self.turns == 0).then(|| {
            let mut pieces = self.pieces.map(Cells::iter);
            let pieces = PIECE_ORDER.into_iter().map_while(|side| pieces[side].next());
            let on_board = self.stacks.held(Side::Plague).iter().chain(pieces).map(Action::Board);
            on_board.chain(self.token(Side::Doctor).map(Action::Panel)).collect()
        })
    }
}

impl History<Position> {
    /// The game without its turns.
    pub fn setup_alone(&self) -> Self {
        self.truncated(self.moves().iter().take_while(|it| matches!(it, Move::Setup(_))).count())
    }
}

/// The cells that share no row, column or quadrant with any of `markers`.
fn out_of_line_with(markers: Cells) -> Cells {
    let lines = markers.iter().map(|cell| Cells::column(cell.x()) | Cells::row(cell.y()));
    lines.fold(!markers.quadrants(), |free, line| free - line)
}

/// Whether the markers can be made up to four with two cells to spare in each world.
fn leaves_room_for_pieces(terrain: Terrain, markers: Cells) -> bool {
    let has_room = |world| (terrain.cells(world) - markers).len() >= 2;
    let can_go_on = |next| leaves_room_for_pieces(terrain, markers | next);
    is_roomy(terrain)
        || has_room(World::White)
            && has_room(World::Black)
            && (markers.len() == MARKERS || out_of_line_with(markers).iter().any(can_go_on))
}

/// Whether any markers leave room for the pieces, as on all but a lopsided terrain.
fn is_roomy(terrain: Terrain) -> bool {
    let white = terrain.cells(World::White).len();
    white.min(Cell::COUNT - white) >= MARKERS + 2
}
