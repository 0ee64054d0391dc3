//! A user's own games as training data.

use std::path::Path;

use pathozero_data::{Sample, SearchTarget, samples_of_game};
use pathozero_files::{FileError, OwnedFolder};
use pathozero_selfplay::DEFAULT_LAMBDA;

use crate::error::OfKind;
use crate::{Choice, Error, ErrorKind, Game, History, Position};

/// Writes finished games to a folder of shards, the data that training reads.
///
/// Each shard appears whole. The last is written by [`finish`](Self::finish), or else when the
/// writer is dropped, which cannot report a failure.
///
/// ```
/// use pathozero::{Game, History, Model, Player, Position, ShardWriter, seeded_rng};
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path();
///
/// let mut player = Player::explorer(Model::bundled(), 8);
/// let mut game = History::new(Position::start(&mut seeded_rng(&[1])));
/// let mut choices = Vec::new();
/// while game.current().outcome().is_none() {
///     let choice = player.choose(&game)?;
///     game.play(choice.chosen)?;
///     choices.push(choice);
/// }
///
/// let mut shards = ShardWriter::new(folder)?;
/// shards.add(&game, &choices)?;
/// shards.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ShardWriter<G: Game = Position> {
    /// `None` once it is finished.
    shards: Option<pathozero_data::ShardWriter<G>>,
    _lock: OwnedFolder,
}

impl<G: Game> ShardWriter<G> {
    /// Takes a new or empty folder, or adds to one that an earlier writer has left. A folder serves
    /// one writer at a time.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let lock = OwnedFolder::claim(folder.as_ref(), "ShardWriter").of_kind(ErrorKind::File)?;
        let shards = pathozero_data::ShardWriter::new(lock.path()).of_kind(ErrorKind::File)?;
        Ok(Self { shards: Some(shards), _lock: lock })
    }

    /// Adds a sample for each move of a finished game.
    ///
    /// `choices` has one entry for each move, or is empty. A sample's policy target is its choice's
    /// policy, or without one the move played. Its value target is the outcome, blended with the
    /// values of its own and the later choices.
    pub fn add(&mut self, game: &History<G>, choices: &[Choice<G::Move>]) -> Result<(), Error> {
        check(game, choices).of_kind(ErrorKind::Invalid)?;
        let searches = choices.iter().cloned();
        let searches: Vec<_> =
            searches.map(|Choice { policy, value, .. }| SearchTarget { policy, value }).collect();
        let samples = samples_of_game(game, &searches, DEFAULT_LAMBDA as f32);
        for (number, sample) in (1..).zip(&samples) {
            let flaw = |flaw| ErrorKind::Invalid.because(format!("move {number}: {flaw}"));
            sample.verify().map_err(flaw)?;
        }
        self.push_game(samples).of_kind(ErrorKind::File)
    }

    pub(crate) fn push_game(&mut self, samples: Vec<Sample<G>>) -> Result<(), FileError> {
        self.shards.as_mut().map_or(Ok(()), |shards| shards.push_game(samples))
    }

    /// Writes what is left.
    pub fn finish(mut self) -> Result<(), Error> {
        self.write_the_rest()
    }

    fn write_the_rest(&mut self) -> Result<(), Error> {
        let finished = self.shards.take().map(pathozero_data::ShardWriter::finish);
        finished.transpose().map(drop).of_kind(ErrorKind::File)
    }
}

impl<G: Game> Drop for ShardWriter<G> {
    fn drop(&mut self) {
        let _ = self.write_the_rest();
    }
}

fn check<G: Game>(game: &History<G>, choices: &[Choice<G::Move>]) -> Result<(), String> {
    let (moves, given) = (game.moves().len(), choices.len());
    let mut values = choices.iter().filter_map(|choice| choice.value);
    if game.current().outcome().is_none() {
        Err("the game is not over, so it has no outcome to learn".to_owned())
    } else if given != moves && given != 0 {
        Err(format!("the game has {moves} moves, but there are {given} choices"))
    } else if let Some(value) = values.find(|value| value.0.is_nan() || value.0.abs() > MOST_VALUE)
    {
        Err(format!("a value must be from -1 to 1, and one is {}", value.0))
    } else {
        Ok(())
    }
}

/// A mean of values can be rounded to a little more than 1.
const MOST_VALUE: f32 = 1.001;
