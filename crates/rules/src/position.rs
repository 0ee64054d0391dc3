//! The state of a game between moves.

use serde::{Deserialize, Serialize};

use crate::{Cells, Outcome, PanelCell, Side, Stacks, Terrain, WholeTurn};

/// The rule options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// A game that nobody has won after this turn is a draw.
    pub turn_limit: u16,
    /// Lets a side pass though it can move, as in some of PathogenEngine's records.
    pub voluntary_pass: bool,
}

impl Rules {
    /// Allows whatever some choice of options does, for records of which only the start is wanted.
    pub const LENIENT: Self = Self { turn_limit: u16::MAX, voluntary_pass: true };

    /// The same rules with another [`turn_limit`](Self::turn_limit).
    pub const fn with_turn_limit(self, turn_limit: u16) -> Self {
        Self { turn_limit, ..self }
    }

    /// The same rules with or without the [`voluntary_pass`](Self::voluntary_pass).
    pub const fn with_voluntary_pass(self, voluntary_pass: bool) -> Self {
        Self { voluntary_pass, ..self }
    }
}

/// A limit of 99 turns, and no voluntary pass.
impl Default for Rules {
    fn default() -> Self {
        Self { turn_limit: 99, voluntary_pass: false }
    }
}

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
    pub(crate) const fn chooser(self) -> Side {
        match self {
            Self::Marker => Side::Plague,
            Self::Piece(side) => side,
            Self::Token => Side::Doctor,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Setup(SetupStep),
    Playing,
    Over(Outcome),
}

/// A legal position of Pathogen, during the set-up or between turns. It is cheap to copy.
///
/// Its moves and its outcome come from [`Game`](crate::Game), and it displays as a board.
///
/// ```
/// # use pathozero_rules::{Game, Position, Side, seeded_rng};
/// let position = Position::start(&mut seeded_rng(&[1]));
/// let first = position.legal_moves()[0];
/// let text = position.move_text(first).unwrap();
/// assert_eq!(position.parse_move(Side::Plague, &text), Ok(first));
/// assert_eq!(position.after(first).side_to_move(), Side::Doctor);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) terrain: Terrain,
    pub(crate) stacks: Stacks,
    pub(crate) pieces: [Cells; 2],
    /// Both are on the centre until the set-up places them.
    pub(crate) tokens: [PanelCell; 2],
    pub(crate) turns: u16,
    pub(crate) stage: Stage,
    pub(crate) rules: Rules,
}

impl Position {
    /// An empty board, before the first set-up choice.
    pub fn new(terrain: Terrain, rules: Rules) -> Self {
        Self {
            terrain,
            stacks: Stacks::default(),
            pieces: [Cells::NONE; 2],
            tokens: [PanelCell::CENTRE; 2],
            turns: 0,
            stage: Stage::Setup(SetupStep::Marker),
            rules,
        }
    }

    /// The colours of the cells.
    pub const fn terrain(&self) -> Terrain {
        self.terrain
    }

    /// The markers and settlements.
    pub const fn stacks(&self) -> &Stacks {
        &self.stacks
    }

    /// Where the side's pieces are.
    pub fn pieces(&self, side: Side) -> Cells {
        self.pieces[side]
    }

    /// Where the side's token is, once the set-up is finished.
    pub fn token(&self, side: Side) -> Option<PanelCell> {
        self.setup_step().is_none().then_some(self.tokens[side])
    }

    /// The rule options in force.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// The set-up choice that comes next, unless the set-up is finished.
    pub const fn setup_step(&self) -> Option<SetupStep> {
        match self.stage {
            Stage::Setup(step) => Some(step),
            _ => None,
        }
    }

    /// Who makes the next set-up choice, or takes the next turn.
    pub const fn side_to_move(&self) -> Side {
        match self.stage {
            Stage::Setup(step) => step.chooser(),
            _ => Side::BOTH[self.turns as usize % 2],
        }
    }

    /// Whether the Doctor's token is on the centre, which confines the Plague.
    pub fn is_lockdown(&self) -> bool {
        self.token(Side::Doctor) == Some(PanelCell::CENTRE)
    }

    pub(crate) fn take_turn(&mut self, turn: WholeTurn) {
        let side = self.side_to_move();
        self.tokens[side] = turn.token;
        self.tokens[side.opponent()] = turn.opposing_token;
        self.pieces[side] = (self.pieces[side] - turn.from) | turn.to;
        turn.marks.cells().for_each(|cell| self.stacks.mark(side, cell));
        self.end_turn();
    }

    pub(crate) fn end_turn(&mut self) {
        self.turns += 1;
        self.judge();
    }

    /// Sets the stage of a position whose set-up is finished.
    pub(crate) fn judge(&mut self) {
        let last_mover = Side::BOTH[usize::from(self.turns % 2)].opponent();
        self.stage = if self.stacks.is_won_by(last_mover) {
            Stage::Over(Outcome::Win(last_mover.into()))
        } else if self.turns >= self.rules.turn_limit {
            Stage::Over(Outcome::Draw)
        } else {
            Stage::Playing
        };
    }
}
