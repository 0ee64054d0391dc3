//! A move, one decision at a time.

use pathozero_rules::{self as rules, Action, Phase, Refusal, SetupStep};
use pyo3::prelude::*;

use crate::convert::value_error;
use crate::moves::Move;
use crate::position::Position;

/// The mover's next move, made one decision at a time. It has no dead ends.
///
/// An action is a number below 61: first the 6 × 6 cells of the board, column by column, and then the
/// 5 × 5 of the panel. A set-up choice is one decision, and a turn is up to twelve.
#[pyclass(module = "pathozero", from_py_object)]
#[derive(Clone)]
pub struct Turn(State);

#[derive(Clone)]
enum State {
    Setup(rules::Position, Option<Action>),
    Playing(rules::Turn),
}

fn refused(refusal: Refusal) -> PyErr {
    value_error(rules::IllegalMove::from(refusal))
}

#[pymethods]
impl Turn {
    #[new]
    fn new(position: Position) -> PyResult<Self> {
        match position.0.setup_step() {
            Some(_) => Ok(Self(State::Setup(position.0, None))),
            None => Ok(Self(State::Playing(rules::Turn::new(&position.0).map_err(refused)?))),
        }
    }

    /// The position in which the move began.
    #[getter]
    fn position(&self) -> Position {
        Position(match &self.0 {
            State::Setup(position, _) => *position,
            State::Playing(turn) => *turn.position(),
        })
    }

    /// What is to be decided: "setup_marker", "setup_piece", "setup_token", "panel", "rotation",
    /// "piece", "step" or "marker". It is "over" once the move is whole.
    #[getter]
    fn phase(&self) -> &'static str {
        match &self.0 {
            State::Setup(position, choice) => match (position.setup_step(), choice) {
                (Some(SetupStep::Marker), None) => "setup_marker",
                (Some(SetupStep::Piece(_)), None) => "setup_piece",
                (Some(SetupStep::Token), None) => "setup_token",
                _ => "over",
            },
            State::Playing(turn) => match turn.phase() {
                Phase::Panel => "panel",
                Phase::Rotation => "rotation",
                Phase::Piece => "piece",
                Phase::Step => "step",
                Phase::Marker => "marker",
                Phase::Over => "over",
            },
        }
    }

    /// The whole move, or None until its last decision.
    #[getter]
    fn r#move(&self) -> Option<Move> {
        let whole = match &self.0 {
            State::Setup(_, choice) => choice.map(rules::Move::Setup),
            State::Playing(turn) => turn.finished(),
        };
        whole.map(|whole| Move::new(self.position().0, whole))
    }

    /// The actions that are legal now, in order.
    fn legal_actions(&self) -> Vec<usize> {
        let legal = match &self.0 {
            State::Setup(position, None) => position.legal_choices(),
            State::Setup(_, Some(_)) => rules::Actions::default(),
            State::Playing(turn) => turn.legal(),
        };
        legal.map(|action| action.number().into()).collect()
    }

    /// Makes one decision. A ValueError names the rule that it breaks, and nothing changes.
    fn decide(&mut self, action: i64) -> PyResult<()> {
        let known = u8::try_from(action).ok().and_then(Action::from_number);
        let action = known.ok_or_else(|| value_error(format!("there is no action {action}")))?;
        match &mut self.0 {
            State::Setup(_, Some(_)) => Err(Refusal::TooManyDecisions),
            State::Setup(position, made) => {
                { *position }.choose(action).map(|()| *made = Some(action))
            }
            State::Playing(turn) => turn.decide(action).map(drop),
        }
        .map_err(refused)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> (Bound<'py, PyAny>, (Position,), Vec<i64>) {
        let turn = slf.borrow();
        let made = match &turn.0 {
            State::Setup(_, choice) => choice.as_slice(),
            State::Playing(turn) => turn.decisions(),
        };
        let actions = made.iter().map(|action| action.number().into()).collect();
        (slf.get_type().into_any(), (turn.position(),), actions)
    }

    fn __setstate__(&mut self, actions: Vec<i64>) -> PyResult<()> {
        actions.into_iter().try_for_each(|action| self.decide(action))
    }
}
