//! Records of Pathogen in the Smart Game Format, as PathogenEngine uses it.
//!
//! ```
//! use pathozero::pathogen::Rules;
//! use pathozero::sgf::{self, Record};
//! use pathozero::{Game, History, Position, seeded_rng};
//!
//! let mut record = Record::new(History::new(Position::start(&mut seeded_rng(&[1]))));
//! record.game.play(record.game.current().legal_moves()[0])?;
//! record.plague = Some("Ada".into());
//! let text = record.to_sgf()?;
//!
//! for read in sgf::read(&text, Rules::default()) {
//!     assert_eq!(read?.game.current(), record.game.current());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;

use pathozero_rules::sgf as inner;

use crate::error::OfKind;
use crate::pathogen::{Rules, Side};
use crate::{Error, ErrorKind, History, Position};

/// A game, and what its record says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The moves. A game that was read starts on the empty board, with its set-up choices as moves,
    /// unless its record gives a later position to start from.
    pub game: History<Position>,
    /// Who played the Plague.
    pub plague: Option<String>,
    /// Who played the Doctor.
    pub doctor: Option<String>,
    /// A comment on the game as a whole.
    pub comment: Option<String>,
    /// The side that won because the other forfeited. It counts only while the game is unfinished.
    pub won_by_forfeit: Option<Side>,
}

impl Record {
    /// A record of the moves and nothing else.
    pub const fn new(game: History<Position>) -> Self {
        Self { game, plague: None, doctor: None, comment: None, won_by_forfeit: None }
    }

    /// The text of the record. Several texts in a row make a file of several games.
    pub fn to_sgf(&self) -> Result<String, Error> {
        let Self { game, plague, doctor, comment, won_by_forfeit } = self.clone();
        let record = inner::Record { game, players: [plague, doctor], comment, won_by_forfeit };
        record.to_sgf().of_kind(ErrorKind::Invalid)
    }
}

/// Replays each game in a file's content. A bad game is an error that says where it goes wrong, and
/// does not stop the rest. The list is never empty: content with no game gives one error.
pub fn read(content: impl AsRef<[u8]>, rules: Rules) -> Vec<Result<Record, Error>> {
    records(inner::read(content.as_ref(), rules))
}

/// Like [`read`], with errors that name the file.
pub fn read_file(path: impl AsRef<Path>, rules: Rules) -> Vec<Result<Record, Error>> {
    records(inner::read_file(path.as_ref(), rules))
}

fn records(
    games: impl IntoIterator<Item = Result<inner::Record, inner::ReadError>>,
) -> Vec<Result<Record, Error>> {
    let record = |inner::Record { game, players: [plague, doctor], comment, won_by_forfeit }| {
        Record { game, plague, doctor, comment, won_by_forfeit }
    };
    games.into_iter().map(|game| game.map(record).of_kind(ErrorKind::File)).collect()
}
