//! The prover, against minimax and the exact solver, whatever steers it.

use std::ops::ControlFlow;
use std::sync::Arc;

use pathozero_inference::mcts::{Budget, Goal};
use pathozero_inference::prover::{Finding, Limits, Prover, Strategy, Win};
use pathozero_inference::solver::{Solver, solve};
use pathozero_inference::{
    Driver, Evaluation, Evaluator, MctsPlayer, Network, Player, bundled_network,
};
use pathozero_jobs::Silent;
use pathozero_rules::certificate::{Certificate, Invalid};
use pathozero_rules::toys::{DotsAndBoxes, Minimax, TicTacToe, random_game};
use pathozero_rules::{
    Diagram, Game, History, Move, MoverValue, Outcome, Position, Rng, Seat, Side, seeded_rng,
};
use pathozero_weights::{Architecture, Weights};
use rand::seq::IndexedRandom;

/// Says anything at all, and sometimes gives too few logits.
struct Hostile(Rng);

impl<G: Game> Evaluator<G> for Hostile {
    fn evaluate(&mut self, _: &G, moves: &[G::Move], evaluation: &mut Evaluation) {
        let numbers = [0.0, 1.0, -1.0, 1e30, -1e30, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
        let mut any = || *numbers.choose(&mut self.0).unwrap();
        evaluation.value = MoverValue(any());
        evaluation.logits = moves.iter().skip(usize::from(any() > 1.0)).map(|_| any()).collect();
    }
}

fn untrained<G: Game>() -> Network {
    Network::new(Arc::new(Weights::random::<G>(
        Architecture { blocks: 1, channels: 8, hidden: 8 },
        1,
    )))
}

fn bundled() -> Network {
    Network::new(bundled_network())
}

/// The winner's moves that the strategy takes at most, if it beats every reply.
fn played_out<G: Game>(position: &G, winner: Seat, strategy: &Strategy<G::Move>) -> u16 {
    if let Some(outcome) = position.outcome() {
        assert_eq!(outcome, Outcome::Win(winner));
        return 0;
    }
    let after = |played| played_out(&position.after(played), winner, &strategy.after(played));
    if position.mover() != winner {
        return position.legal_moves().into_iter().map(after).max().unwrap();
    }
    let choice = strategy.choice(position).unwrap();
    assert!(position.legal_moves().contains(&choice));
    1 + after(choice)
}

fn agrees_with_minimax<G: Game>(evaluator: &mut impl Evaluator<G>) {
    let mut minimax = Minimax::default();
    for position in
        (0..12).flat_map(|seed| random_game::<G>(seed).positions().skip(2).collect::<Vec<_>>())
    {
        let outcome = match Prover::default().prove(
            &position,
            &Seat::BOTH,
            Limits::nodes(u64::MAX),
            evaluator,
        ) {
            Finding::Win(Win { winner, strategy }) => {
                assert!(played_out(&position, winner, &strategy) <= strategy.depth());
                Outcome::Win(winner)
            }
            Finding::NoWin => Outcome::Draw,
            Finding::Open => panic!("{position:?} is open"),
        };
        assert_eq!(outcome.value(), minimax.value(&position), "{position:?}");
    }
}

#[test]
fn its_values_for_the_toy_games_are_those_of_minimax() {
    agrees_with_minimax::<TicTacToe>(&mut untrained::<TicTacToe>());
    agrees_with_minimax::<DotsAndBoxes>(&mut untrained::<DotsAndBoxes>());
    agrees_with_minimax::<TicTacToe>(&mut Hostile(seeded_rng(&[1])));
    agrees_with_minimax::<DotsAndBoxes>(&mut Hostile(seeded_rng(&[2])));
}

/// Late positions of random games, each with so many turns left before the limit.
fn near_the_limit(games: u64, turns_left: u16) -> impl Iterator<Item = Position> {
    let late = |seed| {
        random_game::<Position>(seed)
            .positions()
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .skip(2)
            .take(6)
    };
    (0..games).flat_map(late).map(move |position| {
        let diagram = Diagram::from(&position);
        let rules = diagram.rules.with_turn_limit(diagram.turns + turns_left);
        Position::try_from(&Diagram { rules, ..diagram }).unwrap()
    })
}

/// Within a few turns of the limit the exact solver sees everything, draws too.
#[test]
fn it_never_disagrees_with_the_exact_solver() {
    fn check(evaluator: &mut impl Evaluator<Position>) {
        let mut seen = [0; 3];
        for position in (1..=4).flat_map(|turns_left| near_the_limit(10, turns_left)) {
            let exact = solve(&position, 2).map(|solution| solution.proof.winner);
            match Prover::default().prove(&position, &Seat::BOTH, Limits::nodes(1500), evaluator) {
                Finding::Win(win) => {
                    assert_eq!(Some(win.winner), exact, "{position}");
                    seen[win.winner.index()] += 1;
                }
                Finding::NoWin => {
                    assert_eq!(None, exact, "{position}");
                    seen[2] += 1;
                }
                Finding::Open => {}
            }
        }
        assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
    }
    check(&mut bundled());
    check(&mut untrained::<Position>());
    check(&mut Hostile(seeded_rng(&[3])));
}

/// Set-ups with a forced win of four turns or more, and their proofs.
fn deep_wins() -> impl Iterator<Item = (Position, Win<Move>)> {
    (0..200).filter_map(|seed| {
        let start = Position::start(&mut seeded_rng(&[seed]));
        let win = Prover::default()
            .prove(&start, &Seat::BOTH, Limits::nodes(700), &mut bundled())
            .win()?;
        (Solver::new(u64::MAX).wins_within(&start, win.winner, 3) == Ok(false))
            .then_some((start, win))
    })
}

/// A network that overlooks some moves of one position.
struct Blind {
    network: Network,
    start: Position,
    overlooked: Vec<Move>,
}

impl Evaluator<Position> for Blind {
    fn evaluate(&mut self, position: &Position, moves: &[Move], evaluation: &mut Evaluation) {
        self.network.evaluate(position, moves, evaluation);
        for (listed, logit) in moves.iter().zip(&mut evaluation.logits) {
            if *position == self.start && self.overlooked.contains(listed) {
                *logit = -100.0;
            }
        }
    }
}

#[test]
fn it_finds_a_win_in_four_that_its_network_overlooks() {
    let mut found = Vec::new();
    for (start, _) in deep_wins().filter(|(_, win)| win.strategy.depth() == 4).take(4) {
        let wins = |&first: &Move| {
            Solver::new(u64::MAX).wins_within(&start.after(first), Seat::First, 3) == Ok(true)
        };
        let overlooked = start.legal_moves().into_iter().filter(wins).collect();
        let blind = &mut Blind { network: bundled(), start, overlooked };
        let finding = Prover::default().prove(&start, &Seat::BOTH, Limits::nodes(30_000), blind);
        found.push(finding.win().map(|win| win.winner));
    }
    assert_eq!(found, [Some(Seat::First); 4]);
}

#[test]
fn a_win_that_the_turn_limit_cuts_off_is_not_remembered_from_an_earlier_turn() {
    let (start, _) = deep_wins().next().unwrap();
    let (mut prover, limits) = (Prover::default(), Limits::nodes(3000));
    assert!(prover.prove(&start, &Seat::BOTH, limits, &mut bundled()).win().is_some());
    let late = Position::try_from(&Diagram { turns: 94, ..Diagram::from(&start) }).unwrap();
    assert!(prover.prove(&late, &[Seat::First], limits, &mut bundled()).win().is_none());
}

#[test]
fn it_ends_when_its_memory_is_full_and_what_it_proves_in_little_memory_holds() {
    let (hard, (won, _)) = (Position::start(&mut seeded_rng(&[7, 0])), deep_wins().next().unwrap());
    let mut proofs = 0;
    for memory in (10..21).map(|power| 1 << power) {
        let prove = |position| {
            let mut prover = Prover::default();
            let limits = Limits { memory, ..Limits::nodes(100_000) };
            let found = prover.prove(position, &[Seat::First], limits, &mut bundled());
            assert!(prover.nodes() < 100_000);
            found
        };
        assert!(matches!(prove(&hard), Finding::Open));
        if let Some(Win { winner, strategy }) = prove(&won).win() {
            assert_eq!(played_out(&won, winner, &strategy), strategy.depth());
            proofs += 1;
        }
    }
    assert!(proofs > 0);
}

#[test]
fn a_proof_through_the_driver_is_the_same_and_a_teammate_shares_it() {
    let (start, alone) = deep_wins().next().unwrap();
    let flow = Driver::CPU.in_order(
        0..1,
        &Silent,
        |_| Prover::default(),
        async |prover, _, batcher| {
            let (limits, guide) = (Limits::nodes(700), &mut bundled());
            let found =
                prover.think(&start, &Seat::BOTH, limits, guide, Some(batcher), &|| true).await;
            Some((found.win().unwrap(), prover.teammate(1)))
        },
        ControlFlow::Break,
    );
    let (batched, mut teammate) = flow.unwrap().break_value().unwrap();
    assert_eq!(batched.strategy.main_line(&start), alone.strategy.main_line(&start));
    assert!(teammate.prove(&start, &Seat::BOTH, Limits::nodes(1), &mut bundled()).win().is_some());
    assert_eq!(teammate.nodes(), 0);
}

#[test]
fn a_certificate_is_verified_and_a_damaged_one_is_not() {
    let (start, win) = deep_wins().next().unwrap();
    assert_eq!(played_out(&start, win.winner, &win.strategy), win.strategy.depth());
    let certificate = win.certificate(&History::new(start)).unwrap();
    let read = Certificate::parse_all(&certificate.to_line()).next().unwrap().unwrap();
    assert_eq!((&read, read.verify().unwrap()), (&certificate, start));

    let damaged = |damage: &dyn Fn(&mut Certificate)| {
        let mut copy = certificate.clone();
        damage(&mut copy);
        copy.verify().unwrap_err()
    };
    let replies = certificate.nodes[0].values().next().unwrap().unwrap();
    let missing_reply = damaged(&|it| drop(it.nodes[replies].pop_last()));
    assert!(matches!(missing_reply, Invalid::Unanswered(node, _) if node == replies));
    let illegal_turn = damaged(&|it| {
        let (turn, next) = it.nodes[0].pop_first().unwrap();
        it.nodes[0].insert(turn + ",aa", next);
    });
    assert!(matches!(illegal_turn, Invalid::IllegalTurn(0, ..)));
    for back in [0, replies, certificate.nodes.len()] {
        let cycle =
            damaged(&|it| it.nodes[replies].values_mut().for_each(|next| *next = Some(back)));
        assert!(matches!(cycle, Invalid::NotLater(_, next) if next == back));
    }
    assert!(matches!(
        damaged(&|it| it.winner = Side::Doctor),
        Invalid::Unanswered(..) | Invalid::IllegalTurn(..)
    ));
    assert!(matches!(damaged(&|it| it.nodes.clear()), Invalid::Unanswered(..)));
    assert!(matches!(
        damaged(&|it| it.rules.turn_limit = 5),
        Invalid::Unanswered(..) | Invalid::IllegalTurn(..)
    ));
    assert!(matches!(damaged(&|it| it.record.clear()), Invalid::Record(_)));
}

#[test]
fn the_exact_solver_has_a_strategy_for_each_of_its_proofs() {
    let mut depths = Vec::new();
    for position in near_the_limit(12, 50) {
        if let Some(solution) = solve(&position, 3) {
            let strategy = Solver::new(u64::MAX).strategy(&position, solution.proof).unwrap();
            let win = Win { winner: solution.proof.winner, strategy };
            assert_eq!(win.strategy.depth(), u16::from(solution.proof.depth));
            win.certificate(&History::new(position)).unwrap().verify().unwrap();
            depths.push(solution.proof.depth);
        }
    }
    assert!(depths.contains(&2) && depths.contains(&3));
}

#[test]
fn a_player_that_holds_a_proof_wins_even_with_no_time_to_search() {
    let mut held = 0;
    for seed in 0..12 {
        let mut game = History::new(Position::start(&mut seeded_rng(&[seed])));
        let mut player = MctsPlayer::network(&bundled_network(), Goal::Play(Budget::nodes(2000)));
        let mut opponent = MctsPlayer::network(&bundled_network(), Goal::Play(Budget::nodes(30)));
        let mut promised = None;
        while game.current().outcome().is_none() {
            if game.current().mover() == Seat::Second {
                game.play(opponent.choose(&game).unwrap().chosen).unwrap();
                continue;
            }
            let chosen = player.choose(&game).unwrap().chosen;
            let analysis = player.analysis().unwrap();
            let win = analysis.proof.filter(|proof| proof.outcome == Outcome::Win(Seat::First));
            assert!(promised.is_none() || win.is_some());
            assert_eq!(analysis.candidates[0].choice, chosen);
            if promised.is_none()
                && let Some(win) = win
            {
                promised = Some(game.moves().len() + usize::from(win.plies));
                // A tree of this size cannot see so far.
                held += usize::from(win.plies >= 7);
                player.limit_time(Some(std::time::Duration::ZERO));
            }
            game.play(chosen).unwrap();
        }
        assert!(promised.is_none() || game.current().outcome() == Some(Outcome::Win(Seat::First)));
    }
    assert!(held >= 2, "{held}");
}
