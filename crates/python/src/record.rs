//! A game so far, and its SGF.

use std::path::PathBuf;

use pathozero::sgf;
use pathozero_rules::{History, Side};
use pyo3::prelude::*;

use crate::convert::{library_error, value_error};
use crate::moves::{Move, Named};
use crate::position::{Position, options};

/// A game: the position in which it starts, the moves since, and what its SGF record says of it.
#[pyclass(module = "pathozero", from_py_object, eq)]
#[derive(Clone, PartialEq)]
pub struct Record(pub sgf::Record);

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (start, *, plague=None, doctor=None, comment=None))]
    fn new(
        start: Position,
        plague: Option<String>,
        doctor: Option<String>,
        comment: Option<String>,
    ) -> Self {
        let mut record = sgf::Record::new(History::new(start.0));
        (record.plague, record.doctor, record.comment) = (plague, doctor, comment);
        Self(record)
    }

    /// The games in an SGF file. An OSError names the first mistake in it.
    #[staticmethod]
    #[pyo3(signature = (path, *, turn_limit=99, voluntary_pass=false))]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        turn_limit: u16,
        voluntary_pass: bool,
    ) -> PyResult<Vec<Self>> {
        let rules = options(turn_limit, voluntary_pass)?;
        let games = py.detach(|| sgf::read_file(path, rules));
        games.into_iter().map(|game| game.map(Self).map_err(library_error)).collect()
    }

    /// The one game in an SGF text. A ValueError names its first mistake.
    #[staticmethod]
    #[pyo3(signature = (text, *, turn_limit=99, voluntary_pass=false))]
    fn from_sgf(text: &str, turn_limit: u16, voluntary_pass: bool) -> PyResult<Self> {
        let games = sgf::read(text, options(turn_limit, voluntary_pass)?);
        match <[_; 1]>::try_from(games) {
            Ok([game]) => game.map(Self).map_err(value_error),
            Err(games) => Err(value_error(format!("the text holds {} games", games.len()))),
        }
    }

    /// Its SGF text. Several texts in a row make a file of several games.
    fn to_sgf(&self) -> PyResult<String> {
        self.0.to_sgf().map_err(library_error)
    }

    /// The position after the last move.
    #[getter]
    fn position(&self) -> Position {
        Position(*self.0.game.current())
    }

    /// Each position, from the first to the current one.
    #[getter]
    fn positions(&self) -> Vec<Position> {
        self.0.game.positions().map(Position).collect()
    }

    /// The moves. A game that was read begins with its set-up choices.
    #[getter]
    fn moves(&self) -> Vec<Move> {
        Move::line(*self.0.game.start(), self.0.game.moves())
    }

    /// The side that won, on the board or because the other gave up or forfeited, or None.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.0.winner().map(Side::name)
    }

    /// Who played the Plague.
    #[getter]
    fn plague(&self) -> Option<&str> {
        self.0.plague.as_deref()
    }

    /// Who played the Doctor.
    #[getter]
    fn doctor(&self) -> Option<&str> {
        self.0.doctor.as_deref()
    }

    /// A comment on the game as a whole.
    #[getter]
    fn comment(&self) -> Option<&str> {
        self.0.comment.as_deref()
    }

    /// If some of its text could not be decoded, the cause and the cure.
    #[getter]
    fn warning(&self) -> Option<&str> {
        self.0.warning.as_deref()
    }

    /// Adds a move or its text. A ValueError says why it is not legal, and nothing changes.
    fn play(&mut self, r#move: Named) -> PyResult<()> {
        let legal = r#move.legal_in(self.0.game.current())?;
        self.0.game.play_unchecked(legal);
        Ok(())
    }

    /// Takes back the last move, and returns it.
    fn undo(&mut self) -> PyResult<Move> {
        let last =
            self.moves().pop().ok_or_else(|| value_error("there is no move to take back"))?;
        self.0.game = self.0.game.truncated(self.0.game.moves().len() - 1);
        Ok(last)
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Bound::new(py, self.position())?.call_method0("_repr_svg_")
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    fn __repr__(&self) -> String {
        format!("<Record of {} moves>", self.0.game.moves().len())
    }
}
