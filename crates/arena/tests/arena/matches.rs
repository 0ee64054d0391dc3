//! Matches between players whose results are known.

use std::sync::atomic::{AtomicU64, Ordering};

use pathozero_arena::matches::{Book, Match, PlayedGame, Tally};
use pathozero_arena::stats::{Sprt, Verdict};
use pathozero_inference::players::RandomPlayer;
use pathozero_inference::{Choice, DeviceError, Driver, NewPlayer, Player, PlayerError};
use pathozero_jobs::{Progress, Silent};
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Game, History, Position, Seat, seeded_rng};

/// Chooses by a function of the position.
struct Scripted<G: Game>(fn(&G) -> Result<G::Move, PlayerError>);

impl<G: Game> Player<G> for Scripted<G> {
    fn new_game(&mut self, _seed: u64) {}

    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError> {
        (self.0)(game.current()).map(Choice::bare)
    }
}

fn random<G: Game>() -> Box<dyn Player<G>> {
    Box::new(RandomPlayer::default())
}

/// Takes a win when there is one, and is deterministic.
fn greedy() -> Box<dyn Player<Position>> {
    Box::new(Scripted(|position: &Position| {
        let otherwise = || position.random_move(&mut seeded_rng(&[position.key()]));
        Ok(position.winning_move().unwrap_or_else(otherwise))
    }))
}

fn between<G: Game>(players: [NewPlayer<'_, G>; 2], pairs: u32) -> Match<'_, G> {
    Match { players, pairs, seed: 7, book: None, sprt: None, driver: Driver::CPU }
}

fn games_of(games: &Match<'_, Position>, tally: &mut Tally) -> Vec<History<Position>> {
    let mut histories = Vec::new();
    let keep = |_: &Tally, pair: &[PlayedGame<Position>; 2]| {
        histories.extend(pair.iter().map(|game| game.history.clone()));
        Ok::<_, DeviceError>(())
    };
    games.resume(tally, &Silent, keep).unwrap();
    histories
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

#[test]
fn a_pair_shares_its_start_and_the_games_follow_from_the_seed_alone() {
    let games = between([&random, &random], 12);
    let play = |threads| on_threads(threads, || games_of(&games, &mut Tally::default()));
    let histories = play(1);
    assert_eq!(histories, play(5));
    for pair in histories.chunks(2) {
        assert_eq!(pair[0].start(), pair[1].start());
        assert_ne!(pair[0], pair[1]);
    }
    assert_ne!(histories[0].start(), histories[2].start());
    assert_ne!(histories, games_of(&Match { seed: 8, ..games }, &mut Tally::default()));

    let mut first_five = Match { pairs: 5, ..games }.play(&Silent).unwrap();
    assert_eq!(games_of(&games, &mut first_five), histories[10..]);
}

#[test]
fn a_deterministic_player_ties_every_pair_with_itself() {
    let tally = between([&greedy, &greedy], 10).play(&Silent).unwrap();
    assert_eq!(tally.pentanomial().counts(), [0, 0, 10, 0, 0]);
    assert_eq!(tally.distinct_games(), 10);
    assert_eq!(tally.in_seat(Seat::First).wins, tally.in_seat(Seat::Second).losses);
}

#[test]
fn an_sprt_stops_at_the_first_pair_that_decides_it() {
    let sprt = Sprt { elo0: 0.0, elo1: 50.0, alpha: 0.05, beta: 0.05 };
    let games = Match { sprt: Some(sprt), ..between([&greedy, &random], u32::MAX) };
    let results = on_threads(4, || games.play(&Silent).unwrap()).pentanomial();
    assert_eq!(sprt.verdict(&results), Some(Verdict::H1));
    assert_eq!(results, on_threads(1, || games.play(&Silent).unwrap()).pentanomial());

    let shorter = Match { pairs: results.pairs() as u32 - 1, sprt: None, ..games };
    assert_eq!(sprt.verdict(&shorter.play(&Silent).unwrap().pentanomial()), None);
}

#[test]
fn errors_and_illegal_moves_forfeit_their_games() {
    let broken = || Box::new(Scripted(|_| Err(PlayerError::Fault("gave up".into())))) as _;
    let tally = between::<TicTacToe>([&random, &broken], 2).play(&Silent).unwrap();
    assert_eq!(tally.pentanomial().counts(), [0, 0, 0, 0, 2]);
    let forfeits = tally.forfeits().iter().map(|it| (it.game, it.player, it.reason.as_str()));
    assert!(forfeits.eq((1..=4).map(|game| (game, 1, "gave up"))));

    let always_centre = || Box::new(Scripted::<TicTacToe>(|_| Ok(4))) as _;
    let tally = between([&always_centre, &random], 2).play(&Silent).unwrap();
    assert_eq!(tally.pentanomial().counts(), [2, 0, 0, 0, 0]);
    assert!(tally.forfeits().iter().all(|it| it.player == 0 && it.reason.contains("illegal")));
}

#[test]
fn a_book_is_played_through_and_then_again_under_another_symmetry() {
    let starts = [0, 1, 2, 0].map(|seed| Position::start(&mut seeded_rng(&[seed])));
    let book = Book::new(starts.map(History::new).into()).unwrap();
    let games = Match { book: Some(&book), ..between([&random, &random], 6) };
    let histories = games_of(&games, &mut Tally::default());
    let played: Vec<_> = histories.iter().step_by(2).map(History::start).collect();
    assert!((0..3).all(|pair| played[pair].transformed(1) == *played[3 + pair]));
    assert!(starts.iter().all(|start| played.contains(&start)));
}

#[test]
fn an_interrupted_match_counts_a_whole_prefix_of_its_pairs() {
    struct StopAfterThree(AtomicU64);
    impl Progress for StopAfterThree {
        fn advance(&self, pairs: u64) {
            self.0.fetch_add(pairs, Ordering::Relaxed);
        }
        fn interrupted(&self) -> bool {
            self.0.load(Ordering::Relaxed) >= 3
        }
    }
    let games = between::<Position>([&random, &random], u32::MAX);
    let tally = games.play(&StopAfterThree(AtomicU64::new(0))).unwrap();
    assert!(tally.pairs() >= 3);
    let prefix = Match { pairs: tally.pairs() as u32, ..games }.play(&Silent).unwrap();
    assert_eq!(tally.strength("random"), prefix.strength("random"));
}
