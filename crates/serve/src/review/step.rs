//! What was found of one position.

use pathozero_inference::solver::Proof;
use pathozero_rules::{FirstSeatValue, Game, Move, Position, Seat};

use super::{BEST_MOVES, Candidate, Verdict};

/// The value of a position, and whether it is proved.
pub(super) type Finding = (FirstSeatValue, bool);

/// A position of a game, with its value and its best moves.
#[derive(Clone, Debug)]
pub struct Step {
    /// The position.
    pub position: Position,
    /// Its expected result.
    pub value: FirstSeatValue,
    /// Whether that is certain.
    pub proved: bool,
    /// The solver's proof of a win, at depth 0 once the game is won.
    pub proof: Option<Proof>,
    /// The moves, the search's favourite first: none once the game is over.
    pub candidates: Vec<Candidate>,
    /// The move that was played from here, if one was.
    pub played: Option<Move>,
    /// On that move, if it is a turn.
    pub verdict: Option<Verdict>,
}

impl Step {
    pub(super) fn new(position: Position) -> Self {
        let (value, candidates) = (FirstSeatValue::default(), Vec::new());
        Self {
            position,
            value,
            proved: false,
            proof: None,
            candidates,
            played: None,
            verdict: None,
        }
    }

    /// The Plague's chance of winning, with a draw as half.
    pub fn plague_chance(&self) -> f32 {
        self.value.for_mover(Seat::First).score()
    }

    /// The first few candidates that were tried and the one that was played, each with the
    /// mover's chance after it, the highest first.
    pub fn shortlist(&self) -> Vec<(&Candidate, f32)> {
        let ranked = self.candidates.iter().enumerate();
        let listed =
            ranked.filter(|(rank, it)| *rank < BEST_MOVES || Some(it.choice) == self.played);
        let mut list: Vec<_> = listed.filter_map(|(_, it)| Some((it, it.value?.score()))).collect();
        list.sort_by(|one, other| other.1.total_cmp(&one.1));
        list
    }

    /// The top of the [shortlist](Self::shortlist).
    pub fn best(&self) -> impl Iterator<Item = (&Candidate, f32)> {
        self.shortlist().into_iter().take(BEST_MOVES)
    }

    /// Gives a move the value of the position after it, and returns the mover's chance.
    pub(super) fn revise(&mut self, choice: Move, (value, proved): Finding) -> f32 {
        let known = self.candidates.iter().position(|candidate| candidate.choice == choice);
        let index = known.unwrap_or_else(|| {
            self.candidates.push(Candidate::untried(choice));
            self.candidates.len() - 1
        });
        let (candidate, value) =
            (&mut self.candidates[index], value.for_mover(self.position.mover()));
        if !candidate.proved {
            (candidate.value, candidate.proved) = (Some(value), proved);
        }
        candidate.value.unwrap_or(value).score()
    }
}
