//! A network's opinion of each position and turn of a game.

mod advice;
mod candidate;
mod comments;
mod earlier;
mod proofs;
mod step;
mod verdict;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use pathozero_inference::Network;
use pathozero_inference::mcts::{Budget, Goal, Search, Selection};
use pathozero_inference::solver::Proof;
use pathozero_rules::{Game, History, Move, Outcome, Position};
use pathozero_weights::Weights;
use rayon::prelude::*;

use candidate::BEST_MOVES;
pub use candidate::Candidate;
pub use comments::SEAL;
pub(crate) use comments::remove_review;
use step::Finding;
pub use step::Step;
pub use verdict::{Flaw, Verdict};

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

    /// Compares the move that was played with the best. A set-up choice gets no verdict.
    ///
    /// The search after a move sees further than the one before it. So a turn is blamed only once
    /// a better one has had such a search too.
    fn judge(&self, step: &mut Step, played: Move, result: Finding) {
        step.played = Some(played);
        let own = step.revise(played, result);
        let mut searched = vec![played];
        while step.position.setup_step().is_none() {
            let (best, chance) = step.shortlist()[0];
            let (rival, verdict) = (best.choice, Verdict::of(chance - own));
            if verdict.flaw.is_none() || best.proved || searched.contains(&rival) {
                step.verdict = Some(verdict);
                break;
            }
            let after = self.search(&step.position.after(rival));
            step.revise(rival, (after.value, after.proved));
            searched.push(rival);
        }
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
        step.proof = proofs::sift(&position, &mut step.candidates)
            .or_else(|| self.prove(&position, &mut step.candidates));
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

/// The start of a candidate's line.
pub(crate) fn line_of(candidate: &Candidate) -> &[Move] {
    &candidate.line[..candidate.line.len().min(LONGEST_LINE)]
}
