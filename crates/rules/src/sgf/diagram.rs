//! `DG`, our own property for a start that no set-up leads to.
//!
//! Its values are `[turns 12]`, and one for each thing on the table: `[B ab 3]`,
//! `[W cd settlement]`, `[B ef piece]`, `[W ij token]`.

use super::Fault;
use super::property::colour;
use crate::{Action, Diagram, DiagramError, Position, Side, Stack};

/// The values that describe a position whose set-up is finished.
pub(super) fn describe(position: &Position) -> Vec<String> {
    let mut values = vec![format!("turns {}", position.turns)];
    for side in Side::BOTH {
        let colour = colour(side);
        let stack = |cell| match position.stacks().at(cell) {
            Stack::Markers(_, markers) => format!("{colour} {cell} {markers}"),
            _ => format!("{colour} {cell} settlement"),
        };
        values.extend(position.stacks().held(side).iter().map(stack));
        values.extend(position.pieces(side).iter().map(|cell| format!("{colour} {cell} piece")));
        values.extend(position.token(side).map(|cell| format!("{colour} {cell} token")));
    }
    values
}

/// The position that `values` describe on an empty board.
pub(super) fn lay_out<'a>(
    empty: &Position,
    values: impl Iterator<Item = &'a str>,
) -> Result<Position, Fault> {
    let mut diagram = Diagram::from(empty);
    let mut tokens = [None; 2];
    for value in values {
        let unknown = || Fault::DiagramValue(value.escape_debug().take(30).collect());
        let text = value.to_ascii_lowercase();
        let (side, cell, thing) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["turns", turns] => {
                diagram.turns = turns.parse().map_err(|_| unknown())?;
                continue;
            }
            ["b", cell, thing] => (Side::Plague, cell.parse()?, thing),
            ["w", cell, thing] => (Side::Doctor, cell.parse()?, thing),
            _ => return Err(unknown()),
        };
        match (cell, thing) {
            (Action::Panel(cell), "token") if tokens[side].is_none() => tokens[side] = Some(cell),
            (Action::Board(cell), "piece") => diagram.pieces[side] |= cell,
            (Action::Board(cell), _) if diagram.stacks[cell.index()] == Stack::Empty => {
                diagram.stacks[cell.index()] = match thing {
                    "settlement" => Stack::Settlement(side),
                    markers => Stack::Markers(side, markers.parse().map_err(|_| unknown())?),
                };
            }
            _ => return Err(unknown()),
        }
    }
    let [plague, doctor] = tokens;
    diagram.tokens = Some(plague.zip(doctor).ok_or(DiagramError::Tokens)?.into());
    Ok(Position::try_from(&diagram)?)
}
