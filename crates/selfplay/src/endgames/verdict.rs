//! What the solver says about a Pathogen position, as results show it.

use std::fmt;

use pathozero_inference::solver::solve;
use pathozero_rules::{Game, Outcome, Position};
use serde::Serialize;

/// A position's proof, with turns spelt as in GTP. It serialises as `solve --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    /// The distinct positions after the mover's turn, or after its set-up choice.
    successors: usize,
    /// `"win"`, `"loss"` or `"open"`, for the mover.
    proof: &'static str,
    /// The fewest turns of the winner's: 0 in a game that is already won.
    depth: Option<u8>,
    mover: &'static str,
    stage: Stage,
    /// One spelling of each turn that wins soonest.
    winning_turns: Vec<String>,
    /// The fastest win against the longest defence.
    main_line: Vec<String>,
}

/// Only a game in play is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Setup,
    Playing,
    Over,
}

impl Verdict {
    /// Solves `position` to `max_depth` turns of the winner's.
    pub fn of(position: &Position, max_depth: u8) -> Self {
        let open = Self {
            successors: position.legal_moves().len(),
            proof: "open",
            depth: None,
            mover: position.side_to_move().name(),
            stage: Stage::Playing,
            winning_turns: Vec::new(),
            main_line: Vec::new(),
        };
        let result = |winner| if winner == position.mover() { "win" } else { "loss" };
        match position.outcome() {
            Some(Outcome::Win(winner)) => {
                Self { proof: result(winner), depth: Some(0), stage: Stage::Over, ..open }
            }
            Some(Outcome::Draw) => Self { stage: Stage::Over, ..open },
            None if position.setup_step().is_some() => Self { stage: Stage::Setup, ..open },
            None => {
                let Some(solution) = solve(position, max_depth) else { return open };
                let winning = solution.winning_moves.iter();
                Self {
                    proof: result(solution.proof.winner),
                    depth: Some(solution.proof.depth),
                    winning_turns: winning.filter_map(|&turn| position.move_text(turn)).collect(),
                    main_line: position.line_text(&solution.main_line).unwrap_or_default(),
                    ..open
                }
            }
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { successors, proof, mover, .. } = self;
        match (self.stage, self.depth) {
            (Stage::Setup, _) => {
                write!(f, "the set-up is unfinished; {mover} has {successors} choices")
            }
            (Stage::Over, None) => write!(f, "the game is over: a draw"),
            (Stage::Over, Some(_)) => write!(f, "the game is over: a {proof} for {mover}"),
            (Stage::Playing, None) => write!(f, "{mover} to move, {successors} successors: open"),
            (Stage::Playing, Some(depth)) => {
                write!(f, "{mover} to move, {successors} successors: {proof} in {depth}")?;
                write!(f, "\n  main line     {}", self.main_line.join(" "))?;
                self.winning_turns.iter().try_for_each(|turn| write!(f, "\n  winning turn  {turn}"))
            }
        }
    }
}
