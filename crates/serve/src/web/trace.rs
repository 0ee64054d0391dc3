//! A move taken apart, for drawing.

use pathozero_rules::{Accepted, Game, Move, Phase, Position, Refusal, Turn};
use serde::Serialize;

use super::board::SideName;
use super::line::spell;
use super::name::Name;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    side: SideName,
    /// Its number, unless it is a set-up choice.
    turn: Option<u32>,
    cells: Vec<Name>,
    pass: bool,
    token_from: Option<Name>,
    token: Option<Name>,
    rotation: Option<Name>,
    /// The piece's cell, and then each that it lands on.
    route: Vec<Name>,
    pub markers: Vec<Name>,
}

impl Trace {
    pub fn of_move(position: &Position, legal_move: Move) -> Result<Self, Refusal> {
        Self::of(position, &spell(position, legal_move))
    }

    /// The decisions of a turn, whole or begun, or a set-up choice.
    pub fn of(position: &Position, cells: &[Name]) -> Result<Self, Refusal> {
        let side = position.side_to_move();
        let mut trace = Self {
            side: side.into(),
            turn: position.setup_step().is_none().then(|| position.turns_played() + 1),
            cells: cells.to_vec(),
            pass: false,
            token_from: position.token(side).map(Name::from),
            token: None,
            rotation: None,
            route: Vec::new(),
            markers: Vec::new(),
        };
        let Ok(mut turn) = Turn::new(position) else { return Ok(trace) };
        for &cell in cells {
            match turn.phase() {
                Phase::Panel => trace.token = Some(cell),
                Phase::Rotation => trace.rotation = Some(cell),
                Phase::Piece | Phase::Step => trace.route.push(cell),
                Phase::Marker | Phase::Over => trace.markers.push(cell),
            }
            trace.pass = turn.decide(cell.0)? == Accepted::Passed;
        }
        Ok(trace)
    }
}
