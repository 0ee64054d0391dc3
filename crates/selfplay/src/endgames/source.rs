//! Where the games to be mined come from.

use std::borrow::Cow;

use pathozero_inference::{NewPlayer, Player, PlayerError};
use pathozero_jobs::{Stop, Wanted};
use pathozero_rules::{Game, History, derive_seed, seeded_rng};

use super::seam::Reach;

/// Keeps these games apart from those of any other job that has the same seed.
const STREAM: u64 = u64::from_le_bytes(*b"endgames");

/// A numbered series of games.
pub(super) enum Source<'a, G: Game> {
    /// Without end: a player plays against itself from random starts.
    Played {
        /// Makes the player.
        player: NewPlayer<'a, G>,
        /// With a game's number, it decides the game.
        seed: u64,
    },
    /// These games, in their order.
    Recorded(&'a [History<G>]),
}

impl<'a, G: Game> Source<'a, G> {
    /// How many games there are, unless they never end.
    pub const fn games(&self) -> Option<u64> {
        match self {
            Self::Played { .. } => None,
            Self::Recorded(games) => Some(games.len() as u64),
        }
    }

    pub const fn reach(&self) -> Reach {
        match self {
            Self::Played { .. } => Reach::Narrow,
            Self::Recorded(_) => Reach::Wide,
        }
    }

    /// The player for one thread's games, if they are played.
    pub fn player(&self, stop: &Stop) -> Option<Box<dyn Player<G>>> {
        match self {
            Self::Played { player, .. } => Some(player().stopped_by(stop.signal())),
            Self::Recorded(_) => None,
        }
    }

    /// The game with this number, unless it stops being wanted. `seated` is the thread's [player](Self::player).
    pub fn game(
        &self,
        number: u64,
        seated: &mut Option<Box<dyn Player<G>>>,
        wanted: Wanted<'_>,
    ) -> Option<Result<Cow<'a, History<G>>, PlayerError>> {
        let (player, seed) = match *self {
            Self::Recorded(games) => return Some(Ok(Cow::Borrowed(&games[number as usize]))),
            Self::Played { seed, .. } => {
                (seated.as_mut().expect("played games have a player"), seed)
            }
        };
        let mut game = History::new(G::start(&mut seeded_rng(&[STREAM, seed, number])));
        player.new_game(derive_seed(&[STREAM, seed, number, 1]));
        while game.current().outcome().is_none() {
            match player.choose(&game) {
                _ if !wanted() => return None,
                Ok(choice) => game.play_unchecked(choice.chosen),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(Cow::Owned(game)))
    }
}
