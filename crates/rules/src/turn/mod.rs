//! A turn as a state machine of single decisions.

mod markers;
mod notation;
mod random;
mod route;
mod table;
mod tensor;
mod tokens;
mod walks;

use markers::Placement;
use route::Walker;

pub use notation::{Decisions, IllegalMove, ParseMoveError};
pub use tensor::{TensorError, read_reference_tensor};
pub(crate) use tokens::{Panel, Stride, TokenMove};
pub(crate) use walks::{MOST_TRAILS, Obstacles, Trail, Trails, Walk, Walks};

use crate::board::Vector;
use crate::moves::Marks;
use crate::position::Stage;
use crate::{
    Accepted, Action, Actions, Cell, Cells, Move, PanelCell, Position, Refusal, WholeTurn,
};

/// The kind of decision that a turn waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A cell for the mover's token, or a pass.
    Panel,
    /// A cell for the Plague's token, after the Doctor has moved to the centre.
    Rotation,
    /// The piece that will walk.
    Piece,
    /// The next cell of its route.
    Step,
    /// A cell for a marker.
    Marker,
    /// None: the turn is over.
    Over,
}

#[derive(Clone, Copy, Debug)]
enum State {
    Panel,
    Rotation,
    Piece(TokenMove),
    Step(Walking),
    Marker(WholeTurn, Placement),
    Over(Move),
}

#[derive(Clone, Copy, Debug)]
struct Walking {
    tokens: TokenMove,
    walker: Walker,
    from: Cell,
    at: Cell,
    left: Vector,
    trail: Cells,
}

/// A turn in progress. There are no dead ends: after any legal decision, it can be finished.
///
/// ```
/// use pathozero_rules::{Game, Position, Turn, seeded_rng};
///
/// let position = Position::start(&mut seeded_rng(&[1]));
/// let mut turn = Turn::new(&position).unwrap();
/// while let Some(action) = turn.legal().next() {
///     turn.decide(action).unwrap();
/// }
/// assert!(position.legal_moves().contains(&turn.finished().unwrap()));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    position: Position,
    state: State,
    /// The first `made` of these are the decisions so far.
    decisions: [Action; Self::MOST_DECISIONS],
    made: u8,
}

impl Turn {
    /// The length of the longest turn.
    pub const MOST_DECISIONS: usize = 12;

    /// The mover's turn, before its first decision.
    pub fn new(position: &Position) -> Result<Self, Refusal> {
        match position.stage {
            Stage::Setup(_) => Err(Refusal::SetupUnfinished),
            Stage::Over(_) => Err(Refusal::GameOver),
            Stage::Playing => Ok(Self::begin(*position)),
        }
    }

    const fn begin(position: Position) -> Self {
        let decisions = [Action::Panel(PanelCell::CENTRE); Self::MOST_DECISIONS];
        Self { position, state: State::Panel, decisions, made: 0 }
    }

    /// The decisions made so far.
    pub fn decisions(&self) -> &[Action] {
        &self.decisions[..self.made.into()]
    }

    /// The position as it was when the turn began.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// What comes next.
    pub const fn phase(&self) -> Phase {
        match self.state {
            State::Panel => Phase::Panel,
            State::Rotation => Phase::Rotation,
            State::Piece(_) => Phase::Piece,
            State::Step(_) => Phase::Step,
            State::Marker(..) => Phase::Marker,
            State::Over(_) => Phase::Over,
        }
    }

    /// The whole move, once the turn is over.
    pub const fn finished(&self) -> Option<Move> {
        match self.state {
            State::Over(whole) => Some(whole),
            _ => None,
        }
    }

    /// The legal decisions: none once the turn is over.
    pub fn legal(&self) -> Actions {
        let position = &self.position;
        match self.state {
            State::Panel | State::Rotation => {
                PanelCell::all().filter(|&cell| self.check(Action::Panel(cell)).is_ok()).collect()
            }
            State::Piece(tokens) => {
                position.walkers(position.side_to_move(), tokens.vector()).collect::<Cells>().into()
            }
            State::Step(walk) => walk.landings().into(),
            State::Marker(_, placement) => placement.allowed.into(),
            State::Over(_) => Actions::default(),
        }
    }

    /// Makes one decision, or refuses it and changes nothing.
    pub fn decide(&mut self, action: Action) -> Result<Accepted, Refusal> {
        self.check(action)?;
        self.advance(action);
        self.decisions[usize::from(self.made)] = action;
        self.made += 1;
        Ok(match self.state {
            State::Over(Move::Pass) => Accepted::Passed,
            State::Over(_) => Accepted::TurnOver,
            State::Marker(..) => Accepted::PlaceMarker,
            _ => Accepted::KeepMoving,
        })
    }

    fn check(&self, action: Action) -> Result<(), Refusal> {
        let (position, panel) = (&self.position, self.position.panel());
        match (&self.state, action) {
            (State::Over(_), _) => Err(Refusal::TooManyDecisions),
            (State::Panel | State::Rotation, Action::Board(_)) => Err(Refusal::PanelCellExpected),
            (State::Panel, Action::Panel(cell)) if cell == panel.token && position.may_pass() => {
                Ok(())
            }
            (State::Panel, Action::Panel(cell)) => {
                panel.check(cell)?;
                Refusal::NoRoute.when(!position.has_route_for(cell))
            }
            (State::Rotation, Action::Panel(cell)) => {
                let mut rotations = panel.moves_to(PanelCell::CENTRE);
                let tokens = rotations.find(|tokens| tokens.opposing_token == cell);
                Refusal::NoRouteAfterRotation
                    .when(!position.can_walk(tokens.ok_or(Refusal::NotARotation)?))
            }
            (_, Action::Panel(_)) => Err(Refusal::BoardCellExpected),
            (State::Piece(_), _) => Refusal::PieceCannotWalk.when(!self.legal().contains(action)),
            (State::Step(_), _) => Refusal::OffRoute.when(!self.legal().contains(action)),
            (State::Marker(_, placement), Action::Board(cell)) => placement.check(cell),
        }
    }

    /// Takes a legal decision. Every change of phase is here.
    fn advance(&mut self, action: Action) {
        let (position, panel) = (&self.position, self.position.panel());
        self.state = match (self.state, action) {
            (State::Panel, Action::Panel(token)) if token == panel.token => State::Over(Move::Pass),
            (State::Panel, Action::Panel(token)) if panel.rotates(token) => State::Rotation,
            (State::Panel, Action::Panel(token)) => {
                State::Piece(TokenMove { token, opposing_token: panel.opposing_token })
            }
            (State::Rotation, Action::Panel(opposing_token)) => {
                State::Piece(TokenMove { token: PanelCell::CENTRE, opposing_token })
            }
            (State::Piece(tokens), Action::Board(from)) => {
                State::Step(Walking::new(tokens, Walker::new(position, panel.side, from), from))
            }
            (State::Step(walk), Action::Board(cell)) => match walk.onto(cell) {
                Walking { tokens, from, at: to, left: Vector::ZERO, trail, .. } => State::Marker(
                    tokens.whole_turn(from, to, Marks::NONE),
                    Placement::new(position.stacks, panel.side, trail),
                ),
                walk => State::Step(walk),
            },
            (State::Marker(turn, mut placement), Action::Board(cell)) => {
                placement.place(cell);
                State::Marker(turn, placement)
            }
            _ => unreachable!("{action} is not legal in {:?}", self.state),
        };
        if let State::Marker(turn, placement) = self.state
            && placement.is_finished()
        {
            self.state = State::Over(Move::Turn(WholeTurn { marks: placement.marks, ..turn }));
        }
    }
}

impl Walking {
    const fn new(tokens: TokenMove, walker: Walker, from: Cell) -> Self {
        Self { tokens, walker, from, at: from, left: tokens.vector(), trail: Cells::NONE }
    }

    #[inline]
    fn landings(&self) -> Cells {
        self.walker.landings(self.at, self.left)
    }

    #[inline]
    fn onto(mut self, next: Cell) -> Self {
        let [along_x, along_y] = self.left.steps();
        self.left = self.left - if next.y() == self.at.y() { along_x } else { along_y };
        Self { at: next, trail: self.walker.leave(self.at, self.trail), ..self }
    }
}
