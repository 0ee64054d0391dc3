//! Which games a match consists of, and when it is over.

use std::ops::ControlFlow;

use pathozero_inference::{DeviceError, Driver, NewPlayer};
use pathozero_jobs::Progress;
use pathozero_rules::{Game, derive_seed};

use super::game::referee;
use super::{Book, PlayedGame, Tally};
use crate::stats::Sprt;

/// Pairs of games between two players. The first player has the first seat in a pair's first game.
///
/// A game follows from the seed and its number alone, whatever the threads or the length of the match.
///
/// ```
/// use pathozero_inference::{Driver, Player, players::RandomPlayer};
/// use pathozero_arena::matches::Match;
/// use pathozero_jobs::Silent;
/// use pathozero_rules::Position;
///
/// let random = || Box::new(RandomPlayer::default()) as Box<dyn Player<Position>>;
/// let driver = Driver::CPU;
/// let games = Match { players: [&random, &random], pairs: 5, seed: 1, book: None, sprt: None, driver };
/// assert_eq!(games.play(&Silent).unwrap().strength("random").games, 10);
/// ```
#[derive(Clone, Copy)]
pub struct Match<'a, G: Game> {
    /// The player whose results are counted, and its opponent.
    pub players: [NewPlayer<'a, G>; 2],
    /// How many pairs to play at most.
    pub pairs: u32,
    /// Decides the starts, and seeds the players.
    pub seed: u64,
    /// Where pairs start, in place of [`Game::start`]. A book that runs out begins again.
    pub book: Option<&'a Book<G>>,
    /// A test whose verdict ends the match.
    pub sprt: Option<Sprt>,
    /// Where the networks run, and how many games are played at once.
    pub driver: Driver<'a>,
}

impl<G: Game> Match<'_, G> {
    /// Plays the match, or as much of it as comes before an interruption or a
    /// [failure](Tally::failure).
    ///
    /// It advances `progress` by one for each pair, in a stage that the caller has begun.
    pub fn play(&self, progress: &dyn Progress) -> Result<Tally, DeviceError> {
        let mut tally = Tally::default();
        self.resume(&mut tally, progress, |_, _| Ok(())).map(|()| tally)
    }

    /// Whether `tally` holds all the pairs that the match needs.
    pub fn is_over(&self, tally: &Tally) -> bool {
        tally.pairs() >= self.pairs.into()
            || self.sprt.is_some_and(|sprt| sprt.verdict(&tally.pentanomial()).is_some())
    }

    /// Plays the pairs that follow those in `tally`. Each in turn is counted, and then shown to
    /// `keep` with the new totals.
    pub fn resume<E: From<DeviceError> + Send>(
        &self,
        tally: &mut Tally,
        progress: &dyn Progress,
        mut keep: impl FnMut(&Tally, &[PlayedGame<G>; 2]) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        if self.is_over(tally) {
            return Ok(());
        }
        let start = self.book.unwrap_or(&Book::generated(G::start)).starts(self.seed);
        let mut first_of_pair = None;
        let flow = self.driver.in_order(
            tally.games()..2 * u64::from(self.pairs),
            progress,
            |stop| self.players.map(|new_player| new_player().stopped_by(stop.signal())),
            async |players, game, batcher| {
                let (pair, swaps) = (game / 2, game % 2);
                let mut seated = players.each_mut();
                seated.rotate_left(swaps as usize);
                referee(start(pair), &mut seated, derive_seed(&[self.seed, pair, swaps]), batcher)
                    .await
            },
            |game| {
                let Ok(game) = game.map_err(|cause| tally.abandon(cause)) else {
                    return ControlFlow::Break(Ok(()));
                };
                let Some(first) = first_of_pair.take() else {
                    first_of_pair = Some(game);
                    return ControlFlow::Continue(());
                };
                let pair = [first, game];
                tally.add(pair.each_ref().map(|game| &game.result));
                if let Err(error) = keep(tally, &pair) {
                    return ControlFlow::Break(Err(error));
                }
                progress.advance(1);
                if self.is_over(tally) {
                    ControlFlow::Break(Ok(()))
                } else {
                    ControlFlow::Continue(())
                }
            },
        )?;
        flow.break_value().unwrap_or(Ok(()))
    }
}
