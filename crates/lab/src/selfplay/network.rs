//! Many games of self-play advanced together, so that their leaves make one batch.

use std::sync::Arc;

use pathozero_inference::{CpuEvaluator, Evaluation, Evaluator};
use pathozero_rules::Game;
use pathozero_weights::Weights;

use super::{NetworkGame, Searched, SelfPlayError};
use crate::ordered::Orders;

/// Asking whether to go on may read the clock, which costs too much to do for each leaf.
const BATCHES_BETWEEN_CHECKS: usize = 16;

/// Makes an evaluator for each thread that needs one.
pub type NewEvaluator<'a, G> = &'a (dyn Fn() -> Box<dyn Evaluator<G>> + Sync);

/// A [`NewEvaluator`] on our CPU kernels.
pub fn on_cpu<G: Game>(
    weights: &Arc<Weights>,
) -> impl Fn() -> Box<dyn Evaluator<G>> + Sync + use<G> {
    let evaluator = CpuEvaluator::new(Arc::clone(weights));
    move || Box::new(evaluator.clone())
}

/// Keeps up to `at_once` games going on this thread, until there are no more orders.
pub(super) fn play<G: Game>(
    orders: &Orders<'_, Result<Searched<G>, SelfPlayError>>,
    evaluator: &mut dyn Evaluator<G>,
    at_once: usize,
    new_game: impl Fn(u64) -> NetworkGame<G>,
) {
    let mut games: Vec<(u64, NetworkGame<G>)> = Vec::new();
    let mut evaluations = vec![Evaluation::default(); at_once];
    let mut more = true;
    for batch in 1.. {
        while more && games.len() < at_once {
            let index = orders.next();
            more = index.is_some();
            games.extend(index.map(|index| (index, new_game(index))));
        }
        if games.is_empty() || batch % BATCHES_BETWEEN_CHECKS == 0 && !orders.are_wanted() {
            return;
        }
        for (index, game) in games.extract_if(.., |(_, game)| game.leaf().is_none()) {
            orders.deliver(index, Ok(game.finish()));
        }
        let leaves: Vec<_> = games.iter().filter_map(|(_, game)| game.leaf()).collect();
        if !leaves.is_empty() {
            evaluator.evaluate(&leaves, &mut evaluations[..leaves.len()]);
        }
        for ((_, game), evaluation) in games.iter_mut().zip(&evaluations) {
            game.supply(evaluation);
        }
    }
}
