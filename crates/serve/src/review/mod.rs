//! A network's opinion of each position and turn of a game.

mod comments;
mod verdict;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use pathozero_inference::Network;
use pathozero_inference::mcts::{Budget, Candidate, Goal, Search, Selection};
use pathozero_rules::{FirstSeatValue, Game, History, Move, MoverValue, Position, Seat};
use pathozero_weights::Weights;
use rayon::prelude::*;

pub use comments::SEAL;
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
    /// The moves, the best first: none once the game is over.
    pub candidates: Vec<Candidate<Move>>,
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
        for (index, &played) in game.moves().iter().skip(wanted.start).enumerate() {
            let Some([before, after]) = steps.get_mut(index..index + 2) else { break };
            (before.played, before.verdict) = (Some(played), Verdict::on(played, before, after));
        }
        steps.truncate(wanted.len());
        steps
    }

    fn search(&self, &position: &Position) -> Step {
        if let Some(outcome) = position.outcome() {
            return Step::new(position, outcome.value(), true, Vec::new());
        }
        let mut search = Search::new(Selection::PUCT, 0);
        search.stop_when(Arc::clone(&self.stop));
        let mut evaluator = Network::new(Arc::clone(&self.weights));
        search.run(&position, Goal::Play(Budget::nodes(self.nodes)), &mut evaluator);
        let analysis = search.analysis().expect("a search that has run has a root");
        let value = analysis.value.for_first_seat(position.mover());
        Step::new(position, value, analysis.proof.is_some(), analysis.candidates)
    }
}

impl Step {
    fn new(
        position: Position,
        value: FirstSeatValue,
        proved: bool,
        candidates: Vec<Candidate<Move>>,
    ) -> Self {
        Self { position, value, proved, candidates, played: None, verdict: None }
    }

    /// The Plague's chance of winning, with a draw as half.
    pub fn plague_chance(&self) -> f32 {
        self.value.for_mover(Seat::First).score()
    }

    /// The first few candidates that were tried, each with the mover's chance after it.
    pub fn best(&self) -> impl Iterator<Item = (&Candidate<Move>, f32)> {
        let chance = |(rank, candidate): (usize, &'_ Candidate<Move>)| {
            // A search of one node tries nothing, but still has a favourite.
            let own = (rank == 0).then(|| self.value.for_mover(self.position.mover()));
            candidate.value.or(own).map(MoverValue::score)
        };
        let first = self.candidates.iter().take(BEST_MOVES).enumerate();
        first.filter_map(move |ranked| Some((ranked.1, chance(ranked)?)))
    }
}

/// The start of a candidate's line.
pub(crate) fn line_of(candidate: &Candidate<Move>) -> &[Move] {
    &candidate.line[..candidate.line.len().min(LONGEST_LINE)]
}
