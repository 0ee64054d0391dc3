//! What the solver says about a Pathogen position, as results show it.

use std::fmt;

use pathozero_inference::solver::solve;
use pathozero_rules::{Game, Move, Outcome, Position, Side};
use serde::Serialize;

/// A position's proof, with turns spelt as in GTP.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    /// The distinct positions after the mover's turn, or after its set-up choice.
    pub successors: usize,
    /// `"win"`, `"loss"` or `"open"`, for the mover.
    pub proof: &'static str,
    /// The fewest turns of the winner's: 0 in a game that is already won.
    pub depth: Option<u8>,
    /// `"plague"` or `"doctor"`.
    pub mover: &'static str,
    /// `"setup"`, `"playing"` or `"over"`. Only a game in play is searched.
    pub stage: &'static str,
    /// One spelling of each turn that wins soonest.
    pub winning_turns: Vec<String>,
    /// The fastest win against the longest defence.
    pub main_line: Vec<String>,
}

impl Verdict {
    /// Solves `position` to `max_depth` turns of the winner's.
    pub fn of(position: &Position, max_depth: u8) -> Self {
        let open = Self {
            successors: position.legal_moves().len(),
            proof: "open",
            depth: None,
            mover: if position.side_to_move() == Side::Plague { "plague" } else { "doctor" },
            stage: "playing",
            winning_turns: Vec::new(),
            main_line: Vec::new(),
        };
        let result = |winner| if winner == position.mover() { "win" } else { "loss" };
        match position.outcome() {
            Some(Outcome::Win(winner)) => {
                Self { proof: result(winner), depth: Some(0), stage: "over", ..open }
            }
            Some(Outcome::Draw) => Self { stage: "over", ..open },
            None if position.setup_step().is_some() => Self { stage: "setup", ..open },
            None => {
                let Some(solution) = solve(position, max_depth) else { return open };
                let from_here = |&turn: &Move| spell_and_play(&mut { *position }, turn);
                let mut line = *position;
                let in_line = |&turn: &Move| spell_and_play(&mut line, turn);
                Self {
                    proof: result(solution.proof.winner),
                    depth: Some(solution.proof.depth),
                    winning_turns: solution.winning_moves.iter().map(from_here).collect(),
                    main_line: solution.main_line.iter().map(in_line).collect(),
                    ..open
                }
            }
        }
    }
}

fn spell_and_play(position: &mut Position, legal_move: Move) -> String {
    let decisions = position.decisions(legal_move).into_iter().flatten();
    position.play_unchecked(legal_move);
    decisions.map(|decision| decision.to_string()).collect::<Vec<_>>().join(",")
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { successors, proof, mover, .. } = self;
        match (self.stage, self.depth) {
            ("setup", _) => write!(f, "the set-up is unfinished; {mover} has {successors} choices"),
            ("over", None) => write!(f, "the game is over: a draw"),
            ("over", Some(_)) => write!(f, "the game is over: a {proof} for {mover}"),
            (_, None) => write!(f, "{mover} to move, {successors} successors: open"),
            (_, Some(depth)) => {
                write!(f, "{mover} to move, {successors} successors: {proof} in {depth}")?;
                write!(f, "\n  main line     {}", self.main_line.join(" "))?;
                self.winning_turns.iter().try_for_each(|turn| write!(f, "\n  winning turn  {turn}"))
            }
        }
    }
}
