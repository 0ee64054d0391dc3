//! Sides and the table, as the page spells them.

use std::collections::BTreeMap;

use pathozero_rules::{
    Cell, Cells, Diagram, DiagramError, Position, Refusal, Rules, Side, Stack, Stacks,
};
use serde::{Deserialize, Serialize};

use super::name::Name;
use super::problem::Problem;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SideName {
    Plague,
    Doctor,
}

impl From<Side> for SideName {
    fn from(side: Side) -> Self {
        [Self::Plague, Self::Doctor][side]
    }
}

impl From<SideName> for Side {
    fn from(name: SideName) -> Self {
        Self::BOTH[name as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BySide<T> {
    pub plague: T,
    pub doctor: T,
}

impl<T> From<[T; 2]> for BySide<T> {
    fn from([plague, doctor]: [T; 2]) -> Self {
        Self { plague, doctor }
    }
}

/// A [`Diagram`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Board {
    white: Vec<Name>,
    stacks: BTreeMap<Name, Pile>,
    pieces: BySide<Vec<Name>>,
    tokens: BySide<Option<Name>>,
    turns: u16,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Pile {
    side: SideName,
    height: u8,
}

impl From<Diagram> for Board {
    fn from(diagram: Diagram) -> Self {
        let pile = |(cell, stack): (Cell, Stack)| {
            let (side, height) = match stack {
                Stack::Empty => return None,
                Stack::Markers(side, markers) => (side, markers),
                Stack::Settlement(side) => (side, Stacks::SETTLED),
            };
            Some((cell.into(), Pile { side: side.into(), height }))
        };
        Self {
            white: Name::all(diagram.white),
            stacks: Cells::ALL.iter().zip(diagram.stacks).filter_map(pile).collect(),
            pieces: diagram.pieces.map(Name::all).into(),
            tokens: Side::BOTH.map(|side| Some(diagram.tokens?[side].into())).into(),
            turns: diagram.turns,
        }
    }
}

impl Board {
    /// The position, if the rules allow it.
    pub fn position(&self, rules: Rules) -> Result<Position, Problem> {
        Ok(Position::try_from(&self.diagram(rules)?)?)
    }

    pub fn diagram(&self, rules: Rules) -> Result<Diagram, Problem> {
        let cells = |names: &[Name]| -> Result<Cells, Refusal> {
            names.iter().map(|name| name.on_board()).collect()
        };
        let mut stacks = [Stack::Empty; Cell::COUNT];
        for (name, &Pile { side, height }) in &self.stacks {
            let side = Side::from(side);
            stacks[name.on_board()?.index()] = match height {
                Stacks::SETTLED => Stack::Settlement(side),
                markers => Stack::Markers(side, markers),
            };
        }
        let tokens = match (self.tokens.plague, self.tokens.doctor) {
            (Some(plague), Some(doctor)) => Some([plague.on_panel()?, doctor.on_panel()?]),
            (None, None) if self.turns == 0 => None,
            (plague, doctor) => {
                return Err(Problem::from(DiagramError::Tokens).at(Name::all(plague.or(doctor))));
            }
        };
        let (white, turns) = (cells(&self.white)?, self.turns);
        let pieces = [cells(&self.pieces.plague)?, cells(&self.pieces.doctor)?];
        Ok(Diagram { white, stacks, pieces, tokens, turns, rules })
    }
}
