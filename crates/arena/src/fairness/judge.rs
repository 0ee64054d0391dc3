//! A player's opinion of a start: its search value, or the results of its games against itself.

use std::num::NonZeroU32;
use std::str::FromStr;

use pathozero_inference::{Batcher, DeviceError, Driver, NewPlayer, Player};
use pathozero_rules::{Game, History, Seat, derive_seed};

use super::results::Ending;
use crate::matches::referee;

/// How a start is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// By the value of one search.
    Search,
    /// By so many games.
    Games(NonZeroU32),
}

/// Written `search`, or as the number of games.
impl FromStr for Method {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "search" => Ok(Self::Search),
            _ => text.parse().map(Self::Games).or(Err("expected `search` or a number of games")),
        }
    }
}

/// Why a start was not judged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JudgeError {
    /// The player only chooses moves.
    #[error("this player puts no value on a position, so it can judge only by playing games")]
    NoValue,
    /// A forfeit says nothing about the start.
    #[error("the player failed: {0}")]
    Player(String),
    /// The GPU failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
}

/// A player in the role of judge.
#[derive(Clone, Copy)]
pub struct Judge<'a, G: Game> {
    /// The player at its best, for [`Method::Search`].
    pub searcher: NewPlayer<'a, G>,
    /// The player with some variety in its moves, for [`Method::Games`].
    pub explorer: NewPlayer<'a, G>,
    /// Seeds its searches and games.
    pub seed: u64,
    /// Where its network runs, and how many games are played at once.
    pub driver: Driver<'a>,
}

/// Each use has random numbers of its own, so that no game that picks a start also vouches for it.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Estimate,
    Propose,
    Screen,
    Confirm,
}

/// One thread's copies of a judge's players, made when they are first needed.
pub(super) struct Worker<'a, G: Game> {
    judge: &'a Judge<'a, G>,
    searcher: Option<Box<dyn Player<G>>>,
    explorers: Option<[Box<dyn Player<G>>; 2]>,
}

impl<'a, G: Game> Worker<'a, G> {
    pub(super) fn new(judge: &'a Judge<'a, G>) -> Self {
        Self { judge, searcher: None, explorers: None }
    }

    /// The first seat's expected score, by search.
    pub(super) async fn search(
        &mut self,
        start: &G,
        purpose: Purpose,
        batcher: &Batcher<'_>,
    ) -> Result<f64, JudgeError> {
        let seed = self.seed(start, purpose, 0);
        let searcher = self.searcher.get_or_insert_with(self.judge.searcher);
        searcher.new_game(seed);
        let choice = searcher.think(&History::new(start.clone()), batcher).await;
        let value = choice.map_err(|error| JudgeError::Player(error.to_string()))?.value;
        let value = value.ok_or(JudgeError::NoValue)?.for_first_seat(start.mover());
        Ok(value.for_mover(Seat::First).score().into())
    }

    /// Plays the game of this number, unless it stops being wanted. Games go through the start's
    /// symmetric forms, which varies them at no cost in strength.
    pub(super) async fn play(
        &mut self,
        start: &G,
        purpose: Purpose,
        number: u64,
        batcher: &Batcher<'_>,
    ) -> Option<Result<Ending, JudgeError>> {
        let seed = self.seed(start, purpose, number);
        let explorer = self.judge.explorer;
        let players = self.explorers.get_or_insert_with(|| [explorer(), explorer()]);
        let start = start.transformed(number as usize % G::SYMMETRIES);
        let game =
            match referee(History::new(start), &mut players.each_mut(), seed, batcher).await? {
                Ok(game) => game,
                Err(cause) => return Some(Err(JudgeError::Player(cause))),
            };
        let (outcome, key) = (game.result.outcome, game.history.current().canonical_key());
        Some(
            game.result
                .forfeit
                .map_or(Ok(Ending { outcome, key }), |why| Err(JudgeError::Player(why))),
        )
    }

    fn seed(&self, start: &G, purpose: Purpose, number: u64) -> u64 {
        derive_seed(&[self.judge.seed, purpose as u64, start.key(), number])
    }
}
