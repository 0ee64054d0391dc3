//! The commands that play games and judge networks.

use std::path::PathBuf;

use pathozero_arena::evaluation::{AssessError, Model, PuzzleSearch, assess};
use pathozero_arena::matches::{Book, MatchError, RecordedMatch};
use pathozero_arena::rating::{Competitor, RateError, Schedule, Tournament};
use pathozero_arena::stats::Sprt;
use pathozero_data::dataset::{Dataset, Grouping};
use pathozero_inference::bundled_network;
use pathozero_rules::Position;
use pathozero_selfplay::{DEFAULT_LAMBDA, SelfPlayError, SelfPlayJob};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::convert::{os_error, plain, runtime_error, share, value_error};
use crate::desk::Job;
use crate::network::Judge;
use crate::player::Blueprint;

/// A result as `--json` gives it, and as people read it.
type Reported<'py> = (Bound<'py, PyAny>, String);

#[pyfunction]
pub fn selfplay(
    py: Python<'_>,
    job: Job,
    player: Blueprint,
    out: PathBuf,
    games: u32,
    seed: u64,
    sgf: Option<PathBuf>,
    lambda_: Option<f64>,
    setup_share: f64,
) -> PyResult<(u64, u64, Option<f32>)> {
    if player.choose.is_some() {
        return Err(PyTypeError::new_err("a function's games go through `Sample.of_game`"));
    }
    let totals = job.run(py, |line| {
        let games = SelfPlayJob {
            spec: &player.explorer_spec()?,
            factory: &player.entrant(line)?.factory,
            games: games.into(),
            seed,
            lambda: share("lambda_", lambda_.unwrap_or(DEFAULT_LAMBDA))?,
            setup_share: share("setup_share", setup_share)?,
            out: &out,
            sgf: sgf.as_deref(),
            backend: &Judge::backend(&player.judge),
        };
        games.run(line).map_err(|error| match error {
            SelfPlayError::File(cause) => os_error(cause),
            other => runtime_error(other),
        })
    })?;
    Ok((totals.games, totals.samples, totals.first_seat_score()))
}

/// `pathozero._arena.Terms`
#[derive(FromPyObject)]
pub struct Terms {
    pairs: u32,
    seed: u64,
    book: Option<PathBuf>,
    play_setup: bool,
    out: Option<PathBuf>,
}

impl Terms {
    fn checked_book(&self) -> PyResult<Option<Book<Position>>> {
        if self.pairs == 0 {
            return Err(value_error("`pairs` must be at least 1"));
        }
        if self.book.is_some() && self.play_setup {
            return Err(value_error("give `book` or `play_setup`, and not both"));
        }
        Book::chosen(self.book.as_deref(), self.play_setup, self.out.as_deref()).map_err(os_error)
    }
}

#[pyfunction]
pub fn play_match(
    py: Python<'_>,
    job: Job,
    players: [Blueprint; 2],
    terms: Terms,
    sprt: Option<[f64; 4]>,
    sgf: Option<PathBuf>,
) -> PyResult<Reported<'_>> {
    let sprt = sprt.map(|[elo0, elo1, alpha, beta]| Sprt { elo0, elo1, alpha, beta });
    sprt.iter().try_for_each(Sprt::validate).map_err(value_error)?;
    let summary = job.run(py, |line| {
        let book = terms.checked_book()?;
        let games = RecordedMatch {
            entrants: [&players[0].entrant(line)?, &players[1].entrant(line)?],
            backend: &Judge::backend(players.iter().flat_map(|player| &player.judge)),
            pairs: terms.pairs,
            seed: terms.seed,
            book: book.as_ref(),
            sprt,
        };
        games.run(terms.out.as_deref(), sgf.as_deref(), line).map_err(|error| match error {
            MatchError::File(cause) => os_error(cause),
            other => runtime_error(other),
        })
    })?;
    Ok((plain(py, &summary)?, summary.to_string()))
}

#[pyfunction]
pub fn rate(
    py: Python<'_>,
    job: Job,
    players: Vec<Blueprint>,
    terms: Terms,
    anchor: Option<String>,
) -> PyResult<Reported<'_>> {
    let ratings = job.run(py, |line| {
        let book = terms.checked_book()?;
        let competitor = |it: &Blueprint| it.entrant(line).map(Competitor::from);
        let tournament = Tournament {
            competitors: &players.iter().map(competitor).collect::<PyResult<Vec<_>>>()?,
            backend: &Judge::backend(players.iter().flat_map(|player| &player.judge)),
            schedule: Schedule::RoundRobin,
            anchor: anchor.as_deref(),
            pairs: terms.pairs,
            seed: terms.seed,
            book: book.as_ref(),
            nodes: None,
            confirmation_pairs: 0,
        };
        tournament.run(terms.out.as_deref(), line).map_err(|error| match error {
            RateError::TooFewPlayers | RateError::UnknownAnchor { .. } => value_error(error),
            RateError::File(_) | RateError::Match(MatchError::File(_)) => os_error(error),
            other => runtime_error(other),
        })
    })?;
    Ok((plain(py, &ratings)?, ratings.to_string()))
}

#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    job: Job,
    judge: Judge,
    name: PathBuf,
    data: Vec<PathBuf>,
    nodes: Option<u32>,
    seed: u64,
) -> PyResult<Bound<'_, PyAny>> {
    let assessments = job.run(py, |line| {
        let data = Dataset::open(&data).map_err(os_error)?;
        let models = [Model { path: name, weights: judge.weights(line) }];
        let search = nodes.map(|nodes| PuzzleSearch { nodes, seed });
        let backend = &Judge::backend([&judge]);
        assess(&models, &data, &Grouping::PATHOGEN, search, &bundled_network(), backend, line)
            .map_err(|error| match error {
                AssessError::Dataset(cause) => os_error(cause),
                AssessError::Device(cause) => runtime_error(cause),
            })
    })?;
    plain(py, &assessments[0])
}
