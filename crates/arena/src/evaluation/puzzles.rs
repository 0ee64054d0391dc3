//! Proved positions as a test of a network, alone and with search.

use std::sync::Arc;

use pathozero_data::dataset::Proof;
use pathozero_data::{Proved, Sample};
use pathozero_inference::mcts::{Budget, Goal};
use pathozero_inference::{
    Choice, Evaluation, Evaluator, MctsPlayer, Network, Player, PlayerError,
};
use pathozero_rules::{Game, History, Outcome, derive_seed};
use pathozero_weights::Weights;
use rayon::prelude::*;
use serde::Serialize;

/// How many puzzles of one kind were solved. A win needs a right answer. A loss is played out, since mere
/// gloom would call it lost: each value must name the winner, and the winner's moves must win in time.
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

/// Whether a test was passed, by the network alone and with search.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub alone: bool,
    pub by_search: Option<bool>,
}

impl PuzzleScore {
    pub(super) fn new(proved: Proved) -> Self {
        Self { kind: proved.into(), count: 0, solved: 0, solved_by_search: None }
    }

    pub(super) fn add(&mut self, attempt: Attempt) {
        self.count += 1;
        self.solved += u64::from(attempt.alone);
        if let Some(solved) = attempt.by_search {
            *self.solved_by_search.get_or_insert(0) += u64::from(solved);
        }
    }
}

/// Puts a `test` to each proved sample that it is `meant` for, on the CPU.
pub(super) fn attempt_all<G: Game>(
    weights: &Arc<Weights>,
    samples: &[Sample<G>],
    search: Option<PuzzleSearch>,
    meant: fn(Proved) -> bool,
    test: impl Fn(&mut dyn Player<G>, &Sample<G>) -> Result<bool, PlayerError> + Sync,
) -> Result<Vec<(Proved, Attempt)>, PlayerError> {
    let solvers = || {
        let searcher = search.map(|PuzzleSearch { nodes, seed }| {
            (MctsPlayer::network(weights, Goal::Play(Budget::nodes(nodes))), seed)
        });
        (Greedy(Network::new(Arc::clone(weights))), searcher)
    };
    let puzzles = samples
        .par_iter()
        .filter_map(|sample| Some((sample, sample.proved.filter(|&it| meant(it))?)));
    let attempts = puzzles.map_init(solvers, |(greedy, searcher), (sample, proved)| {
        let by_search = searcher.as_mut().map(|(searcher, seed)| {
            searcher.new_game(derive_seed(&[*seed, sample.position.key()]));
            test(searcher, sample)
        });
        let alone = test(greedy, sample)?;
        Ok((proved, Attempt { alone, by_search: by_search.transpose()? }))
    });
    attempts.collect()
}

/// The test of a puzzle, whose depth is exact.
pub(super) fn solves<G: Game>(
    player: &mut dyn Player<G>,
    sample: &Sample<G>,
) -> Result<bool, PlayerError> {
    let mut game = History::new(sample.position.clone());
    let Some(Proved::Loss(mut turns_left)) = sample.proved else {
        let (chosen, legal) = (player.choose(&game)?.chosen, sample.position.legal_moves());
        let place = legal.iter().position(|&candidate| candidate == chosen);
        let answer = sample.move_target(&legal).zip(place);
        return Ok(answer.is_some_and(|(target, place)| target.is_best(place)));
    };
    let winner = sample.position.mover().opponent();
    while game.current().outcome().is_none() && turns_left > 0 {
        let is_winning = game.current().mover() == winner;
        let Choice { chosen, value, .. } = player.choose(&game)?;
        if !value.is_some_and(|value| if is_winning { value.0 > 0.0 } else { value.0 < 0.0 }) {
            return Ok(false);
        }
        turns_left -= u8::from(is_winning);
        game.play_unchecked(chosen);
    }
    Ok(game.current().outcome() == Some(Outcome::Win(winner)))
}

/// A network with no search: it plays the first of its likeliest moves.
struct Greedy(Network);

impl<G: Game> Player<G> for Greedy {
    fn new_game(&mut self, _seed: u64) {}

    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError> {
        let (moves, mut evaluation) = (game.current().legal_moves(), Evaluation::default());
        self.0.evaluate(game.current(), &moves, &mut evaluation);
        let ranked = moves.into_iter().zip(&evaluation.logits);
        let top = ranked.min_by(|(_, one), (_, other)| other.total_cmp(one));
        let (chosen, _) = top.ok_or_else(|| PlayerError::Host("a puzzle has no move".into()))?;
        let mut choice = Choice::bare(chosen);
        choice.value = Some(evaluation.value);
        Ok(choice)
    }
}
