//! Games of a player against itself, into shards.

use pathozero_jobs::Silent;
use pathozero_selfplay::{SelfPlayError, Series};

use crate::{Error, ErrorKind, Game, Player, ShardWriter};

/// Games of one player against itself, as training data.
///
/// It uses every core, or as many as `RAYON_NUM_THREADS` says. The games follow from the seed, as
/// long as the player's moves do.
///
/// ```
/// use pathozero::{Model, Player, SelfPlay, ShardWriter};
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path();
///
/// let mut shards = ShardWriter::new(folder)?;
/// SelfPlay::games(4).with_seed(1).play(&Player::explorer(Model::bundled(), 8), &mut shards)?;
/// shards.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SelfPlay {
    games: u64,
    seed: u64,
}

impl SelfPlay {
    /// This many games, with the seed 0.
    pub const fn games(games: u64) -> Self {
        Self { games, seed: 0 }
    }

    /// Decides the starts, and seeds the player.
    pub const fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays with fresh copies of the player, and adds each game to the shards in its turn.
    pub fn play<G: Game>(
        &self,
        player: &Player<G>,
        shards: &mut ShardWriter<G>,
    ) -> Result<(), Error> {
        let ended = Player::with_driver(&[player], |driver| {
            let keep = |_: &_, samples| shards.push_game(samples);
            Series::new(self.seed).play(&player.another, driver, 0..self.games, &Silent, keep)
        });
        ended.map_err(|error| match error {
            SelfPlayError::File(_) => ErrorKind::File.because(error),
            _ => ErrorKind::Engine.because(error),
        })
    }
}
