//! The nine choices before the first turn.

use crate::position::Stage;
use crate::{
    Action, Actions, Cell, Cells, Game, History, Move, PanelCell, Position, Refusal, Rng, Rules,
    Side, Terrain, World,
};

const MARKERS: usize = 4;
const PIECE_ORDER: [Side; 4] = [Side::Doctor, Side::Plague, Side::Doctor, Side::Plague];

/// A kind of set-up choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SetupStep {
    /// The Plague puts down one of its four markers.
    Marker,
    /// This side puts down a piece.
    Piece(Side),
    /// The Doctor puts both tokens on an inner cell.
    Token,
}

impl SetupStep {
    /// Who makes the choice.
    pub const fn chooser(self) -> Side {
        match self {
            Self::Marker => Side::Plague,
            Self::Piece(side) => side,
            Self::Token => Side::Doctor,
        }
    }
}

impl Position {
    /// Makes the set-up choice that comes next.
    #[doc(hidden)]
    pub fn choose(&mut self, choice: Action) -> Result<(), Refusal> {
        match (self.setup_step(), choice) {
            (Some(SetupStep::Marker), Action::Board(cell)) => self.place_marker(cell),
            (Some(SetupStep::Piece(side)), Action::Board(cell)) => self.place_piece(side, cell),
            (_, Action::Board(_)) => Err(Refusal::PieceCount),
            (_, Action::Panel(cell)) => self.place_token(cell),
        }
    }

    /// Puts down one of the Plague's set-up markers.
    #[doc(hidden)]
    pub fn place_marker(&mut self, cell: Cell) -> Result<(), Refusal> {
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
    #[doc(hidden)]
    pub fn place_piece(&mut self, side: Side, cell: Cell) -> Result<(), Refusal> {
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
    #[doc(hidden)]
    pub fn place_token(&mut self, cell: PanelCell) -> Result<(), Refusal> {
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
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn setup_choices(&self) -> Option<Vec<Action>> {
        (self.turns == 0).then(|| {
            let mut pieces = self.pieces.map(Cells::iter);
            let pieces = PIECE_ORDER.into_iter().map_while(|side| pieces[side].next());
            let on_board = self.stacks.held(Side::Plague).iter().chain(pieces).map(Action::Board);
            on_board.chain(self.token(Side::Doctor).map(Action::Panel)).collect()
        })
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

/// Makes finished set-ups, choosing uniformly whatever it is not given.
#[derive(Clone, Debug, Default)]
pub struct SetupGenerator {
    /// The terrain, or `None` for a generated one.
    pub terrain: Option<Terrain>,
    /// The first of the nine choices.
    pub opening: Vec<Action>,
    /// The rule options.
    pub rules: Rules,
}

impl SetupGenerator {
    /// Generated terrains to try before the opening is taken to fit none.
    const ATTEMPTS: usize = 1000;

    /// A set-up, or the opening choice that is refused and why.
    pub fn generate(&self, rng: &mut Rng) -> Result<Position, (Action, Refusal)> {
        self.generate_game(rng).map(|game| *game.current())
    }

    /// Like [`generate`](Self::generate), with the nine choices as the moves of a game.
    pub fn generate_game(&self, rng: &mut Rng) -> Result<History<Position>, (Action, Refusal)> {
        let mut attempt = self.open(rng);
        for _ in 1..Self::ATTEMPTS {
            if self.terrain.is_some() || attempt.is_ok() {
                break;
            }
            attempt = self.open(rng);
        }
        let mut game = attempt?;
        while let Some(choice) = game.current().legal_choices().take_random(rng) {
            game.play_unchecked(Move::Setup(choice));
        }
        Ok(game)
    }

    fn open(&self, rng: &mut Rng) -> Result<History<Position>, (Action, Refusal)> {
        let terrain = self.terrain.unwrap_or_else(|| Terrain::random(rng));
        let mut game = History::new(Position::new(terrain, self.rules));
        for &choice in &self.opening {
            let mut trial = *game.current();
            trial.choose(choice).map_err(|refusal| (choice, refusal))?;
            game.play_unchecked(Move::Setup(choice));
        }
        Ok(game)
    }
}

impl Position {
    /// The position after uniform choices for what is left of the set-up.
    pub fn with_random_setup(mut self, rng: &mut Rng) -> Self {
        while let Some(choice) = self.legal_choices().take_random(rng) {
            self.play_unchecked(Move::Setup(choice));
        }
        self
    }
}
