//! Forced wins.

use std::sync::Arc;

use pathozero_inference::solver::Solver;
use pathozero_rules::Side;
use pyo3::prelude::*;

use crate::convert::{runtime_error, value_error};
use crate::desk::Desk;
use crate::moves::Move;
use crate::position::Position;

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
