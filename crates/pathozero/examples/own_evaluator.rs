//! Your own evaluator in our search, and a match that tells whether it is any good.
//!
//! `cargo run --release --example own_evaluator`

use pathozero::pathogen::{Axis, Move, Side};
use pathozero::{Evaluator, Game, Match, MoverValue, Player, Position, Search};

/// Sees the game as a race: who needs fewer markers to cross the board?
#[derive(Clone)]
struct Race;

impl Evaluator for Race {
    fn evaluate(&mut self, position: &Position, moves: &[Move], logits: &mut [f32]) -> MoverValue {
        let side = position.side_to_move();
        for (logit, &turn) in logits.iter_mut().zip(moves) {
            *logit = lead(&position.after(turn), side);
        }
        // Having the move is worth a few markers.
        MoverValue(((lead(position, side) + 1.5) / 5.0).tanh())
    }
}

fn lead(position: &Position, side: Side) -> f32 {
    markers_needed(position, side.opponent()) - markers_needed(position, side)
}

fn markers_needed(position: &Position, side: Side) -> f32 {
    const WALLED_IN: u8 = 20;
    let costs = Axis::BOTH.map(|axis| position.stacks().crossing_cost(side, axis));
    costs.into_iter().flatten().min().unwrap_or(WALLED_IN).into()
}

fn main() {
    let search = Search::nodes(50);
    let result = Match::pairs(50).play(&Player::search(Race, search), &Player::rollout(search));
    println!("Race against random playouts, at 50 nodes each: {result}");
}
