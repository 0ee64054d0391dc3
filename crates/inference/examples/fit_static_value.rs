//! Fits the weights of [`StaticValue`] to the results of its own games, and prints their table.
//!
//! `cargo run --release -p pathozero-inference --example fit_static_value`

use pathozero_inference::alphabeta::{AlphaBeta, Limits, StaticTerms, StaticValue};
use pathozero_inference::{Player, PlayerError};
use pathozero_rules::{Game, History, Position, Side, seeded_rng};
use rand::RngExt;

const GAMES: u64 = 3000;
/// Search judges bad moves too, so the games hold some.
const RANDOM_MOVES: f64 = 0.1;
/// How much of a position's target comes from the next one's, and not from the search: TD(λ).
const LAMBDA: f64 = 0.7;
const SWEEPS: usize = 3000;
const RIDGE: f64 = 1.0;

const TERMS: usize = size_of::<StaticTerms>() / size_of::<f32>();
const INPUTS: usize = 1 + 2 * TERMS;
type Vector = [f64; INPUTS];

fn main() -> Result<(), PlayerError> {
    let mut examples = [Vec::new(), Vec::new()];
    for seed in 0..GAMES {
        play(seed, &mut examples)?;
    }
    for side in Side::BOTH {
        let weights = fit(&examples[side]);
        let (own, opposing) = weights[1..].split_at(TERMS);
        println!(
            "    (\n        {:.3},\n        {own:.3?},\n        {opposing:.3?},\n    ),",
            weights[0]
        );
    }
    Ok(())
}

/// Adds each quiet position of a game to its mover's examples, with the mover's expected score.
fn play(seed: u64, examples: &mut [Vec<(Vector, f64)>; 2]) -> Result<(), PlayerError> {
    let mut rng = seeded_rng(&[seed]);
    let mut player = AlphaBeta::new(StaticValue, Limits { depth: Some(2), time: None });
    let mut game = History::new(Position::start(&mut rng));
    let mut searched = Vec::new();
    while game.current().outcome().is_none() {
        let (position, choice) = (*game.current(), player.choose(&game)?);
        let strays = position.winning_move().is_none() && rng.random_bool(RANDOM_MOVES);
        searched.push((position, f64::from(choice.value.unwrap_or_default().score()), strays));
        game.play_unchecked(if strays { position.random_move(&mut rng) } else { choice.chosen });
    }
    let mut target = None;
    for (position, score, strayed) in searched.into_iter().rev() {
        let later = target.filter(|_| !strayed).map_or(score, |opposing| 1.0 - opposing);
        let blended = *target.insert(LAMBDA * later + (1.0 - LAMBDA) * score);
        if position.winning_move().is_none() {
            examples[position.side_to_move()].push((inputs(&position), blended));
        }
    }
    Ok(())
}

fn inputs(position: &Position) -> Vector {
    let mover = position.side_to_move();
    let terms = [mover, mover.opponent()].map(|side| StaticValue::terms(position, side));
    std::array::from_fn(
        |input| if input == 0 { 1.0 } else { terms.as_flattened()[input - 1].into() },
    )
}

/// Logistic regression by Newton's method, whose linear systems Gauss-Seidel solves.
fn fit(examples: &[(Vector, f64)]) -> Vector {
    let mut weights = [0.0; INPUTS];
    for _ in 0..8 {
        let mut gradient = weights.map(|weight| -RIDGE * weight);
        let mut hessian = [[0.0; INPUTS]; INPUTS];
        for (inputs, target) in examples {
            let predicted = 1.0 / (1.0 + (-dot(&weights, inputs)).exp());
            for row in 0..INPUTS {
                gradient[row] += (target - predicted) * inputs[row];
                let curvature = predicted * (1.0 - predicted) * inputs[row];
                hessian[row]
                    .iter_mut()
                    .zip(inputs)
                    .for_each(|(sum, input)| *sum += curvature * input);
            }
        }
        (0..INPUTS).for_each(|row| hessian[row][row] += RIDGE);
        let mut step = [0.0; INPUTS];
        for row in (0..INPUTS).cycle().take(SWEEPS * INPUTS) {
            step[row] += (gradient[row] - dot(&hessian[row], &step)) / hessian[row][row];
        }
        weights.iter_mut().zip(step).for_each(|(weight, change)| *weight += change);
    }
    weights
}

fn dot(one: &Vector, other: &Vector) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}
