//! Openings that leave a game even.
//!
//! Where one side has the better of nearly every start, a game's result says little about its moves
//! or its players. A few loose moves by that side give the other its chance.

use std::ops::RangeInclusive;

use pathozero_inference::{Batcher, Evaluation, Network};
use pathozero_rules::{Game, History, Rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

/// An opening draws its least number of moves from this range.
const LEAST_MOVES: RangeInclusive<usize> = 1..=4;
const MOST_MOVES: usize = 7;
/// The value within which a network thinks a position even.
const MARGIN: f32 = 0.3;
/// The temperatures of the policy, for the side that is ahead and for the one that is behind.
const LOOSE: f32 = 2.5;
const SOUND: f32 = 0.5;

/// Plays from up to `attempts` starts, until the network thinks a position even. Failing that, it
/// gives the most even one that it met.
pub async fn even_opening<G: Game>(
    start: impl Fn(&mut Rng) -> G,
    attempts: u32,
    rng: &mut Rng,
    network: &mut Network,
    batcher: &Batcher<'_>,
) -> History<G> {
    let (mut best, mut least_imbalance) = (History::new(start(rng)), f32::INFINITY);
    let mut evaluation = Evaluation::default();
    for _ in 0..attempts {
        let (mut game, least_moves) = (History::new(start(rng)), rng.random_range(LEAST_MOVES));
        while game.moves().len() <= MOST_MOVES && is_open(game.current()) {
            let moves = game.current().legal_moves();
            evaluation.ask(network, Some(batcher), game.current(), &moves).await;
            let imbalance = evaluation.value.0.abs();
            if game.moves().len() >= least_moves && imbalance < least_imbalance {
                (best, least_imbalance) = (game.clone(), imbalance);
                if imbalance < MARGIN {
                    return best;
                }
            }
            game.play_unchecked(draw_move(&moves, &mut evaluation, rng));
        }
    }
    best
}

fn is_open(position: &impl Game) -> bool {
    position.outcome().is_none() && !position.has_winning_move()
}

fn draw_move<M: Copy>(moves: &[M], evaluation: &mut Evaluation, rng: &mut Rng) -> M {
    let temperature = if evaluation.value.0 > 0.0 { LOOSE } else { SOUND };
    evaluation.logits.iter_mut().for_each(|logit| *logit /= temperature);
    let weighted: Vec<_> = moves.iter().zip(evaluation.probabilities()).collect();
    weighted.choose_weighted(rng, |&(_, weight)| weight).map_or(moves[0], |&(&drawn, _)| drawn)
}
