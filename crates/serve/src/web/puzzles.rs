//! Proved wins to find, and the solver that defends them.

use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use pathozero_data::{Proved, read_shard_from};
use pathozero_inference::solver::{OutOfNodes, Solver};
use pathozero_rules::{Game, Move, Position, Seat};
use serde::{Deserialize, Serialize};

use super::line::{Line, spell};
use super::name::Name;
use super::problem::Problem;
use super::trace::Trace;

/// The most turns that a puzzle takes.
const DEEPEST: u8 = 3;
/// Bounds the work for one request, whatever position it brings.
const SOLVER_NODES: u64 = 20_000_000;

/// The wins in 1, 2 and so on.
pub static SUITE: LazyLock<Vec<Vec<Position>>> = LazyLock::new(|| {
    let shard = include_bytes!("../../assets/puzzles.shard").as_slice();
    let samples = read_shard_from(shard, Path::new("puzzles")).expect("the suite is sound");
    let wins_in = |depth| {
        let wins = samples.iter().filter(|sample| sample.proved == Some(Proved::Win(depth)));
        wins.map(|sample| sample.position).collect()
    };
    (1..=DEEPEST).map(wins_in).collect()
});

/// Both count from 1.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct PuzzleId {
    depth: usize,
    number: usize,
}

impl PuzzleId {
    pub fn start(self) -> Result<Line, Problem> {
        let find = || SUITE.get(self.depth.checked_sub(1)?)?.get(self.number.checked_sub(1)?);
        find().map(|&start| start.into()).ok_or_else(no_such_puzzle)
    }
}

fn no_such_puzzle() -> Problem {
    Problem::new("NoSuchPuzzle", "there is no such puzzle")
}

/// A puzzle, and the moves made in it. Whoever moves first must win within `depth` turns.
#[derive(Debug, Deserialize)]
pub struct Attempt {
    line: Line,
    depth: u8,
}

#[derive(Debug, Serialize)]
pub struct Defence {
    /// Whether the win has slipped away.
    refuted: bool,
    /// A move that escapes, or else the one that holds out longest.
    reply: Vec<Name>,
}

impl Attempt {
    /// A way to finish the turn that wins in time, if the attacker is to move and has one.
    pub fn solve(&self, stop: &AtomicBool) -> Result<Option<Trace>, Problem> {
        let (position, mut judge) = self.judge(stop)?;
        if position.mover() != judge.attacker {
            return Ok(None);
        }
        let endings = self.line.ways_to_finish(&position)?;
        for turns_after in 0..judge.turns_left {
            for (&candidate, cells) in &endings {
                if judge.wins_within(&position.after(candidate), turns_after)? {
                    return Ok(Some(Trace::of(&position, cells)?));
                }
            }
        }
        Ok(None)
    }

    /// The answer to the attacker's last turn.
    pub fn defend(&self, stop: &AtomicBool) -> Result<Defence, Problem> {
        let (position, mut judge) = self.judge(stop)?;
        // When the time is up any reply would do, but one that also stops the next turn shows more.
        let is_late = judge.turns_left == 0;
        judge.turns_left = judge.turns_left.max(1);
        let mut longest: Option<(u8, Move)> = None;
        for reply in position.winning_move().into_iter().chain(position.legal_moves()) {
            let Some(turns) = judge.turns_to_win(&position.after(reply))? else {
                return Ok(Defence { refuted: true, reply: spell(&position, reply) });
            };
            longest = longest.max(Some((turns, reply)));
        }
        let (_, reply) = longest.expect("a game that is not over has a move");
        Ok(Defence { refuted: is_late, reply: spell(&position, reply) })
    }

    fn judge<'a>(&self, stop: &'a AtomicBool) -> Result<(Position, Judge<'a>), Problem> {
        let game = self.line.replay_unfinished()?;
        if self.depth > DEEPEST || game.start().setup_step().is_some() {
            return Err(no_such_puzzle());
        }
        let turns_left = usize::from(self.depth).saturating_sub(game.moves().len().div_ceil(2));
        let (attacker, solver) = (game.start().mover(), Solver::new(SOLVER_NODES));
        Ok((*game.current(), Judge { solver, attacker, turns_left: turns_left as u8, stop }))
    }
}

struct Judge<'a> {
    solver: Solver<Position>,
    attacker: Seat,
    turns_left: u8,
    stop: &'a AtomicBool,
}

impl Judge<'_> {
    fn turns_to_win(&mut self, position: &Position) -> Result<Option<u8>, OutOfNodes> {
        for turns in 1..=self.turns_left {
            if self.wins_within(position, turns)? {
                return Ok(Some(turns));
            }
        }
        Ok(None)
    }

    /// No question looks further than two turns ahead, so to stop between them is prompt.
    fn wins_within(&mut self, position: &Position, turns: u8) -> Result<bool, OutOfNodes> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(OutOfNodes);
        }
        self.solver.wins_within(position, self.attacker, turns)
    }
}
