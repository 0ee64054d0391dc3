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
mod limits;
mod property;
mod record;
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
pub use limits::{MAX_FILE_BYTES, MAX_GAME_BYTES, MAX_GAMES, MAX_NESTING};
pub use property::Properties;
pub use record::{Record, Transcript};
pub use result::{Concession, result};
pub use writer::{WriteError, write};

use crate::Rules;

/// Replays each game in a file's content. The list is never empty: no game is an error.
pub fn read(bytes: &[u8], rules: Rules) -> Vec<Result<Record, ReadError>> {
    transcribe(bytes, rules).map(|game| Ok(game?.record)).collect()
}

/// Like [`read`], one game at a time, and with each turn as it was spelt.
pub fn transcribe(bytes: &[u8], rules: Rules) -> Games<'_> {
    Games::new(Ok(bytes.into()), rules, None)
}
