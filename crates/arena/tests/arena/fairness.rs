//! Fairness, judged by a player whose chances from each start are known.

use std::num::NonZeroU32;

use pathozero_arena::fairness::{Generator, Judge, Method, Survey};
use pathozero_inference::{Choice, Driver, Player, PlayerError};
use pathozero_jobs::Silent;
use pathozero_rules::{
    Encoding, Game, History, MoverValue, Outcome, PolicyIndices, Rng, Seat, seeded_rng,
};
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// One roll by the second seat, which the first wins with a known chance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Lottery {
    ticket: u64,
    percent: u8,
    roll: Option<u8>,
}

impl Game for Lottery {
    type Move = u8;

    const NAME: &'static str = "lottery";
    const ENCODING: Encoding = pathozero_rules::toys::TicTacToe::ENCODING;

    /// One start in ten is even, and the rest are lopsided.
    fn start(rng: &mut Rng) -> Self {
        Self {
            ticket: rng.random(),
            percent: if rng.random_ratio(1, 10) { 50 } else { 85 },
            roll: None,
        }
    }

    fn mover(&self) -> Seat {
        Seat::Second
    }

    fn outcome(&self) -> Option<Outcome> {
        Some(Outcome::Win(Seat::BOTH[usize::from(self.roll? >= self.percent)]))
    }

    fn turns_played(&self) -> u32 {
        self.roll.is_some().into()
    }

    fn append_moves(&self, moves: &mut Vec<u8>) {
        moves.extend((0..100).filter(|_| self.roll.is_none()));
    }

    fn play_unchecked(&mut self, roll: u8) {
        self.roll = Some(roll);
    }

    fn encode(&self, _planes: &mut [f32], _globals: &mut [f32]) {}

    fn index_moves(&self, _moves: &[u8], _indices: &mut PolicyIndices) {}
}

/// Rolls one of the faces that are multiples of `stride`, and knows the odds.
struct Roller {
    rng: Rng,
    stride: u8,
}

impl Player<Lottery> for Roller {
    fn new_game(&mut self, seed: u64) {
        self.rng = seeded_rng(&[seed]);
    }

    fn choose(&mut self, game: &History<Lottery>) -> Result<Choice<u8>, PlayerError> {
        let value = Some(MoverValue(1.0 - f32::from(game.current().percent) / 50.0));
        let roll = self.stride * self.rng.random_range(0..100 / self.stride);
        let mut choice = Choice::bare(roll);
        choice.value = value;
        Ok(choice)
    }
}

fn roller<const STRIDE: u8>() -> Box<dyn Player<Lottery>> {
    Box::new(Roller { rng: seeded_rng(&[]), stride: STRIDE })
}

const JUDGE: Judge<'_, Lottery> =
    Judge { searcher: &roller::<1>, explorer: &roller::<1>, seed: 3, driver: Driver::CPU };

fn number(value: u32) -> NonZeroU32 {
    value.try_into().unwrap()
}

fn generator(screen: Method) -> Generator {
    let range = "0.4,0.6".parse().unwrap();
    Generator { count: number(20), range, screen, games: number(40), patience: 5000 }
}

#[test]
fn estimates_are_the_first_seats_whoever_moves() {
    let starts = [Lottery { ticket: 0, percent: 85, roll: None }];
    let estimate = |method| Survey::take(&JUDGE, &starts, method, &Silent).unwrap().0[0];
    assert!((estimate(Method::Search).score - 0.85).abs() < 1e-6);
    let (low, high) = estimate(Method::Games(number(500))).interval.unwrap();
    assert!(low < 0.85 && 0.85 < high && high - low < 0.07, "{low} {high}");
}

#[test]
fn lopsided_starts_that_pass_the_screen_by_luck_are_not_confirmed() {
    let found = generator(Method::Games(number(2))).run(&JUDGE, &Silent).unwrap();
    assert_eq!(found.starts.len(), 20);
    assert!(found.shortlisted > 100, "{found}");
    assert!(found.starts.iter().all(|start| start.percent == 50));

    let by_search = generator(Method::Search).run(&JUDGE, &Silent).unwrap();
    assert!(by_search.starts.len() == 20 && by_search.games < found.games);
}

#[test]
fn games_that_repeat_confirm_nothing() {
    let judge = Judge { explorer: &roller::<50>, ..JUDGE };
    let found =
        Generator { patience: 300, ..generator(Method::Search) }.run(&judge, &Silent).unwrap();
    assert!(found.starts.is_empty() && found.repetitive > 0, "{found}");
}
