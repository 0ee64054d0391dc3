//! A position of Pathogen.

use numpy::PyArrayDyn;
use pathozero_rules::{
    self as rules, Cells, Game, PackedInputs, PolicyIndices, Rules, Side, Stack, Stacks, Terrain,
    World, seeded_rng,
};
use pyo3::prelude::*;

use crate::convert::{Floats, array, runtime_error, value_error, winner};
use crate::encoding::Encoding;
use crate::moves::{Move, Named};

const BOARD: [usize; 2] = [6, 6];

/// A legal position, during the set-up or between turns. It never changes, and can be a key.
///
/// `Position.start(seed)` is ready for the first turn. `Position(terrain)` is an empty board before
/// the nine set-up choices, where `terrain` is six rows such as "bbwbww", joined by "/".
#[pyclass(module = "pathozero", frozen, from_py_object, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(pub rules::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (terrain, *, turn_limit=99, voluntary_pass=false))]
    fn new(terrain: &str, turn_limit: u16, voluntary_pass: bool) -> PyResult<Self> {
        let terrain: Terrain = terrain.parse().map_err(value_error)?;
        Ok(Self(rules::Position::new(terrain, options(turn_limit, voluntary_pass)?)))
    }

    /// A generated terrain with a finished random set-up.
    #[staticmethod]
    fn start(seed: u64) -> Self {
        Self(rules::Position::start(&mut seeded_rng(&[seed])))
    }

    /// A generated terrain before the first set-up choice.
    #[staticmethod]
    fn bare(seed: u64) -> Self {
        Self(rules::Position::bare(&mut seeded_rng(&[seed])))
    }

    /// The side that makes the next set-up choice or takes the next turn: "plague" or "doctor".
    #[getter]
    fn mover(&self) -> &'static str {
        self.0.side_to_move().name()
    }

    /// The turns played so far.
    #[getter]
    fn turns(&self) -> u32 {
        self.0.turns_played()
    }

    /// The turn after which a game that nobody has won is a draw.
    #[getter]
    fn turn_limit(&self) -> u16 {
        self.0.rules().turn_limit
    }

    /// Whether set-up choices are still to be made.
    #[getter]
    fn in_setup(&self) -> bool {
        self.0.setup_step().is_some()
    }

    /// Whether the game is won or drawn.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// The side that has won, or None.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.0.outcome().and_then(winner)
    }

    /// The terrain, as the constructor takes it.
    #[getter]
    fn terrain(&self) -> String {
        self.0.terrain().to_string()
    }

    /// Whether each cell is white, indexed [column, row].
    #[getter]
    fn white<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        let is_white = |cell| self.0.terrain().world(cell) == World::White;
        array(py, &BOARD, Cells::ALL.iter().map(is_white).collect())
    }

    /// Each cell's markers, indexed [column, row]. The Doctor's are negative, and ±6 is a settlement.
    #[getter]
    fn stacks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i8>>> {
        let signed = |side, height: u8| [1, -1][side] * height as i8;
        let height = |cell| match self.0.stacks().at(cell) {
            Stack::Empty => 0,
            Stack::Markers(side, markers) => signed(side, markers),
            Stack::Settlement(side) => signed(side, Stacks::SETTLED),
        };
        array(py, &BOARD, Cells::ALL.iter().map(height).collect())
    }

    /// The cells of a side's pieces. A cell is its column and its row, from "aa" to "ff".
    fn pieces(&self, side: &str) -> PyResult<Vec<String>> {
        Ok(self.0.pieces(side_named(side)?).iter().map(|cell| cell.to_string()).collect())
    }

    /// The panel cell of a side's token, from "gg" to "kk", or None during the set-up.
    fn token(&self, side: &str) -> PyResult<Option<String>> {
        Ok(self.0.token(side_named(side)?).map(|cell| cell.to_string()))
    }

    /// One move for each position that the mover can bring about, and none once the game is over.
    fn legal_moves(&self) -> Vec<Move> {
        self.0.legal_moves().into_iter().map(|legal| Move::new(self.0, legal)).collect()
    }

    /// A move that wins at once, or None.
    fn winning_move(&self) -> Option<Move> {
        self.0.winning_move().map(|win| Move::new(self.0, win))
    }

    /// The legal move that `text` spells. A ValueError names the rule that it breaks.
    fn parse_move(&self, text: String) -> PyResult<Move> {
        Ok(Move::new(self.0, Named::Text(text).legal_in(&self.0)?))
    }

    /// The position after a move or its text. A ValueError says why it is not legal.
    fn after(&self, r#move: Named) -> PyResult<Self> {
        Ok(Self(self.0.after(r#move.legal_in(&self.0)?)))
    }

    /// The position under one of the game's symmetries, of which number 0 changes nothing.
    fn transformed(&self, symmetry: usize) -> PyResult<Self> {
        let count = rules::Position::SYMMETRIES;
        let refusal = || value_error(format!("a symmetry must be below {count}"));
        (symmetry < count).then(|| Self(self.0.transformed(symmetry))).ok_or_else(refusal)
    }

    /// A network's inputs, from the mover's side: the planes, indexed [column, row, plane], and
    /// the globals.
    #[pyo3(signature = (encoding=None))]
    fn encode<'py>(
        &self,
        py: Python<'py>,
        encoding: Option<Encoding>,
    ) -> PyResult<(Floats<'py>, Floats<'py>)> {
        let encoding = encoding.unwrap_or(Encoding::CURRENT);
        let (sizes, mut inputs) = (encoding.sizes(), PackedInputs::new(encoding.sizes()));
        inputs.encode(encoding.0, &self.0);
        let (planes, globals) = inputs.unpacked();
        Ok((
            array(py, &[sizes.height, sizes.width, sizes.planes], planes)?,
            array(py, &[sizes.globals], globals)?,
        ))
    }

    /// For each of the legal moves, the places in the policy vector whose sum is its logit.
    #[pyo3(signature = (encoding=None))]
    fn move_indices(&self, encoding: Option<Encoding>) -> Vec<Vec<u32>> {
        let (encoder, mut indices) =
            (encoding.unwrap_or(Encoding::CURRENT).0, PolicyIndices::default());
        encoder.index_moves(&self.0, &self.0.legal_moves(), &mut indices);
        indices.moves().map(<[u32]>::to_vec).collect()
    }

    #[staticmethod]
    fn _unpickle(state: &[u8]) -> PyResult<Self> {
        postcard::from_bytes(state).map(Self).map_err(value_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        let state = postcard::to_stdvec(&self.0).map_err(runtime_error)?;
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (state,)))
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("pathozero._drawing")?.call_method1("draw", (*self,))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Position: {}>", self.__str__().lines().last().unwrap_or_default())
    }
}

pub fn options(turn_limit: u16, voluntary_pass: bool) -> PyResult<Rules> {
    let rules = Rules::default().with_turn_limit(turn_limit).with_voluntary_pass(voluntary_pass);
    (turn_limit > 0).then_some(rules).ok_or_else(|| value_error("`turn_limit` must be at least 1"))
}

fn side_named(name: &str) -> PyResult<Side> {
    let unknown = || value_error(format!("a side is \"plague\" or \"doctor\", and not {name:?}"));
    Side::BOTH.into_iter().find(|side| side.name() == name).ok_or_else(unknown)
}
