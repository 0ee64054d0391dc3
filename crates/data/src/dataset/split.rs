//! One data set into two.

use std::path::Path;

use pathozero_jobs::Progress;
use pathozero_rules::Game;

use super::distinct::DistinctCount;
use super::output::Output;
use super::{Dataset, DatasetError};
use crate::{Part, ShardWriter, Split};

/// What went to each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Divided {
    /// The folder `training`.
    pub training: Amount,
    /// The folder `validation`.
    pub validation: Amount,
}

/// An amount of data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    /// Distinct games.
    pub games: u64,
    /// Their samples.
    pub samples: u64,
}

/// Copies each game's samples to `out/training` or `out/validation`.
pub fn split<G: Game>(
    data: &Dataset,
    split: Split,
    out: &Path,
    progress: &dyn Progress,
) -> Result<Divided, DatasetError> {
    let output = Output::claim(out)?;
    let mut training = Pile::<G>::new(&output.draft().join("training"))?;
    let mut validation = Pile::new(&output.draft().join("validation"))?;
    data.for_each_shard::<G, DatasetError>("Splitting", progress, |_, samples| {
        for game in samples.chunk_by(|one, next| one.game == next.game) {
            let pile = match split.part_of(game[0].game) {
                Part::Training => &mut training,
                Part::Validation => &mut validation,
            };
            pile.games.add(game[0].game.0);
            pile.samples += game.len() as u64;
            pile.writer.push_game(game.iter().cloned())?;
        }
        Ok(())
    })?;
    let divided = Divided { training: training.finish()?, validation: validation.finish()? };
    output.publish()?;
    Ok(divided)
}

struct Pile<G: Game> {
    writer: ShardWriter<G>,
    games: DistinctCount,
    samples: u64,
}

impl<G: Game> Pile<G> {
    fn new(folder: &Path) -> Result<Self, DatasetError> {
        Ok(Self { writer: ShardWriter::new(folder)?, games: DistinctCount::default(), samples: 0 })
    }

    fn finish(self) -> Result<Amount, DatasetError> {
        self.writer.finish()?;
        Ok(Amount { games: self.games.count(), samples: self.samples })
    }
}
