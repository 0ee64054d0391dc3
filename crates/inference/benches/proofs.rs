//! Proofs a second, by the prover and by the exact solver, on wins in exactly 3 and exactly 4.
//!
//! The exact solver picks the positions, from the games of a weak player. It is then timed at its
//! best: it is told the winner and the depth. The prover is told neither.

use std::time::{Duration, Instant};

use pathozero_inference::alphabeta::{Hasty, StaticValue};
use pathozero_inference::prover::{Limits, Prover};
use pathozero_inference::solver::Solver;
use pathozero_inference::{Network, Player, bundled_network};
use pathozero_rules::{Game, History, Position, Seat, seeded_rng};

const POSITIONS: usize = 200;
/// The exact solver passes over a position that takes more, which favours it.
const SOLVER_NODES: u64 = 10_000_000;
/// A position that takes the prover more costs it the time, and is no proof.
const PROVER_NODES: u64 = 100_000;

/// The position from which the winner of a game took `depth` turns.
fn late_position(seed: u64, depth: u8) -> Option<Position> {
    let (mut player, mut game) =
        (Hasty::new(StaticValue), History::new(Position::start(&mut seeded_rng(&[seed]))));
    player.new_game(seed);
    while game.current().outcome().is_none() {
        game.play_unchecked(player.choose(&game).ok()?.chosen);
    }
    game.positions().nth(game.moves().len().checked_sub(2 * usize::from(depth) - 1)?)
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

fn main() {
    let mut network = Network::new(bundled_network());
    println!("depth  solver/s  prover/s  ratio  proved");
    for depth in [3, 4] {
        let (mut solver_time, mut prover_time, mut proofs) = (Duration::ZERO, Duration::ZERO, 0);
        let wins = (0..).filter_map(|seed| {
            let (position, mut time) = (late_position(seed, depth)?, Duration::ZERO);
            let is_won =
                |depth| Solver::new(SOLVER_NODES).wins_within(&position, position.mover(), depth);
            (is_won(depth - 1) == Ok(false) && timed(&mut time, || is_won(depth)) == Ok(true))
                .then_some((position, time))
        });
        for (position, time) in wins.take(POSITIONS) {
            solver_time += time;
            let limits = Limits::nodes(PROVER_NODES);
            let found = timed(&mut prover_time, || {
                Prover::default().prove(&position, &Seat::BOTH, limits, &mut network)
            });
            proofs += usize::from(found.win().is_some_and(|win| win.winner == position.mover()));
        }
        let [solver, prover] = [
            POSITIONS as f64 / solver_time.as_secs_f64(),
            proofs as f64 / prover_time.as_secs_f64(),
        ];
        println!(
            "{depth:5}  {solver:8.1}  {prover:8.1}  {:5.1}  {proofs} of {POSITIONS}",
            prover / solver
        );
    }
}
