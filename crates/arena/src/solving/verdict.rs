//! Who wins a Pathogen position, as results show it.

use std::fmt;

use pathozero_inference::prover::{Finding, Win};
use pathozero_inference::solver::Solution;
use pathozero_rules::{Game, Move, Outcome, Position, Seat, Side};
use serde::{Deserialize, Serialize};

/// What is proved of a position, with turns spelt as in GTP. It serialises as `solve --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// The distinct positions after the mover's turn, or after its set-up choice.
    successors: usize,
    proof: Claim,
    /// A turn that wins.
    #[serde(rename = "move")]
    winning_turn: Option<String>,
    /// The fewest turns of the winner's, if that is known: 0 in a game that is already won.
    depth: Option<u8>,
    /// The most that the proof takes.
    within: Option<u16>,
    /// Whether neither side can force a win.
    drawn: bool,
    mover: Side,
    stage: Stage,
    /// One spelling of each turn that wins soonest, if the depth is known.
    winning_turns: Vec<String>,
    /// The proof's play against the longest defence.
    main_line: Vec<String>,
    /// The prover's work.
    nodes: u64,
}

/// For the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Claim {
    Win,
    Loss,
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Setup,
    Playing,
    Over,
}

impl Verdict {
    /// What is known without a search.
    pub fn unsearched(position: &Position) -> Self {
        let stage = match position.outcome() {
            Some(_) => Stage::Over,
            None if position.setup_step().is_some() => Stage::Setup,
            None => Stage::Playing,
        };
        let open = Self {
            successors: position.legal_moves().len(),
            proof: Claim::Open,
            winning_turn: None,
            depth: None,
            within: None,
            drawn: position.outcome() == Some(Outcome::Draw),
            mover: position.side_to_move(),
            stage,
            winning_turns: Vec::new(),
            main_line: Vec::new(),
            nodes: 0,
        };
        match position.outcome() {
            Some(Outcome::Win(winner)) => {
                Self { depth: Some(0), ..open.won(position, winner, 0, &[]) }
            }
            _ => open,
        }
    }

    /// What the exact solver found.
    pub fn solved(
        position: &Position,
        Solution { proof, winning_moves, main_line }: &Solution<Move>,
    ) -> Self {
        Self {
            depth: Some(proof.depth),
            winning_turns: winning_moves
                .iter()
                .filter_map(|&turn| position.move_text(turn))
                .collect(),
            ..Self::unsearched(position).won(position, proof.winner, proof.depth.into(), main_line)
        }
    }

    /// What a prover found in so many `nodes`, when it was asked about both sides.
    pub fn proved(position: &Position, finding: &Finding<Move>, nodes: u64) -> Self {
        let open = Self { nodes, ..Self::unsearched(position) };
        match finding {
            Finding::Win(Win { winner, strategy }) => {
                open.won(position, *winner, strategy.depth(), &strategy.main_line(position))
            }
            Finding::NoWin => Self { drawn: true, ..open },
            Finding::Open => open,
        }
    }

    fn won(self, position: &Position, winner: Seat, within: u16, line: &[Move]) -> Self {
        let (main_line, wins) =
            (position.line_text(line).unwrap_or_default(), winner == position.mover());
        Self {
            proof: if wins { Claim::Win } else { Claim::Loss },
            winning_turn: main_line.first().filter(|_| wins).cloned(),
            within: Some(within),
            main_line,
            ..self
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (successors, mover) = (self.successors, self.mover.name());
        let proof = if self.proof == Claim::Win { "win" } else { "loss" };
        match (self.stage, self.within) {
            (Stage::Over, None) => return write!(f, "the game is over: a draw"),
            (Stage::Over, Some(_)) => return write!(f, "the game is over: a {proof} for {mover}"),
            (Stage::Setup, _) => {
                write!(f, "the set-up is unfinished; {mover} has {successors} choices")?;
            }
            (Stage::Playing, _) => write!(f, "{mover} to move, {successors} successors")?,
        }
        match (self.depth, self.within) {
            (Some(depth), _) => write!(f, ": {proof} in {depth}")?,
            (None, Some(within)) => write!(f, ": {proof} within {within}")?,
            _ if self.drawn => return write!(f, ": neither side can force a win"),
            _ if self.stage == Stage::Setup && self.nodes == 0 => return Ok(()),
            _ => return write!(f, ": open"),
        }
        write!(f, "\n  main line     {}", self.main_line.join(" "))?;
        let turns =
            if self.depth.is_some() { &self.winning_turns } else { self.winning_turn.as_slice() };
        turns.iter().try_for_each(|turn| write!(f, "\n  winning turn  {turn}"))
    }
}
