//! What must hold in every position.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use pathozero_rules::{Action, Cells, Game, Move, Outcome, Position, Symmetry, Turn, seeded_rng};
use proptest::prelude::*;

use crate::games::{crowded_position, random_game, random_position, seeded};

fn positions() -> impl Strategy<Value = Position> {
    prop_oneof![3 => any::<u64>().prop_map(random_position), 1 => any::<u64>().prop_map(crowded_position)]
}

/// Tries every sequence of legal decisions, and adds up each ending's chance if they are uniform.
fn walk(turn: &Turn, chance: f64, endings: &mut BTreeMap<Move, f64>) {
    assert_eq!(turn.legal().len() == 0, turn.finished().is_some(), "a dead end in {turn:?}");
    if let Some(ending) = turn.finished() {
        *endings.entry(ending).or_default() += chance;
    }
    for action in turn.legal() {
        let mut next = *turn;
        next.decide(action).unwrap();
        walk(&next, chance / turn.legal().len() as f64, endings);
    }
}

/// Each input plane as a list of its values, with the cells moved by `symmetry`.
fn planes(position: &Position, symmetry: Symmetry) -> Vec<Vec<u32>> {
    let (planes, _) = pathozero_rules::PackedInputs::of(position).unpacked();
    let depth = Position::ENCODING.planes;
    let moved = |plane: usize| {
        let mut values = vec![0; Position::ENCODING.cells()];
        for cell in Cells::ALL {
            values[symmetry.cell(cell).index()] = planes[cell.index() * depth + plane].to_bits();
        }
        values
    };
    (0..depth).map(moved).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_whole_turns_are_what_the_decisions_reach_without_dead_ends(position in positions()) {
        let Ok(turn) = Turn::new(&position) else { return Ok(()) };
        let mut endings = BTreeMap::new();
        walk(&turn, 1.0, &mut endings);
        let mut moves = position.legal_moves();
        moves.sort();
        prop_assert_eq!(&moves, &endings.into_keys().collect::<Vec<_>>());
        let successors: HashSet<_> = moves.iter().map(|&played| position.after(played)).collect();
        prop_assert_eq!(successors.len(), moves.len());
    }

    #[test]
    fn a_move_is_legal_just_when_it_is_listed(position in positions(), other in positions()) {
        let legal = position.legal_moves();
        // The moves of a symmetric or a later position are often near misses.
        let later = legal.iter().take(3).filter_map(|&first| {
            let next = position.after(first);
            next.legal_moves().first().map(|&reply| next.after(reply))
        });
        let tried = [position, position.transformed(8), other].into_iter().chain(later);
        for candidate in tried.flat_map(|it| it.legal_moves()) {
            prop_assert_eq!(position.is_legal(candidate), legal.contains(&candidate));
        }
        let mut threats = Vec::new();
        position.append_threats(&mut threats);
        prop_assert!(threats.iter().all(|threat| legal.contains(threat)));
    }

    #[test]
    fn a_decision_is_accepted_just_when_it_is_listed(position in positions(), seed: u64) {
        let Ok(mut turn) = Turn::new(&position) else { return Ok(()) };
        let rng = &mut seeded_rng(&[seed]);
        while let Some(chosen) = turn.legal().take_random(rng) {
            for action in (0..=u8::MAX).filter_map(Action::from_number) {
                let mut trial = turn;
                prop_assert_eq!(trial.decide(action).is_ok(), turn.legal().contains(action));
                prop_assert!(turn.legal().contains(action) || trial.decisions() == turn.decisions());
            }
            turn.decide(chosen).unwrap();
            prop_assert_eq!(turn.reference_tensor().len(), 809);
        }
    }

    #[test]
    fn a_setup_choice_is_accepted_just_when_it_is_listed(seed: u64) {
        for (position, _) in random_game(seed).steps().take(10) {
            for action in (0..=u8::MAX).filter_map(Action::from_number) {
                let is_accepted = { position }.choose(action).is_ok();
                prop_assert_eq!(is_accepted, position.legal_choices().contains(action));
            }
        }
    }

    #[test]
    fn symmetries_preserve_moves_and_their_results(position in positions(), number in 0..16usize) {
        let image = position.transformed(number);
        let mut mapped = BTreeSet::new();
        for played in position.legal_moves() {
            let twin = Position::transformed_move(played, number);
            prop_assert_eq!(image.after(twin), position.after(played).transformed(number));
            mapped.insert(twin);
        }
        prop_assert_eq!(mapped, BTreeSet::from_iter(image.legal_moves()));
        prop_assert_eq!(image.canonical_key(), position.canonical_key());
    }

    #[test]
    fn symmetries_move_the_input_planes_with_the_board(position in positions(), number in 0..16usize) {
        let mut expected = planes(&position, Symmetry::new(number));
        let mut actual = planes(&position.transformed(number), Symmetry::new(0));
        // Swapping the worlds also swaps their planes.
        if number >= 8 {
            expected.sort();
            actual.sort();
        }
        prop_assert_eq!(actual, expected);
    }

    #[test]
    fn positions_and_moves_survive_storage_and_text(position in positions()) {
        let stored = postcard::to_stdvec(&(position, position.legal_moves())).unwrap();
        prop_assert_eq!(postcard::from_bytes(&stored), Ok((position, position.legal_moves())));
        for played in position.legal_moves() {
            let text = position.move_text(played).unwrap();
            prop_assert_eq!(position.parse_move(position.side_to_move(), &text), Ok(played));
        }
    }

    #[test]
    fn a_damaged_position_is_refused_or_playable(position in positions(), at: prop::sample::Index, byte: u8) {
        let mut stored = postcard::to_stdvec(&position).unwrap();
        *at.get_mut(&mut stored) = byte;
        if let Ok(damaged) = postcard::from_bytes::<Position>(&stored) {
            prop_assert_eq!(damaged.legal_moves().is_empty(), damaged.outcome().is_some());
        }
    }
}

#[test]
fn the_shortcut_finds_a_win_just_when_some_move_wins() {
    let (mut by_crossing, mut by_settlements) = (0, 0);
    for position in (0..1500).flat_map(|seed| [random_position(seed), crowded_position(seed)]) {
        let win = Some(Outcome::Win(position.mover()));
        let mut winners = position.legal_moves();
        winners.retain(|&played| position.after(played).outcome() == win);
        let Some(found) = position.winning_move() else {
            assert_eq!(winners, [], "{position}");
            continue;
        };
        assert!(winners.contains(&found), "{position}");
        let held = position.after(found).stacks().held(position.side_to_move());
        *if held.crosses_the_board() { &mut by_crossing } else { &mut by_settlements } += 1;
    }
    assert!(by_crossing >= 20 && by_settlements >= 20, "{by_crossing} and {by_settlements}");
}

#[test]
fn a_random_turn_is_uniform_at_each_decision() {
    const DRAWS: u32 = 5000;
    let (rng, mut statistic, mut freedom) = (&mut seeded_rng(&[1]), 0.0, 0.0);
    for position in (0..40).flat_map(|seed| [random_position(seed), crowded_position(seed)]) {
        let Ok(turn) = Turn::new(&position) else { continue };
        let (mut expected, mut drawn) = (BTreeMap::new(), BTreeMap::<Move, f64>::new());
        walk(&turn, DRAWS.into(), &mut expected);
        (0..DRAWS).for_each(|_| *drawn.entry(position.random_move(rng)).or_default() += 1.0);
        assert!(drawn.keys().all(|played| expected.contains_key(played)), "{position}");
        // Pearson's test, over the moves that are common enough for it.
        for (played, expected) in expected.iter().filter(|&(_, &expected)| expected >= 5.0) {
            statistic += (drawn.get(played).unwrap_or(&0.0) - expected).powi(2) / expected;
            freedom += 1.0_f64;
        }
    }
    assert!(statistic <= freedom + 4.0 * (2.0 * freedom).sqrt(), "{statistic} for {freedom}");
}

/// Only one of two tall stacks in a quadrant can be settled, which is where counting is hardest.
#[test]
fn crowded_boards_have_the_turns_that_their_decisions_reach() {
    for position in (0..2000).map(crowded_position) {
        let mut endings = BTreeMap::new();
        walk(&Turn::new(&position).unwrap(), 1.0, &mut endings);
        let mut moves = position.legal_moves();
        moves.sort();
        assert!(moves.iter().eq(endings.keys()), "{position}");
    }
}

#[test]
fn the_defences_leave_out_most_moves_that_lose_at_once_and_no_other() {
    let (mut blunders, mut left_out) = (0, 0);
    let played = (0..300).flat_map(|seed| random_game(seed).positions().collect::<Vec<_>>());
    let positions = played.chain((0..3000).map(crowded_position));
    for position in positions.filter(|it| it.outcome().is_none() && !it.has_winning_move()) {
        let mut defences = Vec::new();
        position.append_defences(&mut defences);
        let mut defences = defences.into_iter().peekable();
        for legal in position.legal_moves() {
            let (loses, is_listed) =
                (position.after(legal).has_winning_move(), defences.next_if_eq(&legal).is_some());
            assert!(is_listed || loses, "{position}{legal:?}");
            (blunders, left_out) = (blunders + u32::from(loses), left_out + u32::from(!is_listed));
        }
        assert_eq!(defences.next(), None);
    }
    assert!(blunders > 10_000 && 2 * left_out > blunders, "{left_out} of {blunders}");
}
