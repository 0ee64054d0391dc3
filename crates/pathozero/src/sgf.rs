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

use pathozero_rules::{Game, Outcome, sgf as inner};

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
    /// If some of the text could not be decoded, the cause and the cure. Show it with that text.
    pub warning: Option<String>,
    claimed_result: Option<String>,
    properties: inner::Properties,
}

impl Record {
    /// A record of the moves and nothing else.
    pub const fn new(game: History<Position>) -> Self {
        Self {
            game,
            plague: None,
            doctor: None,
            comment: None,
            won_by_forfeit: None,
            warning: None,
            claimed_result: None,
            properties: inner::Properties::new(),
        }
    }

    /// The side that won: on the board, or because the other resigned, ran out of time or forfeited.
    pub fn winner(&self) -> Option<Side> {
        match self.game.current().outcome() {
            Some(Outcome::Win(seat)) => Some(seat.into()),
            _ => self.to_inner().concession().map(|(winner, _)| winner),
        }
    }

    /// The text of the record. Several texts in a row make a file of several games.
    ///
    /// A record that was read keeps what it said of the game as a whole, such as its date.
    pub fn to_sgf(&self) -> Result<String, Error> {
        self.to_inner().to_sgf().of_kind(ErrorKind::Invalid)
    }

    fn to_inner(&self) -> inner::Record {
        let Self {
            game, plague, doctor, comment, won_by_forfeit, claimed_result, properties, ..
        } = self.clone();
        let (players, bare) = ([plague, doctor], inner::Record::new(game));
        inner::Record { players, comment, won_by_forfeit, claimed_result, properties, ..bare }
    }

    fn from_inner(record: inner::Record) -> Self {
        let inner::Record { game, comment, won_by_forfeit, claimed_result, properties, .. } =
            record;
        let ([plague, doctor], warning) = (record.players, record.garbled.map(|it| it.to_string()));
        Self { game, plague, doctor, comment, won_by_forfeit, warning, claimed_result, properties }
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
    games.into_iter().map(|game| game.map(Record::from_inner).of_kind(ErrorKind::File)).collect()
}
