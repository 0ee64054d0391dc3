//! Alpha-beta, against plain minimax and the solver.

use std::collections::HashSet;
use std::time::Duration;

use pathozero_inference::alphabeta::{
    AlphaBeta, Hasty, Heuristic, Limits, NetworkValue, PlayoutValue, StaticValue,
};
use pathozero_inference::players::RandomPlayer;
use pathozero_inference::solver::solve;
use pathozero_inference::{Player, PlayerSpec, Playout};
use pathozero_rules::toys::{DotsAndBoxes, Minimax, TicTacToe};
use pathozero_rules::{
    Game, History, MoverValue, Outcome, Position, Rules, Seat, Terrain, seeded_rng,
};
use pathozero_weights::{Architecture, Weights};

fn to_depth<H>(heuristic: H, depth: u8) -> AlphaBeta<H> {
    AlphaBeta::new(heuristic, Limits { depth: Some(depth), time: None })
}

fn play<G: Game>(start: G, mut players: [&mut dyn Player<G>; 2], seed: u64) -> History<G> {
    let mut game = History::new(start);
    for (seed, player) in (2 * seed..).zip(&mut players) {
        player.new_game(seed);
    }
    while game.current().outcome().is_none() {
        let chosen = players[game.current().mover().index()].choose(&game).unwrap().chosen;
        assert!(game.current().legal_moves().contains(&chosen));
        game.play_unchecked(chosen);
    }
    game
}

fn positions<G: Game>(seed: u64, players: [&mut dyn Player<G>; 2]) -> Vec<G> {
    let game = play(G::start(&mut seeded_rng(&[seed])), players, seed);
    game.steps().map(|(position, _)| position).collect()
}

fn plays_perfectly<G: Game>() {
    let (mut minimax, mut player) = (Minimax::default(), to_depth(PlayoutValue::new(1), 10));
    for seed in 0..10 {
        let random: [&mut dyn Player<G>; 2] =
            [&mut RandomPlayer::default(), &mut RandomPlayer::default()];
        for position in positions(seed, random) {
            let choice = player.choose(&History::new(position.clone())).unwrap();
            assert!(minimax.best_moves(&position).contains(&choice.chosen), "{position:?}");
            assert_eq!(choice.value, Some(minimax.value(&position).for_mover(position.mover())));
        }
    }
}

#[test]
fn a_full_search_is_perfect_whether_or_not_the_seats_alternate() {
    plays_perfectly::<TicTacToe>();
    plays_perfectly::<DotsAndBoxes>();
}

fn negamax(position: &Position, depth: u8) -> f32 {
    match position.outcome() {
        Some(outcome) => outcome.value().for_mover(position.mover()).0,
        None if position.winning_move().is_some() => 1.0,
        None if depth == 0 => StaticValue.value(position).0,
        None => (position.legal_moves().into_iter())
            .map(|next| -negamax(&position.after(next), depth - 1))
            .fold(-1.0, f32::max),
    }
}

fn hasty_positions(seed: u64) -> Vec<Position> {
    positions(seed, [&mut Hasty::new(StaticValue), &mut Hasty::new(StaticValue)])
}

#[test]
fn pruning_does_not_change_the_value() {
    let narrow = |position: &Position| position.legal_moves().len() < 25;
    for position in hasty_positions(1).into_iter().filter(narrow).take(4) {
        let choice = to_depth(StaticValue, 3).choose(&History::new(position)).unwrap();
        let expected = negamax(&position, 3);
        assert!((choice.value.unwrap().0 - expected).abs() < 1e-4);
        assert!((-negamax(&position.after(choice.chosen), 2) - expected).abs() < 1e-4);
    }
}

#[test]
fn the_fastest_win_is_taken() {
    let mut wins_in_2 = 0;
    for position in (0..6).flat_map(|seed| hasty_positions(seed).into_iter().rev().take(3)) {
        if let Some(solution) = solve(&position, 2).filter(|found| !found.winning_moves.is_empty())
        {
            let choice = to_depth(StaticValue, 6).choose(&History::new(position)).unwrap();
            assert!(solution.winning_moves.contains(&choice.chosen));
            wins_in_2 += usize::from(solution.proof.depth == 2);
        }
    }
    assert!(wins_in_2 > 0);
}

#[test]
fn the_seed_breaks_ties() {
    struct Level;
    impl Heuristic<TicTacToe> for Level {
        fn value(&mut self, _: &TicTacToe) -> MoverValue {
            MoverValue(0.0)
        }
    }
    let first_move = |seed| {
        let mut player = to_depth(Level, 3);
        player.new_game(seed);
        player.choose(&History::new(TicTacToe::default())).unwrap().chosen
    };
    assert_eq!(first_move(1), first_move(1));
    assert!((0..8).map(first_move).collect::<HashSet<_>>().len() > 1);
}

#[test]
fn a_search_with_no_time_left_still_gives_legal_moves() {
    let mut hurried = AlphaBeta::new(StaticValue, Limits { depth: None, time: None });
    Player::<Position>::limit_time(&mut hurried, Some(Duration::ZERO));
    let start = Position::start(&mut seeded_rng(&[1]));
    assert!(play(start, [&mut hurried, &mut RandomPlayer::default()], 1).moves().len() > 2);
}

#[test]
fn a_named_model_judges_the_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let start = History::new(Position::start(&mut seeded_rng(&[1])));
    let [one, other] = [1, 2].map(|seed| {
        let model = folder.path().join(format!("{seed}.safetensors"));
        Weights::random::<Position>(Architecture::default(), seed).save(&model).unwrap();
        let name = format!("alphabeta:depth=1,model={}", model.display());
        let mut player = name.parse::<PlayerSpec>().unwrap().load().unwrap().player();
        player.choose(&start).unwrap().value
    });
    assert_ne!(one, other);
}

#[test]
fn each_heuristic_beats_random_play_from_the_empty_board() {
    let players: [&mut dyn Player<Position>; 4] = [
        &mut to_depth(StaticValue, 1),
        &mut to_depth(PlayoutValue::new(2), 1),
        &mut to_depth(NetworkValue(Playout::default()), 1),
        &mut Hasty::new(StaticValue),
    ];
    for player in players {
        let wins = (0..6).filter(|&seed| {
            let empty = Position::new(Terrain::random(&mut seeded_rng(&[seed])), Rules::default());
            let game = play(empty, [&mut RandomPlayer::default(), player], seed);
            game.current().outcome() == Some(Outcome::Win(Seat::Second))
        });
        assert!(wins.count() >= 5);
    }
}
