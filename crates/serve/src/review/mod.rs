//! A network's opinion of each position and turn of a game.

mod advice;
mod candidate;
mod comments;
mod earlier;
mod proofs;
mod verdict;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use pathozero_inference::Network;
use pathozero_inference::mcts::{Budget, Goal, Search, Selection};
use pathozero_inference::solver::Proof;
use pathozero_rules::{FirstSeatValue, Game, History, Move, Outcome, Position, Seat};
use pathozero_weights::Weights;
use rayon::prelude::*;

pub use candidate::Candidate;
pub use comments::SEAL;
pub(crate) use comments::remove_review;
pub(crate) use proofs::thrown_away;
pub use verdict::{Flaw, Verdict};

/// The best moves that are worth naming.
const BEST_MOVES: usize = 3;
/// Further on, a line rests on too few visits.
const LONGEST_LINE: usize = 6;

/// Searches each position afresh, so that its findings depend on nothing else.
#[derive(Clone, Debug)]
pub struct Reviewer {
    /// The network.
    pub weights: Arc<Weights>,
    /// The search for each position.
    pub nodes: u32,
    /// Once this is set, searches end at once, and their findings are worth nothing.
    pub stop: Arc<AtomicBool>,
}

/// What was found of one position.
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

impl Reviewer {
    /// A step for each position that comes after a number of moves in `wanted`, as far as the game
    /// goes. `searched` is called after each search.
    pub fn review(
        &self,
        game: &History<Position>,
        wanted: Range<usize>,
        searched: impl Fn() + Sync,
    ) -> Vec<Step> {
        // The verdict on a turn needs the position after it.
        let needed: Vec<_> = game.positions().skip(wanted.start).take(wanted.len() + 1).collect();
        let steps = needed.par_iter().map(|position| self.search(position));
        let mut steps: Vec<_> = steps.inspect(|_| searched()).collect();
        let results: Vec<_> = steps.iter().skip(1).map(|step| (step.value, step.proved)).collect();
        let moves = game.moves().get(wanted.start..).unwrap_or_default();
        let turns = steps.par_iter_mut().zip(moves).zip(results);
        turns.for_each(|((step, &played), result)| self.judge(step, played, result));
        steps.truncate(wanted.len());
        steps
    }

    fn search(&self, &position: &Position) -> Step {
        let mut step = Step::new(position);
        if let Some(outcome) = position.outcome() {
            (step.value, step.proved) = (outcome.value(), true);
            if let Outcome::Win(winner) = outcome {
                step.proof = Some(Proof { winner, depth: 0 });
            }
            return step;
        }
        let mut search = Search::new(Selection::PUCT, 0);
        search.stop_when(Arc::clone(&self.stop));
        let mut evaluator = Network::new(Arc::clone(&self.weights));
        search.run(&position, Goal::Play(Budget::nodes(self.nodes)), &mut evaluator);
        let analysis = search.analysis().expect("a search that has run has a root");
        step.candidates = analysis.candidates.into_iter().map(Candidate::from).collect();
        step.proof = proofs::sift(&position, &mut step.candidates);
        step.proved = step.proof.is_some() || analysis.proof.is_some();
        step.value = match step.proof {
            Some(proof) => Outcome::Win(proof.winner).value(),
            None => analysis.value.for_first_seat(position.mover()),
        };
        // A search of one node tries nothing, but still has a favourite.
        step.candidates[0].value.get_or_insert(analysis.value);
        step
    }
}

impl Step {
    fn new(position: Position) -> Self {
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
}

/// The start of a candidate's line.
pub(crate) fn line_of(candidate: &Candidate) -> &[Move] {
    &candidate.line[..candidate.line.len().min(LONGEST_LINE)]
}
