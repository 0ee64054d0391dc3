//! Many games of self-play advanced together, so that their leaves make one batch.

use std::thread;

use pathozero_device::DeviceError;
use pathozero_inference::{Evaluation, Evaluator};
use pathozero_jobs::Orders;
use pathozero_rules::Game;
use rayon::prelude::*;

use super::{NetworkGame, NewEvaluator, Searched, SelfPlayError};

/// While the device judges one herd's leaves, the thread pool searches and encodes for the other.
pub(super) const HERDS: usize = 2;

type GameOrders<'a, G> = Orders<'a, Result<Searched<G>, SelfPlayError>>;

/// Keeps [`HERDS`] of up to `size` games going, until there are no more orders.
pub(super) fn play_in_herds<G: Game>(
    orders: &GameOrders<'_, G>,
    evaluator: NewEvaluator<'_, G>,
    size: usize,
    new_game: &(dyn Fn(u64) -> NetworkGame<G> + Sync),
) {
    // These threads mostly wait, so they are not taken from the pool.
    thread::scope(|scope| {
        for _ in 0..HERDS {
            scope.spawn(|| drive(orders, evaluator().as_mut(), size, new_game));
        }
    });
}

fn drive<G: Game>(
    orders: &GameOrders<'_, G>,
    evaluator: &mut dyn Evaluator<G>,
    size: usize,
    new_game: &(dyn Fn(u64) -> NetworkGame<G> + Sync),
) {
    let mut games: Vec<(u64, NetworkGame<G>)> = Vec::new();
    let mut evaluations = vec![Evaluation::default(); size];
    while orders.are_wanted() {
        let newcomers: Vec<u64> = (games.len()..size).map_while(|_| orders.next()).collect();
        games.par_extend(newcomers.into_par_iter().map(|index| (index, new_game(index))));
        if games.is_empty() {
            return;
        }
        for (index, game) in games.extract_if(.., |(_, game)| game.leaf().is_none()) {
            orders.deliver(index, Ok(game.finish()));
        }
        let Some(&(oldest, _)) = games.first() else { continue };

        let leaves: Vec<_> = games.iter().filter_map(|(_, game)| game.leaf()).collect();
        evaluator.evaluate(&leaves, &mut evaluations[..leaves.len()]);
        if let Err(error) = DeviceError::check(evaluator) {
            return orders.deliver(oldest, Err(error.into()));
        }
        (&mut games, &evaluations)
            .into_par_iter()
            .for_each(|((_, game), evaluation)| game.supply(evaluation));
    }
}
