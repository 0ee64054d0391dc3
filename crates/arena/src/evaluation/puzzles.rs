//! Proved positions as a test of a network, alone and with search.

use std::sync::Arc;

use pathozero_data::dataset::Proof;
use pathozero_data::{Proved, Sample};
use pathozero_inference::mcts::{Budget, Goal};
use pathozero_inference::{MctsPlayer, Player, PlayerError};
use pathozero_rules::{Game, History, MoverValue, derive_seed};
use pathozero_weights::Weights;
use rayon::prelude::*;
use serde::Serialize;

use super::judgement::Judgement;

/// How many puzzles of one kind were solved: a win by a right answer, and a loss by a value below zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct PuzzleScore {
    /// The kind.
    #[serde(flatten)]
    pub kind: Proof,
    /// How many there are.
    pub count: u64,
    /// How many the network solved alone.
    pub solved: u64,
    /// How many it solved with search, if that was tried.
    pub solved_by_search: Option<u64>,
}

/// The search that tries the puzzles too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PuzzleSearch {
    /// The budget for each puzzle.
    pub nodes: u32,
    /// With a puzzle's position, it decides the search's seed.
    pub seed: u64,
}

impl PuzzleScore {
    pub(super) fn new(proved: Proved) -> Self {
        Self { kind: proved.into(), count: 0, solved: 0, solved_by_search: None }
    }

    pub(super) fn add(&mut self, proved: Proved, alone: Judgement, by_search: Option<bool>) {
        let move_is_right = alone.top_move_is_right == Some(true);
        self.count += 1;
        self.solved += u64::from(is_solved(proved, move_is_right, Some(alone.predicted)));
        if let Some(solved) = by_search {
            *self.solved_by_search.get_or_insert(0) += u64::from(solved);
        }
    }
}

impl PuzzleSearch {
    /// For each sample that is a puzzle, whether search solves it.
    pub(super) fn try_all<G: Game>(
        self,
        weights: &Arc<Weights>,
        samples: &[Sample<G>],
    ) -> Result<Vec<Option<bool>>, PlayerError> {
        let attempt = |player: &mut MctsPlayer<G, _>, sample: &Sample<G>| {
            let Some(proved) = sample.proved else { return Ok(None) };
            player.new_game(derive_seed(&[self.seed, sample.position.key()]));
            let choice = player.choose(&History::new(sample.position.clone()))?;
            let legal = sample.position.legal_moves();
            let place = legal.iter().position(|&candidate| candidate == choice.chosen);
            let answer = sample.move_target(&legal).zip(place);
            let move_is_right = answer.is_some_and(|(target, place)| target.is_best(place));
            Ok(Some(is_solved(proved, move_is_right, choice.value)))
        };
        let goal = Goal::Play(Budget { nodes: Some(self.nodes), time: None });
        samples.par_iter().map_init(|| MctsPlayer::network(weights, goal), attempt).collect()
    }
}

fn is_solved(proved: Proved, move_is_right: bool, value: Option<MoverValue>) -> bool {
    match proved {
        Proved::Win(_) => move_is_right,
        Proved::Loss(_) => value.is_some_and(|value| value.0 < 0.0),
    }
}
