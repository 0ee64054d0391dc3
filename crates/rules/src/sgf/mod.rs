//! Game records in the Smart Game Format, as PathogenEngine uses it.
//!
//! ```
//! use pathozero_rules::{Game, History, Position, Rules, seeded_rng, sgf};
//!
//! let mut game = History::new(Position::start(&mut seeded_rng(&[1])));
//! game.play_unchecked(game.current().legal_moves()[0]);
//! let text = sgf::write(&game).unwrap();
//!
//! let record = sgf::read(text.as_bytes(), Rules::default()).remove(0).unwrap();
//! assert_eq!(record.game.current(), game.current());
//! ```

mod diagram;
mod error;
mod escapes;
mod files;
mod games;
mod property;
mod replay;
mod result;
mod syntax;
mod text;
mod tokens;
mod writer;

pub use error::{Fault, Garbled, Place, ReadError};
pub use escapes::harmless;
pub use files::{files_in, read_file, read_first, read_transcripts};
pub use games::Games;
pub use property::Properties;
pub use result::{Concession, result};
pub use writer::{WriteError, write};

use crate::{Decisions, Game, History, Position, Rules, Side};

/// The most bytes in a file.
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// The most games in a file.
pub const MAX_GAMES: usize = 250_000;
/// The most bytes in one game, with its comments and variations.
pub const MAX_GAME_BYTES: usize = 8 << 20;
/// The most brackets open at once.
pub const MAX_NESTING: usize = 100_000;

/// A game, and what a record says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The moves. A game that was read starts on the empty board, with its set-up choices as moves,
    /// unless the record gives a later position to start from.
    pub game: History<Position>,
    /// The players' names, the Plague's first.
    pub players: [Option<String>; 2],
    /// A comment on the game as a whole.
    pub comment: Option<String>,
    /// The side that won because the other forfeited. It counts only while the game is unfinished.
    pub won_by_forfeit: Option<Side>,
    /// Any other `RE` that the moves cannot show, such as `W+R`. It too counts only until then.
    pub claimed_result: Option<String>,
    /// Whatever else stands before the first turn, such as the date.
    pub properties: Properties,
    /// Set if some of the text could not be decoded. Whoever shows or rewrites it must say so.
    pub garbled: Option<Garbled>,
}

impl Record {
    /// A record of the moves and nothing else.
    pub fn new(game: History<Position>) -> Self {
        Self {
            game,
            players: [None, None],
            comment: None,
            won_by_forfeit: None,
            claimed_result: None,
            properties: Properties::new(),
            garbled: None,
        }
    }

    /// The winner of a game that stopped before the board had decided it, and the reason.
    pub fn concession(&self) -> Option<(Side, Concession)> {
        let forfeit = self.won_by_forfeit.map(|winner| (winner, Concession::Forfeit));
        let claimed = forfeit.or_else(|| result::concession(self.claimed_result.as_ref()?));
        claimed.filter(|_| self.game.current().outcome().is_none())
    }
}

/// A record, with the very routes and orders of markers that its players chose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    /// The game.
    pub record: Record,
    /// The decisions of each of its turns.
    pub turns: Vec<Decisions>,
    /// The comment and other properties of each of its first turns.
    pub notes: Vec<Properties>,
}

/// Replays each game in a file's content. The list is never empty: no game is an error.
pub fn read(bytes: &[u8], rules: Rules) -> Vec<Result<Record, ReadError>> {
    transcribe(bytes, rules).map(|game| Ok(game?.record)).collect()
}

/// Like [`read`], one game at a time, and with each turn as it was spelt.
pub fn transcribe(bytes: &[u8], rules: Rules) -> Games<'_> {
    Games::new(Ok(bytes.into()), rules, None)
}
