use std::collections::BTreeSet;

use pathozero_data::{
    Example, Flaw, GameId, Heads, MoveTarget, Policy, Proved, Sample, SearchTarget, samples_of_game,
};
use pathozero_rules::toys::{DotsAndBoxes, TicTacToe};
use pathozero_rules::{Cells, Game, History, Move, MoverValue, Outcome, Position, Seat};

use crate::random_game;

fn played<G: Game + Default>(moves: &[G::Move]) -> History<G> {
    let mut game = History::new(G::default());
    for &next in moves {
        game.play_unchecked(next);
    }
    game
}

/// The first seat can win at 2, and the cells 5 to 8 are free too.
fn about_to_win(policy: Policy<u8>) -> Sample<TicTacToe> {
    Sample {
        game: GameId(0),
        position: *played(&[0, 3, 1, 4]).current(),
        policy,
        value: MoverValue(0.5),
        outcome: Outcome::Win(Seat::First),
        end: None,
        proved: None,
    }
}

#[test]
fn the_target_turns_with_the_position() {
    for symmetry in 0..TicTacToe::SYMMETRIES {
        let example = about_to_win(Policy::WinsNow).example(symmetry, Heads::BOTH);
        let Some(MoveTarget::AnyOf(is_right)) = example.policy else { panic!("no answers") };
        let answers = example.moves.moves().zip(is_right).filter(|&(_, is_right)| is_right);
        let answers: Vec<u32> = answers.map(|(places, _)| places[0]).collect();

        let turned = |cell| usize::from(TicTacToe::transformed_move(cell, symmetry));
        assert_eq!(answers, [turned(2) as u32]);
        // The planes are: the mover's, the opponent's, empty.
        for (cell, plane) in [(0, 0), (1, 0), (3, 1), (2, 2)] {
            assert!(example.inputs.unpacked().0[3 * turned(cell) + plane] > 0.5);
        }
    }
}

#[test]
fn a_turned_example_of_pathogen_is_the_example_of_the_turned_position() {
    let answers = |sample: &Sample<Position>, symmetry| {
        let example = sample.example(symmetry, Heads::BOTH);
        let Some(MoveTarget::AnyOf(is_right)) = example.policy else { panic!("no answers") };
        let places = example.moves.moves().map(|places| places.iter().copied().collect());
        (example.inputs.unpacked().0, places.zip(is_right).collect::<BTreeSet<(BTreeSet<_>, _)>>())
    };
    let last = samples_of_game(&random_game::<Position>(0), &[], 1.0).pop().unwrap();
    let last = Sample { policy: Policy::WinsNow, ..last };
    for symmetry in 0..Position::SYMMETRIES {
        let turned = Sample {
            position: last.position.transformed(symmetry),
            end: last.end.map(|end| end.transformed(symmetry)),
            ..last.clone()
        };
        assert_eq!(answers(&last, symmetry), answers(&turned, 0));
    }
}

#[test]
fn a_masked_head_has_no_target() {
    let sample = about_to_win(Policy::AnyOf(vec![2]));
    let value_only = sample.example(0, Heads { policy: false, value: true });
    assert_eq!((value_only.policy, value_only.value), (None, Some(MoverValue(0.5))));
    let policy_only = sample.example(0, Heads { policy: true, value: false });
    assert_eq!((policy_only.policy.is_some(), policy_only.value), (true, None));
}

#[test]
fn stored_moves_that_are_not_legal_are_passed_over() {
    let target = |policy| about_to_win(policy).example(5, Heads::BOTH).policy;
    // The moves are in the order of the turned board.
    assert_eq!(
        target(Policy::Weighted(vec![(0, 0.5), (2, 0.375), (200, 0.5), (8, 0.125)])),
        Some(MoveTarget::Distribution(vec![0.0, 0.0, 0.25, 0.0, 0.75]))
    );
    assert_eq!(target(Policy::Weighted(vec![(0, 1.0), (2, f32::NAN)])), None);
    assert_eq!(target(Policy::AnyOf(vec![0, 200])), None);
}

#[test]
fn verifying_finds_targets_that_the_rules_contradict() {
    let verdict = |policy, proved| Sample { proved, ..about_to_win(policy) }.verify();
    assert_eq!(verdict(Policy::WinsNow, Some(Proved::Win(1))), Ok(()));
    assert_eq!(verdict(Policy::AnyOf(vec![2, 4]), None), Err(Flaw::IllegalMove("4".to_owned())));
    assert_eq!(verdict(Policy::Weighted(Vec::new()), None), Err(Flaw::NoAnswer));
    assert_eq!(verdict(Policy::None, Some(Proved::Loss(1))), Err(Flaw::WrongOutcome));
}

#[test]
fn a_game_has_one_id_whether_or_not_its_set_up_is_among_its_moves() {
    let game = random_game::<Position>(0);
    let rules = game.start().rules().with_voluntary_pass(true);
    let mut record = History::new(Position::new(game.start().terrain(), rules));
    let setup = game.start().setup_choices().unwrap().into_iter().map(Move::Setup);
    setup.chain(game.moves().iter().copied()).for_each(|next| record.play_unchecked(next));

    assert_eq!(GameId::of(&record), GameId::of(&game));
    assert_ne!(GameId::of(&random_game::<Position>(1)), GameId::of(&game));
}

#[test]
fn values_blend_backwards_where_one_seat_moves_twice() {
    // The second seat draws edge 7, 8 and 9, and so takes every box.
    let game = played::<DotsAndBoxes>(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    let mut searches = vec![SearchTarget::default(); 9];
    searches[8] = SearchTarget { policy: vec![(8, 0.5), (9, 0.5)], value: Some(MoverValue(0.0)) };
    searches[6].value = Some(MoverValue(0.25));

    let samples = samples_of_game(&game, &searches, 0.75);

    let values: Vec<f32> = samples[5..].iter().map(|sample| sample.value.0).collect();
    // At move 6 the first seat moves: 0.25 × 0.25 + 0.75 × −0.75.
    assert_eq!(values, [0.5, -0.5, 0.75, 0.75, 1.0]);
    assert_eq!(samples[8].policy, Policy::Weighted(searches[8].policy.clone()));
    assert_eq!(samples[9].policy, Policy::Weighted(vec![(9, 1.0)]));
    assert!(samples.iter().all(|sample| sample.outcome == Outcome::Win(Seat::Second)));
    assert_eq!(samples_of_game(&game.truncated(9), &searches, 0.75), []);
}

#[test]
fn the_forecasts_are_the_final_holders_from_the_movers_side() {
    let game = random_game::<Position>(5);
    let end = game.current().stacks();
    for sample in samples_of_game(&game, &[], 1.0) {
        let Example { forecasts, moves, .. } = sample.example(0, Heads::BOTH);
        let mover = sample.position.side_to_move();
        let holders = |cell| [mover, mover.opponent()].map(|side| end.held(side).contains(cell));
        assert!(forecasts.iter().map(|&(_, truth)| truth).eq(Cells::ALL.iter().flat_map(holders)));
        let is_used = |place| moves.moves().any(|places| places.contains(place));
        assert!(!forecasts.iter().any(|(place, _)| is_used(place)));
        assert_eq!(sample.example(0, Heads { value: false, policy: true }).forecasts, []);
    }
}
