//! Tree search against exhaustive minimax, and against its own promises.

use std::collections::HashMap;
use std::time::Duration;

use pathozero_inference::mcts::{Budget, Goal, Gumbel, Search, Selection};
use pathozero_inference::{Evaluation, Evaluator, Network, Playout, bundled_network};
use pathozero_rules::toys::{DotsAndBoxes, Minimax, TicTacToe};
use pathozero_rules::{Game, MoverValue, Position, seeded_rng};

fn nodes(nodes: u32) -> Goal {
    Goal::Play(Budget { nodes: Some(nodes), time: None })
}

/// The unfinished positions of seeded random games, from the given turn on.
fn positions<G: Game>(games: u64, first_turn: u32) -> Vec<G> {
    let game = |seed| {
        let mut rng = seeded_rng(&[seed]);
        std::iter::successors(Some(G::start(&mut rng)), move |position: &G| {
            Some(position.after(position.random_move(&mut rng)))
                .filter(|next| next.outcome().is_none())
        })
    };
    (0..games).flat_map(game).filter(|position| position.turns_played() >= first_turn).collect()
}

fn assert_agrees_with_minimax<G: Game>(positions: &[G]) {
    let mut minimax = Minimax::default();
    let explore = Goal::Explore(Gumbel { simulations: 200_000, ..Gumbel::default() });
    for position in positions {
        for (selection, goal) in [
            (Selection::PUCT, nodes(200_000)),
            (Selection::UCT, nodes(200_000)),
            (Selection::PUCT, explore),
        ] {
            let choice = Search::new(selection, 1).run(position, goal, &mut Playout::default());
            let exact = minimax.value(position).for_mover(position.mover());
            assert!(minimax.best_moves(position).contains(&choice.chosen), "{position:?} {goal:?}");
            assert!(
                (choice.value.unwrap().0 - exact.0).abs() < 0.05,
                "{position:?} {goal:?} {choice:?}"
            );
        }
    }
}

#[test]
fn search_agrees_with_minimax_where_one_side_moves_twice_running() {
    let positions = positions::<DotsAndBoxes>(30, 3);
    let best_move_keeps_the_turn = |position: &&DotsAndBoxes| {
        let best = Minimax::default().best_moves(*position);
        best.iter().all(|&edge| position.after(edge).mover() == position.mover())
    };
    assert!(positions.iter().filter(best_move_keeps_the_turn).count() > 20);
    assert_agrees_with_minimax(&positions);
}

#[test]
fn search_agrees_with_minimax_where_games_are_drawn() {
    assert_agrees_with_minimax(&positions::<TicTacToe>(4, 3));
}

/// Counts its calls, and gives every position the same value.
struct Constant {
    value: f32,
    calls: u32,
}

impl<G: Game> Evaluator<G> for Constant {
    fn evaluate(&mut self, _: &G, moves: &[G::Move], evaluation: &mut Evaluation) {
        self.calls += 1;
        *evaluation =
            Evaluation { value: MoverValue(self.value), logits: vec![self.value; moves.len()] };
    }
}

/// A network that search takes for any evaluator, and so neither postpones nor caches anything for.
struct Plain(Network);

impl<G: Game> Evaluator<G> for Plain {
    fn evaluate(&mut self, position: &G, moves: &[G::Move], evaluation: &mut Evaluation) {
        self.0.evaluate(position, moves, evaluation);
    }
}

#[test]
fn a_node_budget_counts_the_root_and_a_reused_tree_saves_it() {
    // No leaf this early is proved, which would cost a node and no call.
    let start = Position::start_in_setup(&mut seeded_rng(&[1]));
    let mut evaluator = Constant { value: 0.0, calls: 0 };
    let mut search = Search::new(Selection::PUCT, 1);
    let first = search.run(&start, nodes(50), &mut evaluator);
    assert_eq!(evaluator.calls, 50);

    search.run(&start.after(first.chosen), nodes(50), &mut evaluator);
    assert_eq!(evaluator.calls, 99);
}

#[test]
fn a_tree_is_kept_only_if_there_is_time_to_cut_it_down() {
    let start = Position::start_in_setup(&mut seeded_rng(&[1]));
    for (time, expected) in [(Duration::from_mins(1), 50), (Duration::from_micros(1), 1)] {
        let evaluator = &mut Constant { value: 0.0, calls: 0 };
        let mut search = Search::new(Selection::PUCT, 1);
        search.run(&start, nodes(50), evaluator);
        search.run(&start, Goal::Play(Budget { nodes: Some(1), time: Some(time) }), evaluator);
        assert_eq!(search.analysis().unwrap().nodes, expected);
    }
}

#[test]
fn every_budget_gives_a_legal_move_and_a_policy_even_from_a_broken_evaluator() {
    let explore = |simulations| Goal::Explore(Gumbel { simulations, ..Gumbel::default() });
    for position in positions::<Position>(3, 0) {
        for (goal, value) in [
            (nodes(1), 0.0),
            (nodes(20), f32::NAN),
            (explore(1), f32::INFINITY),
            (explore(32), 0.3),
        ] {
            let mut evaluator = Constant { value, calls: 0 };
            let choice = Search::new(Selection::PUCT, 1).run(&position, goal, &mut evaluator);
            assert!(position.legal_moves().contains(&choice.chosen));
            assert!((choice.policy.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-3);
            assert!(evaluator.calls <= 33);
            if position.winning_move().is_some() {
                assert_eq!((evaluator.calls, choice.value), (0, Some(MoverValue(1.0))));
            }
        }
    }
}

#[test]
fn self_play_never_allows_a_win_in_one_that_it_could_prevent() {
    let mut threatened = 0;
    for position in positions::<Position>(20, 10) {
        let is_safe = |&choice: &_| position.after(choice).winning_move().is_none();
        let moves = position.legal_moves();
        if moves.iter().any(is_safe) && !moves.iter().all(is_safe) {
            threatened += 1;
            let mut search = Search::new(Selection::PUCT, 1);
            let choice =
                search.run(&position, Goal::Explore(Gumbel::default()), &mut Playout::default());
            assert!(is_safe(&choice.chosen), "{position:?}");
        }
    }
    assert!(threatened > 20);
}

#[test]
fn threads_keep_to_the_budget_and_agree_with_minimax() {
    let start = Position::start(&mut seeded_rng(&[1]));
    let mut evaluators = [(); 4].map(|()| Constant { value: 0.0, calls: 0 });
    let mut search = Search::new(Selection::PUCT, 1);
    search.run_on_threads(&start, Budget::nodes(300), &mut evaluators);
    // A leaf that is proved costs a node and no call.
    let calls = evaluators.iter().map(|evaluator| evaluator.calls).sum::<u32>();
    let nodes = search.analysis().unwrap().nodes;
    assert!(150 < calls && calls <= nodes && nodes <= 300, "{calls} calls, {nodes} nodes");

    let (mut minimax, mut playouts) = (Minimax::default(), vec![Playout::default(); 4]);
    for position in positions::<DotsAndBoxes>(10, 3) {
        let mut search = Search::new(Selection::PUCT, 1);
        let choice = search.run_on_threads(&position, Budget::nodes(200_000), &mut playouts);
        assert!(minimax.best_moves(&position).contains(&choice.chosen), "{position:?}");
    }
}

#[test]
fn threads_that_postpone_moves_leave_a_whole_tree_for_the_next_search() {
    let mut networks = vec![Network::new(bundled_network()); 4];
    let mut position = Position::start(&mut seeded_rng(&[1]));
    let mut search = Search::new(Selection::PUCT, 1);
    while position.outcome().is_none() {
        let choice = search.run_on_threads(&position, Budget::nodes(200), &mut networks);
        let analysis = search.analysis().unwrap();
        assert!(position.legal_moves().contains(&choice.chosen));
        assert!(analysis.proof.is_some() || analysis.nodes > 100, "{}", analysis.nodes);
        position.play_unchecked(choice.chosen);
    }
}

#[test]
fn other_ideas_are_tried_before_the_variants_of_one() {
    let start = Position::start(&mut seeded_rng(&[1]));
    let mut search = Search::new(Selection::PUCT, 1);
    search.run(&start, nodes(30), &mut Constant { value: 0.0, calls: 0 });
    let candidates = search.analysis().unwrap().candidates;
    let tried: Vec<_> = candidates.iter().filter(|it| it.visits > 0).map(|it| it.choice).collect();
    let variants_in = |moves: &[_], one| {
        let is_variant = |other| other != one && Position::family(other) == Position::family(one);
        moves.iter().filter(|&&other| is_variant(other)).count()
    };
    assert!(tried.len() > 2 && tried.iter().any(|&one| variants_in(&start.legal_moves(), one) > 0));
    assert!(tried.iter().all(|&one| variants_in(&tried, one) == 0), "{tried:?}");
}

#[test]
fn an_analysis_leads_with_the_choice_and_its_lines_are_legal() {
    let mut proved = 0;
    for position in positions::<Position>(3, 0) {
        let mut search = Search::new(Selection::PUCT, 1);
        let choice = search.run(&position, nodes(200), &mut Playout::default());
        let analysis = search.analysis().unwrap();
        assert_eq!(analysis.candidates[0].choice, choice.chosen);
        for (place, candidate) in analysis.candidates.iter().enumerate().take(3) {
            let end = candidate.line.iter().fold(position, |position, &next| {
                assert!(position.legal_moves().contains(&next));
                position.after(next)
            });
            if let (0, Some(proof)) = (place, analysis.proof) {
                assert_eq!(
                    (end.outcome(), candidate.line.len()),
                    (Some(proof.outcome), proof.plies.into())
                );
                proved += 1;
            }
        }
    }
    assert!(proved > 3);
}

#[test]
fn a_stopped_search_still_gives_a_move() {
    let start = Position::start(&mut seeded_rng(&[1]));
    let mut evaluator = Constant { value: 0.0, calls: 0 };
    let mut search = Search::new(Selection::PUCT, 1);
    search.stop_when(std::sync::Arc::new(true.into()));
    let choice = search.run(&start, Goal::Play(Budget::default()), &mut evaluator);
    assert!(start.legal_moves().contains(&choice.chosen));
    assert_eq!(evaluator.calls, 1);
}

#[test]
fn postponing_moves_changes_no_choice() {
    let mut network = Network::new(bundled_network());
    for (simulations, stride) in [(32, 1), (900, 40)] {
        let goal = Goal::Explore(Gumbel { simulations, ..Gumbel::default() });
        let [mut plain, mut postponing] = [(); 2].map(|()| Search::new(Selection::PUCT, 1));
        for position in positions::<Position>(2, 0).iter().step_by(stride) {
            let expected = plain.run(position, goal, &mut Plain(network.clone()));
            assert_eq!(postponing.run(position, goal, &mut network), expected);
        }
    }
}

#[test]
fn a_search_that_postpones_moves_builds_on_its_last_tree_like_any_other() {
    let mut network = Network::new(bundled_network());
    let explore =
        |simulations| Goal::Explore(Gumbel { simulations, candidates: 4, ..Gumbel::default() });
    for (seed, goal) in (1..).zip([nodes(1), nodes(2), nodes(200), explore(8), explore(200)]) {
        let [mut plain, mut postponing] = [(); 2].map(|()| Search::new(Selection::PUCT, 1));
        let mut position = Position::start(&mut seeded_rng(&[seed]));
        while position.outcome().is_none() {
            let expected = plain.run(&position, goal, &mut Plain(network.clone()));
            assert_eq!(postponing.run(&position, goal, &mut network), expected);
            assert_eq!(postponing.analysis(), plain.analysis());
            position.play_unchecked(expected.chosen);
        }
    }
}

#[test]
fn the_priors_that_a_search_reports_are_the_networks_own() {
    let (start, mut network) =
        (Position::start(&mut seeded_rng(&[1])), Network::new(bundled_network()));
    let (moves, mut evaluation) = (start.legal_moves(), Evaluation::default());
    network.evaluate(&start, &moves, &mut evaluation);
    let expected: HashMap<_, _> = moves.into_iter().zip(evaluation.probabilities()).collect();

    let mut search = Search::new(Selection::PUCT, 1);
    let policy = search.run(&start, Goal::Play(Budget::nodes(1)), &mut network).policy;
    let candidates = search.analysis().unwrap().candidates;
    assert_eq!([policy.len(), candidates.len()], [expected.len(); 2]);
    for (choice, prior) in candidates.iter().map(|found| (found.choice, found.prior)).chain(policy)
    {
        assert!((prior - expected[&choice]).abs() < 1e-5);
    }
}
