//! A position with its targets.

use pathozero_data::{self as data, GameId, MoveTarget, Policy, SearchTarget, samples_of_game};
use pathozero_rules::{self as rules, Game, History, MoverValue, Outcome};
use pathozero_selfplay::DEFAULT_LAMBDA;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyMapping, PyString};

use crate::convert::{share, value_error};
use crate::moves::{Move, Named, Weighted};
use crate::position::Position;
use crate::record::Record;

/// A mean of values can be rounded to a little more than 1.
const MOST_VALUE: f32 = 1.001;

/// A position, with what a network should learn about it. It never changes.
///
/// `value` is the mover's expected result, from -1 to 1. `policy` is a dictionary from moves to
/// weights, a set of moves that are all right, or None. `outcome` is the mover's real result, 1, 0
/// or -1, and by default the sign of the value. Samples of one `game` are held out together.
#[pyclass(module = "pathozero", frozen, from_py_object, eq)]
#[derive(Clone, PartialEq)]
pub struct Sample(pub data::Sample<rules::Position>);

/// `pathozero.Choice`
#[derive(FromPyObject)]
struct Choice<'py> {
    policy: Bound<'py, PyMapping>,
    value: Option<f32>,
}

#[pymethods]
impl Sample {
    #[new]
    #[pyo3(signature = (position, *, value, policy=None, outcome=None, game=None))]
    fn new(
        position: Position,
        value: f32,
        policy: Option<&Bound<'_, PyAny>>,
        outcome: Option<f32>,
        game: Option<u64>,
    ) -> PyResult<Self> {
        let Position(position) = position;
        if position.outcome().is_some() {
            return Err(value_error("the game is over, so there is nothing to learn"));
        }
        let outcome = match checked(outcome.unwrap_or(value))?.0 {
            0.0 => Outcome::Draw,
            0.0.. => Outcome::Win(position.mover()),
            _ => Outcome::Win(position.mover().opponent()),
        };
        let game = game.map_or_else(|| GameId::of(&History::new(position)), GameId);
        let (value, end, proved) = (checked(value)?, None, None);
        Self(data::Sample { game, position, policy: Policy::None, value, outcome, end, proved })
            .with_policy(policy)
    }

    /// A sample for each move of a finished game, as self-play makes them.
    ///
    /// `choices` has a `Choice` for each move. Without them, the policy target is the move played.
    /// The value target is the outcome, blended with the choices' values; `lambda_` is how much of
    /// it comes from later in the game, and is the command's own by default.
    #[staticmethod]
    #[pyo3(signature = (record, choices=None, *, lambda_=None))]
    fn of_game(
        record: Record,
        choices: Option<Vec<Choice<'_>>>,
        lambda_: Option<f64>,
    ) -> PyResult<Vec<Self>> {
        let (game, moves) = (&record.0.game, record.0.game.moves().len());
        if game.current().outcome().is_none() {
            return Err(value_error("the game is not over, so it has no outcome to learn"));
        }
        if let Some(given) = choices.as_ref().map(Vec::len).filter(|&given| given != moves) {
            return Err(value_error(format!("there are {moves} moves, but {given} choices")));
        }
        let search = |(choice, position): (Choice<'_>, rules::Position)| {
            let value = choice.value.map(checked).transpose()?;
            Ok(SearchTarget { policy: weighted(&choice.policy, &position)?, value })
        };
        let searches = choices.into_iter().flatten().zip(game.positions()).map(search);
        let lambda = share("lambda_", lambda_.unwrap_or(DEFAULT_LAMBDA))? as f32;
        let samples = samples_of_game(game, &searches.collect::<PyResult<Vec<_>>>()?, lambda);
        samples.into_iter().map(Self::verified).collect()
    }

    /// The same sample with another policy target.
    fn with_policy(&self, policy: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let position = &self.0.position;
        let policy = match policy {
            None => Policy::None,
            Some(it) if let Ok(it) = it.cast() => Policy::Weighted(weighted(it, position)?),
            Some(it) if it.is_instance_of::<PyString>() => {
                return Err(value_error(
                    "a policy is a dictionary or a set of moves, not one text",
                ));
            }
            Some(it) => {
                let answers = it.try_iter()?.map(|it| it?.extract::<Named>()?.legal_in(position));
                let mut answers = answers.collect::<PyResult<Vec<_>>>()?;
                // A set's order changes from one process to the next.
                answers.sort_unstable();
                answers.dedup();
                Policy::AnyOf(answers)
            }
        };
        Self::verified(data::Sample { policy, ..self.0.clone() })
    }

    /// The same sample with another value target.
    fn with_value(&self, value: f32) -> PyResult<Self> {
        Ok(Self(data::Sample { value: checked(value)?, ..self.0.clone() }))
    }

    /// A position in which the game is not over.
    #[getter]
    fn position(&self) -> Position {
        Position(self.0.position)
    }

    /// The probability of each move that has any, or the set of right moves, or None.
    #[getter]
    fn policy<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (position, legal) = (self.0.position, self.0.position.legal_moves());
        let Some(target) = self.0.move_target(&legal) else { return Ok(None) };
        Ok(Some(match target {
            MoveTarget::Distribution(shares) => {
                let likely = legal.into_iter().zip(shares).filter(|&(_, share)| share > 0.0);
                Weighted(position, likely.collect()).into_bound_py_any(py)?
            }
            MoveTarget::AnyOf(is_right) => {
                let right = legal.into_iter().zip(is_right).filter(|&(_, is_right)| is_right);
                PyFrozenSet::new(py, right.map(|(it, _)| Move::new(position, it)))?.into_any()
            }
        }))
    }

    /// The value target.
    #[getter]
    fn value(&self) -> f32 {
        self.0.value.0
    }

    /// The mover's result: 1, 0 or -1.
    #[getter]
    fn outcome(&self) -> f32 {
        self.0.outcome.value().for_mover(self.0.position.mover()).0
    }

    /// The depth of a proved win, minus that of a proved loss, or else 0.
    #[getter]
    fn proved(&self) -> i16 {
        self.0.signed_depth()
    }

    /// The last position of its game, from which the forecasts' targets come, or None.
    #[getter]
    fn end(&self) -> Option<Position> {
        self.0.end.map(Position)
    }

    /// The id of its game.
    #[getter]
    fn game(&self) -> u64 {
        self.0.game.0
    }

    fn __repr__(&self) -> String {
        format!("<Sample at turn {}, value {:+.2}>", self.0.position.turns_played(), self.value())
    }
}

impl Sample {
    fn verified(sample: data::Sample<rules::Position>) -> PyResult<Self> {
        sample.verify().map(|()| Self(sample)).map_err(value_error)
    }
}

fn checked(value: f32) -> PyResult<MoverValue> {
    let refusal = || value_error(format!("a value must be from -1 to 1, and one is {value}"));
    (value.abs() <= MOST_VALUE).then_some(MoverValue(value)).ok_or_else(refusal)
}

/// Two spellings of one move add up.
fn weighted(
    policy: &Bound<'_, PyMapping>,
    position: &rules::Position,
) -> PyResult<Vec<(rules::Move, f32)>> {
    let mut weights = std::collections::BTreeMap::new();
    for entry in policy.items()? {
        let (named, weight): (Named, f32) = entry.extract()?;
        if !(0.0..=f32::MAX).contains(&weight) {
            return Err(value_error(format!("a move's weight cannot be {weight}")));
        }
        *weights.entry(named.legal_in(position)?).or_default() += weight;
    }
    Ok(weights.into_iter().collect())
}
