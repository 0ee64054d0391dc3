//! What a finished game teaches.

use pathozero_rules::{FirstSeatValue, Game, History, MoverValue};

use crate::{GameId, Policy, Sample};

/// What search found in one position of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchTarget<M> {
    /// How good each move looked, as probabilities. If it is empty, the move played is the target.
    pub policy: Vec<(M, f32)>,
    /// The mover's expected result, if there is an estimate.
    pub value: Option<MoverValue>,
}

impl<M> Default for SearchTarget<M> {
    fn default() -> Self {
        Self { policy: Vec::new(), value: None }
    }
}

/// A sample for each move of a finished game, and none for a game that is not over.
///
/// `searches` goes with the moves, and may stop short of them. The value target is the λ-return
/// (Sutton, 1988), which starts from the outcome:
/// target(t) = (1 − λ) · search(t) + λ · target(t + 1), or target(t + 1) where nothing was searched.
pub fn samples_of_game<G: Game>(
    history: &History<G>,
    searches: &[SearchTarget<G::Move>],
    lambda: f32,
) -> Vec<Sample<G>> {
    let Some(outcome) = history.current().outcome() else { return Vec::new() };
    let game = GameId::of(history);
    let unsearched = SearchTarget::default();
    let steps: Vec<_> = history.steps().collect();

    let mut samples = Vec::with_capacity(steps.len());
    let mut target = outcome.value();
    for (step, (position, played)) in steps.into_iter().enumerate().rev() {
        let (search, mover) = (searches.get(step).unwrap_or(&unsearched), position.mover());
        if let Some(value) = search.value {
            let estimate = value.for_first_seat(mover);
            target = FirstSeatValue((1.0 - lambda) * estimate.0 + lambda * target.0);
        }
        let weighted =
            if search.policy.is_empty() { vec![(played, 1.0)] } else { search.policy.clone() };
        let (policy, value) = (Policy::Weighted(weighted), target.for_mover(mover));
        let end = Some(history.current().clone());
        samples.push(Sample { game, position, policy, value, outcome, end, proved: None });
    }
    samples.reverse();
    samples
}
