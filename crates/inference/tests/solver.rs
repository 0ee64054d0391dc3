//! The solver, against minimax and against its own definition.

use std::io::{BufRead, BufReader};

use flate2::read::GzDecoder;
use pathozero_inference::solver::{OutOfNodes, Proof, Solver, solve};
use pathozero_rules::toys::{DotsAndBoxes, Minimax, TicTacToe, random_game};
use pathozero_rules::{Diagram, Game, History, Outcome, Position, Rules, Seat, sgf};

fn positions<G: Game>(games: u64) -> Vec<G> {
    let steps = |seed| random_game::<G>(seed).steps().collect::<Vec<_>>();
    (0..games).flat_map(steps).map(|(position, _)| position).collect()
}

/// The definition, with no table and no shortcut.
fn wins_within<G: Game>(position: &G, winner: Seat, depth: u8) -> bool {
    let mut children = position.legal_moves().into_iter().map(|next| position.after(next));
    match position.outcome() {
        Some(outcome) => outcome == Outcome::Win(winner),
        None if depth == 0 => false,
        None if position.mover() == winner => {
            children.any(|child| wins_within(&child, winner, depth - 1))
        }
        None => children.all(|child| wins_within(&child, winner, depth)),
    }
}

/// Checks the depth, the winning moves and the main line, and returns the proof.
fn checked_proof<G: Game>(position: &G, max_depth: u8) -> Option<Proof> {
    let Some(solution) = solve(position, max_depth) else {
        assert!(!Seat::BOTH.iter().any(|&seat| wins_within(position, seat, max_depth)));
        return None;
    };
    let Proof { winner, depth } = solution.proof;
    assert!(wins_within(position, winner, depth) && !wins_within(position, winner, depth - 1));

    let mut winning = position.legal_moves();
    winning.retain(|&first| {
        position.mover() == winner && wins_within(&position.after(first), winner, depth - 1)
    });
    assert_eq!(solution.winning_moves, winning);

    let mut line = History::new(position.clone());
    solution.main_line.iter().for_each(|&next| line.play_unchecked(next));
    assert!(line.steps().all(|(before, next)| before.legal_moves().contains(&next)));
    assert_eq!(line.current().outcome(), Some(Outcome::Win(winner)));
    let movers: Vec<Seat> = line.steps().map(|(before, _)| before.mover()).collect();
    let turns = movers.iter().filter(|&&mover| mover == winner).count();
    assert_eq!(turns + usize::from(movers.last() != Some(&winner)), usize::from(depth));
    Some(solution.proof)
}

fn agrees_with_minimax<G: Game>() {
    let mut minimax = Minimax::default();
    for position in positions::<G>(40).into_iter().filter(|position| position.turns_played() > 1) {
        let proved = checked_proof(&position, 10).map(|proof| Outcome::Win(proof.winner));
        assert_eq!(proved.unwrap_or(Outcome::Draw).value(), minimax.value(&position));
    }
}

#[test]
fn tic_tac_toe_is_solved() {
    agrees_with_minimax::<TicTacToe>();
}

#[test]
fn a_game_whose_seats_do_not_alternate_is_solved() {
    agrees_with_minimax::<DotsAndBoxes>();
}

#[test]
fn pathogen_proofs_meet_the_definition() {
    let last_turns = |seed| {
        let steps: Vec<_> = random_game::<Position>(seed).steps().collect();
        steps.into_iter().rev().take(6).map(|(position, _)| position)
    };
    let proofs: Vec<_> = (0..12).flat_map(last_turns).map(|at| checked_proof(&at, 2)).collect();
    for depth in [None, Some(1), Some(2)] {
        assert!(proofs.iter().any(|proof| proof.map(|proof| proof.depth) == depth));
    }
}

#[test]
fn every_proof_in_the_vectors_is_found() {
    let gzipped = include_bytes!("../../rules/tests/vectors/positions.jsonl.gz");
    let lines: Vec<_> = BufReader::new(GzDecoder::new(&gzipped[..])).lines().collect();
    assert_eq!(lines.len(), 300);
    for line in lines {
        let vector: serde_json::Value = serde_json::from_str(&line.unwrap()).unwrap();
        let text = vector["sgf"].as_str().unwrap();
        let game = sgf::read(text.as_bytes(), Rules::default()).remove(0).unwrap().game;
        let proof = solve(game.current(), 2).map(|solution| solution.proof);
        let name = match proof.map(|proof| (proof.winner == game.current().mover(), proof.depth)) {
            Some((true, 1)) => "win1",
            Some((true, 2)) => "win2",
            Some((false, 1)) => "loss1",
            // The vectors do not look as far as a loss in 2.
            _ => "open",
        };
        assert_eq!(name, vector["proof"], "{text}");
    }
}

#[test]
fn a_win_past_the_turn_limit_is_no_win_even_in_a_known_position() {
    let is_win_in_2 = |at: &Position| {
        solve(at, 2).is_some_and(|found| found.proof == Proof { winner: at.mover(), depth: 2 })
    };
    let early = positions::<Position>(10).into_iter().find(is_win_in_2).unwrap();
    let diagram = Diagram::from(&early);
    let late = Position::try_from(&Diagram { turns: 98 - diagram.turns % 2, ..diagram }).unwrap();
    assert_eq!(early.key(), late.key());

    let mut solver = Solver::new(u64::MAX);
    assert_eq!(solver.wins_within(&early, early.mover(), 2), Ok(true));
    assert_eq!(solver.wins_within(&late, late.mover(), 2), Ok(false));
}

#[test]
fn a_budget_ends_the_search() {
    assert_eq!(Solver::new(100).solve(&TicTacToe::default(), 5), Err(OutOfNodes));
}
