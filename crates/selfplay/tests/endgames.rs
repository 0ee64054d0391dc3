//! Mining endgames, and the quotas for it.

use std::collections::HashSet;
use std::path::Path;

use pathozero_data::{GameId, Heads, Policy, Proved, Sample, read_shard};
use pathozero_inference::players::{Patience, RandomPlayer};
use pathozero_inference::prover::{Limits, Prover};
use pathozero_inference::solver::solve;
use pathozero_inference::{Network, Player, bundled_network};
use pathozero_jobs::Silent;
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Game, History, Outcome, Position, Rules, Seat, seeded_rng, sgf};
use pathozero_selfplay::endgames::{EndgameError, Job, Origin, Quotas, fresh, hasty_player};

fn count(samples: &[Sample<Position>], proved: Proved, mover: Seat) -> usize {
    let matches = |sample: &&Sample<Position>| {
        sample.proved == Some(proved) && sample.position.mover() == mover
    };
    samples.iter().filter(matches).count()
}

fn hasty_game(seed: u64) -> History<Position> {
    let mut player = hasty_player();
    player.new_game(seed);
    let mut game = History::new(Position::start(&mut seeded_rng(&[seed])));
    while game.current().outcome().is_none() {
        game.play_unchecked(player.choose(&game).unwrap().chosen);
    }
    game
}

#[test]
fn the_default_quotas_are_met_exactly() {
    let samples =
        fresh(&hasty_player, &bundled_network(), &Quotas::default(), 200, 1, &Silent).unwrap();
    for mover in Seat::BOTH {
        let kinds = [Proved::Win(1), Proved::Win(2), Proved::Loss(1)];
        assert_eq!(kinds.map(|proved| count(&samples, proved, mover)), [30, 35, 35]);
    }
}

#[test]
fn depths_are_exact_and_every_fastest_win_is_an_answer() {
    let quotas = "win1=1,win2=1,win3=1,loss1=1,loss2=1".parse().unwrap();
    for sample in fresh(&hasty_player, &bundled_network(), &quotas, 20, 2, &Silent).unwrap() {
        let solution = solve(&sample.position, 3).unwrap();
        let expected =
            match (solution.proof.winner == sample.position.mover(), solution.proof.depth) {
                (true, 1) => (Proved::Win(1), Policy::WinsNow, 1),
                (true, depth) => (Proved::Win(depth), Policy::AnyOf(solution.winning_moves), 1),
                (false, depth) => (Proved::Loss(depth), Policy::None, -1),
            };
        assert_eq!(sample.verify(), Ok(()));
        assert_eq!((sample.proved.unwrap(), sample.policy, sample.value.0 as i32), expected);
    }
}

#[test]
fn the_seed_decides_the_endgames_and_the_threads_do_not() {
    let make = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            fresh(&hasty_player, &bundled_network(), &Quotas::default(), 150, seed, &Silent)
                .unwrap()
        })
    };
    assert_eq!(make(1, 3), make(5, 3));
    assert_ne!(make(1, 3), make(1, 4));
}

/// As many endgames as the records of `games` give, up to each kind's share of `count`.
fn mine(games: &[History<Position>], &quotas: &Quotas, count: usize) -> Vec<Sample<Position>> {
    let folder = tempfile::tempdir().unwrap();
    let (records, out) = (folder.path().join("games.sgf"), folder.path().join("out"));
    let text: String = games.iter().map(|game| sgf::write(game).unwrap()).collect();
    std::fs::write(&records, text).unwrap();
    let origin = Origin::Records(records, Rules::default());
    let job = Job { origin, quotas, guide: bundled_network(), count, seed: 0, out, sgf: None };
    let result = job.run(&Patience::default(), &Silent);
    assert!(matches!(result, Ok(_) | Err(EndgameError::Exhausted(_))), "{result:?}");
    read_shard(&job.out.join("000000.shard")).unwrap()
}

#[test]
fn mined_endgames_name_their_game_and_a_mirrored_game_adds_none() {
    let mut games: Vec<_> = (0..10).map(hasty_game).collect();
    let samples = mine(&games, &Quotas::default(), usize::MAX);
    assert!(samples.len() >= 25);
    for sample in &samples {
        let game = games.iter().find(|game| GameId::of(game) == sample.game).unwrap();
        assert!(game.steps().any(|(position, _)| position == sample.position));
    }

    let mut mirrored = History::new(games[0].start().transformed(13));
    for &played in games[0].moves() {
        mirrored.play_unchecked(Position::transformed_move(played, 13));
    }
    games.push(mirrored);
    assert_eq!(mine(&games, &Quotas::default(), usize::MAX), samples);

    let plague_wins = Quotas { plague_share: 1.0, .."win1=1".parse().unwrap() };
    let few = mine(&games, &plague_wins, 2);
    assert_eq!((few.len(), count(&few, Proved::Win(1), Seat::First)), (2, 2));
}

#[test]
fn the_last_position_of_an_unfinished_game_is_mined_too() {
    let game = hasty_game(1);
    let stopped = game.truncated(game.moves().len() - 1);
    let samples = mine(std::slice::from_ref(&stopped), &"win1=1".parse().unwrap(), 10);
    assert_eq!(samples.last().map(|sample| &sample.position), Some(stopped.current()));
}

#[test]
fn the_puzzle_suite_is_balanced_and_its_proofs_hold() {
    let suite = read_shard::<Position>(Path::new("../../datasets/puzzles/000000.shard")).unwrap();
    for kind in [Proved::Win(1), Proved::Win(2), Proved::Win(3), Proved::Loss(1)] {
        assert_eq!(suite.iter().filter(|puzzle| puzzle.proved == Some(kind)).count(), 400);
    }
    for puzzle in suite.iter().step_by(100) {
        let proof = solve(&puzzle.position, 3).unwrap().proof;
        let depth = puzzle.proved.unwrap().depth();
        assert_eq!((Outcome::Win(proof.winner), proof.depth), (puzzle.outcome, depth));
        assert_eq!(puzzle.verify(), Ok(()));
    }
}

#[test]
fn deep_endgames_are_true_and_label_only_the_moves_that_are_proved() {
    let quotas = "win4=1,loss3=1".parse().unwrap();
    let make = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fresh(&hasty_player, &bundled_network(), &quotas, 8, 1, &Silent).unwrap())
    };
    let (samples, mut unlabelled) = (make(1), 0);
    assert_eq!(samples, make(3));
    for mover in Seat::BOTH {
        assert_eq!(
            [Proved::WinWithin(4), Proved::LossWithin(3)].map(|it| count(&samples, it, mover)),
            [2, 2]
        );
    }
    for sample @ Sample { position, policy, outcome, .. } in &samples {
        assert_eq!(sample.verify(), Ok(()));
        let winner =
            |position, depth| solve(position, depth).map(|it| Outcome::Win(it.proof.winner));
        let Policy::Partial { winners, losers } = policy else {
            assert_eq!(winner(position, 3), Some(*outcome));
            continue;
        };
        let after: Vec<_> =
            winners.iter().chain(losers).map(|&played| position.after(played)).collect();
        for (place, next) in after.iter().enumerate() {
            assert!(
                winner(next, 2).is_none_or(|found| (found == *outcome) == (place < winners.len()))
            );
        }
        let example = sample.example(0, Heads::BOTH);
        assert_eq!(example.policy.is_some(), !losers.is_empty());
        assert!(losers.is_empty() || example.moves.moves().len() == after.len());
        unlabelled += position.legal_moves().len() - after.len();
    }
    assert!(unlabelled > 0);
}

#[test]
fn the_ground_truth_suite_is_balanced_and_its_proofs_hold() {
    let (mut keys, guide) = (HashSet::new(), &mut Network::new(bundled_network()));
    for depth in 2..=6 {
        let path = format!("../../datasets/proved/depth-{depth}.shard");
        let suite = read_shard::<Position>(Path::new(&path)).unwrap();
        for (seat, mover) in Seat::BOTH.into_iter().flat_map(|seat| Seat::BOTH.map(|it| (seat, it)))
        {
            let is_such = |it: &&Sample<Position>| {
                it.outcome == Outcome::Win(seat) && it.position.mover() == mover
            };
            assert_eq!(suite.iter().filter(is_such).count(), 100);
        }
        for sample in &suite {
            assert_eq!((sample.verify(), sample.proved.map(Proved::depth)), (Ok(()), Some(depth)));
            keys.insert(sample.position.canonical_key());
        }
        let proved = suite.iter().step_by(50).filter_map(|sample| {
            let found =
                Prover::default().prove(&sample.position, &Seat::BOTH, Limits::nodes(5000), guide);
            Some(Outcome::Win(found.win()?.winner) == sample.outcome)
        });
        let agreements: Vec<_> = proved.collect();
        assert!(agreements.len() >= 4 && !agreements.contains(&false));
    }
    assert!(keys.len() >= 1990);
}

#[test]
fn a_quota_that_cannot_be_filled_is_an_error() {
    let random = || Box::new(RandomPlayer::default()) as Box<dyn Player<TicTacToe>>;
    let some = fresh(&random, &bundled_network(), &Quotas::default(), 20, 1, &Silent).unwrap();
    let keys: HashSet<u64> = some.iter().map(|sample| sample.position.canonical_key()).collect();
    assert_eq!(keys.len(), 20);

    let error =
        fresh(&random, &bundled_network(), &Quotas::default(), 100_000, 1, &Silent).unwrap_err();
    assert!(matches!(error, EndgameError::OutOfReach(_)), "{error}");
}

#[test]
fn a_larger_count_takes_nothing_from_any_kind() {
    let quotas =
        Quotas { plague_share: 0.3, .."win1=900,win3=7,loss1=41,loss2=2".parse().unwrap() };
    for total in 0..1500 {
        let (smaller, larger) = (quotas.apportion(total), quotas.apportion(total + 1));
        assert_eq!(smaller.total(), total);
        for (name, before) in smaller.rows() {
            let (_, after) = larger.rows().find(|row| row.0 == name).unwrap();
            assert!(before[0] <= after[0] && before[1] <= after[1]);
        }
    }
}

#[test]
fn bad_quotas_are_explained() {
    for (text, hint) in [
        ("lose1=5", "did you mean `loss1`"),
        ("win1", "needs a weight"),
        ("win1=NaN", "needs a weight"),
        ("win1=-1,win2=5", "needs a weight"),
        ("win1=1,win1=2", "twice"),
        ("win1=0", "above 0"),
        ("", "above 0"),
    ] {
        let message = text.parse::<Quotas>().unwrap_err().to_string();
        assert!(message.contains(hint), "{text}: {message}");
    }
    assert!(Quotas { plague_share: 1.5, ..Quotas::default() }.validate().is_err());
    assert_eq!(toml::from_str("win3 = 5"), Ok(Quotas { win3: 5.0, ..Quotas::default() }));
    assert!(toml::from_str::<Quotas>("win8 = 5").is_err());
}
