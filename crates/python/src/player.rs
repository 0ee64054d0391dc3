//! Players: what Python says of one, and one that is at a game.

use std::sync::{Arc, Mutex, PoisonError};

use pathozero_arena::matches::Entrant;
use pathozero_inference::mcts::{Candidate, Proof};
use pathozero_inference::players::{LoadPlayerError, Patience};
use pathozero_inference::{Choice, Player, PlayerError, PlayerFactory, PlayerSpec};
use pathozero_rules::{self as rules, Game, History};
use pathozero_weights::Weights;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::{os_error, runtime_error, value_error, winner};
use crate::desk::{Desk, FAILED, Line};
use crate::moves::{Move, Named, Weighted};
use crate::network::{Function, Judge, function};
use crate::position::Position;
use crate::record::Record;

/// `pathozero._players.Blueprint`
#[derive(FromPyObject)]
pub struct Blueprint {
    name: String,
    /// As on the command line.
    spec: String,
    /// Takes the place of the weights that the spec names.
    pub judge: Option<Judge>,
    /// Takes the place of the spec.
    #[pyo3(from_py_with = optional_function)]
    pub choose: Option<Function>,
}

fn optional_function(object: &Bound<'_, PyAny>) -> PyResult<Option<Function>> {
    (!object.is_none()).then(|| function(object)).transpose()
}

impl Blueprint {
    pub fn explorer_spec(&self) -> PyResult<PlayerSpec> {
        PlayerSpec::parse_explorer(&self.spec).map_err(value_error)
    }

    fn spec(&self) -> PyResult<PlayerSpec> {
        self.spec.parse().map_err(value_error)
    }

    /// The player, as a job needs it.
    pub fn entrant(&self, line: &Line) -> PyResult<Entrant> {
        self.entrant_with(self.judge.as_ref().map(|it| it.identified(line)).transpose()?, line)
    }

    fn entrant_with(&self, weights: Option<Arc<Weights>>, line: &Line) -> PyResult<Entrant> {
        let mut entrant = if let Some(choose) = &self.choose {
            let player = ByFunction { choose: Arc::clone(choose), line: line.clone() };
            let factory = PlayerFactory::custom(move || player.clone());
            Entrant::new(self.spec.clone(), format!("python:{}", self.spec), factory)
        } else {
            match (self.spec()?, weights) {
                (spec @ PlayerSpec::Net { model: None, search }, Some(weights)) => {
                    let factory = PlayerFactory::network(weights, search);
                    Entrant::new(spec.to_string(), spec.to_string(), factory)
                }
                (_, Some(_)) => return Err(value_error("a network's player takes no `model`")),
                (spec, None) => {
                    let patience =
                        Patience { interrupted: Arc::clone(&line.stop), ..Patience::default() };
                    Entrant::load(&spec, &patience).map_err(|error| match error {
                        LoadPlayerError::Weights(cause) => os_error(cause),
                        LoadPlayerError::Engine(cause) => runtime_error(cause),
                    })?
                }
            }
        };
        entrant.name.clone_from(&self.name);
        Ok(entrant)
    }
}

#[derive(Clone)]
struct ByFunction {
    choose: Function,
    line: Line,
}

impl Player<rules::Position> for ByFunction {
    fn new_game(&mut self, _seed: u64) {}

    fn choose(
        &mut self,
        game: &History<rules::Position>,
    ) -> Result<Choice<rules::Move>, PlayerError> {
        let (choose, position) = (Arc::clone(&self.choose), *game.current());
        let chosen = self.line.ask(move |py| {
            choose.bind(py).call1((Position(position),))?.extract::<Named>()?.legal_in(&position)
        });
        chosen.map(Choice::bare).ok_or_else(|| PlayerError::Host(FAILED.to_owned()))
    }
}

type Proved = Option<(Option<&'static str>, u16)>;
type Considered = (Move, f32, u32, Option<f32>, Proved, Vec<Move>);

/// A player that is at a game.
#[pyclass(module = "pathozero._native")]
pub struct Seat {
    /// The lock is only to make it `Sync`.
    player: Mutex<Box<dyn Player<rules::Position>>>,
    desk: Desk,
    /// The position of the last choice.
    root: Option<rules::Position>,
    /// It may refer back to this player, as a method of the player's owner does.
    callback: Option<Function>,
}

#[pymethods]
impl Seat {
    #[new]
    fn new(py: Python<'_>, blueprint: Blueprint) -> PyResult<Self> {
        let desk = Desk::new();
        let player = desk.run(py, None, |line| {
            let weights = blueprint.judge.as_ref().map(|judge| judge.weights(line));
            let entrant = blueprint.entrant_with(weights, line)?;
            Ok(entrant.factory.player().stopped_by(Arc::clone(&line.stop)))
        })?;
        let callback = match blueprint.judge {
            Some(Judge::Network(network)) => Some(network.function),
            _ => blueprint.choose,
        };
        Ok(Self { player: player.into(), desk, root: None, callback })
    }

    fn new_game(&mut self, seed: u64) {
        self.root = None;
        self.player.get_mut().unwrap_or_else(PoisonError::into_inner).new_game(seed);
    }

    fn choose(&mut self, py: Python<'_>, game: Record) -> PyResult<(Move, Weighted, Option<f32>)> {
        let (game, player) =
            (game.0.game, self.player.get_mut().unwrap_or_else(PoisonError::into_inner));
        let position = *game.current();
        if position.outcome().is_some() {
            return Err(value_error("the game is over, so there is no move to make"));
        }
        self.root = None;
        let choice = self.desk.run(py, None, |_| player.choose(&game).map_err(runtime_error))?;
        self.root = Some(position);
        let value = choice.value.map(|value| value.0);
        Ok((Move::new(position, choice.chosen), Weighted(position, choice.policy), value))
    }

    fn analysis(&mut self) -> Option<(f32, u32, Proved, Vec<Considered>)> {
        let root = self.root?;
        let analysis = self.player.get_mut().unwrap_or_else(PoisonError::into_inner).analysis()?;
        let proved = |proof: Option<Proof>| proof.map(|it| (winner(it.outcome), it.plies));
        let considered = |it: Candidate<rules::Move>| {
            let (value, line) = (it.value.map(|value| value.0), Move::line(root, &it.line));
            (Move::new(root, it.choice), it.prior, it.visits, value, proved(it.proof), line)
        };
        let candidates = analysis.candidates.into_iter().map(considered).collect();
        Some((analysis.value.0, analysis.nodes, proved(analysis.proof), candidates))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.callback.as_deref())
    }
}
