//! Positions described from outside, which have yet to be checked.

use crate::{Cell, Cells, PanelCell, Position, Rules, Side, Stack, Stacks, Terrain, World};

/// Everything on the table. [`Position::try_from`] checks it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    /// The white cells.
    pub white: Cells,
    /// What each cell holds, by its index.
    pub stacks: [Stack; Cell::COUNT],
    /// Each side's pieces, the Plague's first.
    pub pieces: [Cells; 2],
    /// Each side's token, the Plague's first, unless the set-up is unfinished.
    pub tokens: Option<[PanelCell; 2]>,
    /// The turns taken. The Plague moves when this is even.
    pub turns: u16,
    /// The rule options.
    pub rules: Rules,
}

impl Diagram {
    /// See [`Position::is_lockdown`].
    pub fn is_lockdown(&self) -> bool {
        self.tokens.is_some_and(|tokens| tokens[Side::Doctor] == PanelCell::CENTRE)
    }
}

/// Why a [`Diagram`] is no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiagramError {
    /// See [`Terrain::from_white`].
    #[error("each world needs at least two cells")]
    Terrain,
    /// A stack cannot be built.
    #[error("a cell holds 1 to 5 markers, and a side has at most one settlement in a quadrant")]
    Stacks,
    /// The pieces cannot stand so.
    #[error("each side needs one piece in each world, on a cell of its own")]
    Pieces,
    /// No piece can land there, and no marker is placed under an opposing piece.
    #[error("a piece cannot stand on an opposing settlement")]
    PieceOnSettlement,
    /// The tokens cannot stand so.
    #[error("both tokens must be on the panel, and the Doctor's in the inner area")]
    Tokens,
    /// No set-up choices lead here.
    #[error("before the first turn, the board must show a legal set-up")]
    Setup,
    /// The game would have ended before this.
    #[error("the side to move has already won")]
    AlreadyWon,
}

impl From<&Position> for Diagram {
    fn from(position: &Position) -> Self {
        Self {
            white: position.terrain.cells(World::White),
            stacks: std::array::from_fn(|index| position.stacks.at(Cell(index as u8))),
            pieces: position.pieces,
            tokens: position.setup_step().is_none().then_some(position.tokens),
            turns: position.turns,
            rules: position.rules,
        }
    }
}

impl TryFrom<&Diagram> for Position {
    type Error = DiagramError;

    fn try_from(diagram: &Diagram) -> Result<Self, DiagramError> {
        let terrain = Terrain::from_white(diagram.white).ok_or(DiagramError::Terrain)?;
        let mut position = Self::new(terrain, diagram.rules);
        position.stacks = build_stacks(&diagram.stacks).ok_or(DiagramError::Stacks)?;
        position.pieces = diagram.pieces;
        position.turns = diagram.turns;
        let Some(tokens) = diagram.tokens else {
            return replay_setup(&position)
                .filter(|replayed| Diagram::from(replayed) == *diagram)
                .ok_or(DiagramError::Setup);
        };
        position.tokens = tokens;
        position.judge();

        let [plague, doctor] = diagram.pieces;
        let one_in_each_world =
            |pieces: Cells| pieces.len() == 2 && (pieces & diagram.white).len() == 1;
        let trespasses =
            |side: Side| diagram.pieces[side].meets(position.stacks.settlements(side.opponent()));
        if !one_in_each_world(plague) || !one_in_each_world(doctor) || plague.meets(doctor) {
            Err(DiagramError::Pieces)
        } else if Side::BOTH.into_iter().any(trespasses) {
            Err(DiagramError::PieceOnSettlement)
        } else if tokens[Side::Plague].is_corner() || !tokens[Side::Doctor].is_inner() {
            Err(DiagramError::Tokens)
        } else if position.stacks.is_won_by(position.side_to_move()) {
            Err(DiagramError::AlreadyWon)
        } else {
            Ok(position)
        }
    }
}

fn build_stacks(cells: &[Stack; Cell::COUNT]) -> Option<Stacks> {
    let mut stacks = Stacks::default();
    for (cell, &stack) in Cells::ALL.iter().zip(cells) {
        let (side, height) = match stack {
            Stack::Empty => continue,
            Stack::Markers(side, markers @ 1..Stacks::SETTLED) => (side, markers),
            Stack::Settlement(side) if !stacks.settlements(side).quadrants().contains(cell) => {
                (side, Stacks::SETTLED)
            }
            _ => return None,
        };
        (0..height).for_each(|_| stacks.mark(side, cell));
    }
    Some(stacks)
}

fn replay_setup(unchecked: &Position) -> Option<Position> {
    let mut position = Position::new(unchecked.terrain, unchecked.rules);
    unchecked.setup_choices()?.into_iter().try_for_each(|choice| position.choose(choice)).ok()?;
    Some(position)
}
