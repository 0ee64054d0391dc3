//! A move, with the position that gives it its spelling.

use std::hash::{Hash, Hasher};

use pathozero_rules::{self as rules, Game};
use pyo3::prelude::*;

use crate::convert::value_error;
use crate::position::Position;

/// A set-up choice or a whole turn. `str` spells it as GTP does, such as "hj,ea,da,ea,ea,ea,ea".
///
/// Turns that differ only in their route, or in the order of their markers, are the same move.
#[pyclass(module = "pathozero", frozen, from_py_object, eq, hash)]
#[derive(Clone, Copy)]
pub struct Move {
    position: rules::Position,
    legal: rules::Move,
}

/// A move as a user gives it.
#[derive(FromPyObject)]
pub enum Named {
    #[pyo3(annotation = "Move")]
    Move(Move),
    #[pyo3(annotation = "str")]
    Text(String),
}

impl Named {
    pub fn legal_in(self, position: &rules::Position) -> PyResult<rules::Move> {
        let text = match self {
            Self::Move(it)
                if it.position == *position || position.move_text(it.legal).is_some() =>
            {
                return Ok(it.legal);
            }
            Self::Move(it) => {
                return Err(value_error(format!("{} is not legal here", it.__str__())));
            }
            Self::Text(text) => text,
        };
        let parsed = position.parse_move(position.side_to_move(), &text);
        parsed.map_err(|cause| value_error(format!("{text:?} is not legal here: {cause}")))
    }
}

impl Move {
    pub const fn new(position: rules::Position, legal: rules::Move) -> Self {
        Self { position, legal }
    }

    /// Legal moves, each in the position that the last one left.
    pub fn line(mut position: rules::Position, line: &[rules::Move]) -> Vec<Self> {
        let step = |&legal: &rules::Move| {
            let next = position.after(legal);
            Self::new(std::mem::replace(&mut position, next), legal)
        };
        line.iter().map(step).collect()
    }

    const fn turn(&self) -> Option<rules::WholeTurn> {
        match self.legal {
            rules::Move::Turn(turn) => Some(turn),
            _ => None,
        }
    }
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        self.legal == other.legal
    }
}

impl Hash for Move {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.legal.hash(state);
    }
}

#[pymethods]
impl Move {
    /// Single decisions that make it, as `Turn.decide` takes them.
    #[getter]
    fn actions(&self) -> Vec<usize> {
        let decisions = self.position.decisions(self.legal).unwrap_or_default();
        decisions.iter().map(|action| action.number().into()).collect()
    }

    /// The cells on which the piece starts and ends, or None for a set-up choice or a pass.
    #[getter]
    fn walk(&self) -> Option<(String, String)> {
        self.turn().map(|turn| (turn.from.to_string(), turn.to.to_string()))
    }

    /// The cell of each marker that a turn places.
    #[getter]
    fn markers(&self) -> Vec<String> {
        let cells = self.turn().into_iter().flat_map(rules::WholeTurn::markers);
        cells.map(|cell| cell.to_string()).collect()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Position, String))> {
        let parse = py.get_type::<Position>().getattr("parse_move")?;
        Ok((parse, (Position(self.position), self.__str__())))
    }

    fn __str__(&self) -> String {
        self.position.move_text(self.legal).unwrap_or_default()
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.__str__())
    }
}

/// A number for each of some moves, which Python gets as a dictionary.
pub struct Weighted(pub rules::Position, pub Vec<(rules::Move, f32)>);

impl<'py> IntoPyObject<'py> for Weighted {
    type Target = pyo3::types::PyDict;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let entries = self.1.into_iter().map(|(legal, weight)| (Move::new(self.0, legal), weight));
        pyo3::types::IntoPyDict::into_py_dict(entries, py)
    }
}
