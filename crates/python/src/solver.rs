//! Forced wins.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use pathozero_arena::solving::{Proving, Solving};
use pathozero_inference::prover::Limits;
use pathozero_inference::solver::Solver;
use pathozero_rules::{History, Side};
use pyo3::prelude::*;

use crate::convert::{plain, runtime_error, value_error};
use crate::desk::{Desk, Job};
use crate::moves::Move;
use crate::network::Judge;
use crate::position::Position;

/// Before the prover, the exact solver looks this far, which takes it no time to speak of.
const EXACT_DEPTH: u8 = 2;

type Solution = (&'static str, u8, Vec<Move>, Vec<Move>);

#[pyfunction]
pub fn solve(py: Python<'_>, position: Position, depth: u8) -> PyResult<Option<Solution>> {
    let Position(position) = position;
    if position.setup_step().is_some() {
        return Err(value_error("the set-up is unfinished, and depths count only turns"));
    }
    let solution = Desk::new().run(py, None, |line| {
        let mut solver = Solver::new(u64::MAX).stopped_by(Arc::clone(&line.stop));
        solver.solve(&position, depth).map_err(runtime_error)
    })?;
    Ok(solution.map(|it| {
        let wins = it.winning_moves.iter().map(|&win| Move::new(position, win)).collect();
        (
            Side::from(it.proof.winner).name(),
            it.proof.depth,
            wins,
            Move::line(position, &it.main_line),
        )
    }))
}

#[pyfunction]
pub fn prove(
    py: Python<'_>,
    job: Job,
    positions: Vec<Position>,
    judge: Judge,
    nodes: Option<u64>,
    ms: Option<u64>,
    memory: Option<usize>,
) -> PyResult<Bound<'_, PyAny>> {
    let games: Vec<_> = positions.iter().map(|position| History::new(position.0)).collect();
    let (time, memory) = (ms.map(Duration::from_millis), memory.unwrap_or(Limits::MEMORY));
    let mut verdicts = Vec::new();
    job.run(py, |line| {
        let (network, backend) = (&judge.weights(line), &Judge::backend([&judge]));
        let proving = Some(Proving { network, backend, limits: Limits { nodes, time, memory } });
        let solving = Solving { depth: EXACT_DEPTH, proving, certifies: false };
        let done = solving.run(&games, line, |solved| {
            verdicts.push(solved.verdict);
            ControlFlow::Continue(())
        });
        done.map_err(runtime_error)
    })?;
    plain(py, &verdicts)
}
