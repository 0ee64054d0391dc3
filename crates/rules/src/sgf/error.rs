//! What can be wrong with a record, and where.

use std::fmt;
use std::path::PathBuf;

use super::{MAX_FILE_BYTES, MAX_GAME_BYTES, MAX_GAMES, MAX_NESTING};
use crate::{DiagramError, ParseActionError, Refusal};

/// A game, or a whole file, that cannot be replayed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// The file, if the record came from one.
    pub file: Option<PathBuf>,
    /// The game's number in the file, from 1, unless the file as a whole is at fault.
    pub game: Option<usize>,
    /// Where in the game the replay stopped.
    pub place: Option<Place>,
    /// The cell that was refused, as the record spells it.
    pub cell: Option<Box<str>>,
    /// The turns that were legal before the fault.
    pub turns: u32,
    /// What is wrong.
    pub fault: Fault,
    /// Set if some of the game's text could not be decoded, which may be the real cause.
    pub garbled: Option<Garbled>,
}

/// Why some of a record's text has become U+FFFD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Garbled {
    /// It has no `CA`.
    #[error(
        "some of the text is not UTF-8, and is garbled; name its character set in the record's \
         first node, as in CA[Big5], or save the file as UTF-8"
    )]
    Undeclared,
    /// Its `CA` is wrong, or names nothing that we know.
    #[error(
        "some of the text is garbled, since CA does not name its character set; correct CA, \
         as in CA[UTF-8] or CA[Big5]"
    )]
    Misdeclared,
}

/// A place in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A set-up step, from 0 for the terrain to 3 for the token.
    Setup(u8),
    /// A turn.
    Turn {
        /// Its number, from 1.
        number: u32,
        /// The decision's number within it, from 1, unless the turn as a whole is at fault.
        decision: Option<u8>,
    },
    /// The text that follows the turn of this number.
    AfterTurn(u32),
}

/// The reason for a [`ReadError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A rule was broken.
    #[error("{code} {0}", code = .0.code())]
    Illegal(#[from] Refusal),
    /// A decision names no cell.
    #[error(transparent)]
    NotACell(#[from] ParseActionError),
    /// The record breaks no rule, but stops too early to give a position.
    #[error("the record stops before its terrain is complete")]
    NoTerrain,
    /// `AB`, `AW` or `AE` changes the board outside the set-up.
    #[error("AB and AW belong in a node whose comment is Setup0 to Setup3, and AE in none")]
    BoardEdited,
    /// `DG` comes before the terrain is complete, or after a set-up choice or a turn.
    #[error("DG belongs right after the terrain")]
    DiagramMisplaced,
    /// A value of `DG` means nothing, or contradicts an earlier one.
    #[error("DG[{0}] names nothing that can be put on the table")]
    DiagramValue(Box<str>),
    /// `DG` shows no legal position.
    #[error("the position in DG is not legal: {0}")]
    Diagram(#[from] DiagramError),
    /// The record is of another game. This says what shows it.
    #[error("not a record of Pathogen: {0}")]
    OtherGame(Box<str>),
    /// The text is not SGF.
    #[error("broken SGF on line {line}: {problem}")]
    Syntax {
        /// The line of the file, from 1.
        line: u32,
        /// What is wrong there.
        problem: &'static str,
    },
    /// The file holds no record.
    #[error("no SGF game found")]
    NoGame,
    /// The file cannot be read.
    #[error("{0}")]
    Unreadable(Box<str>),
    /// See [`MAX_FILE_BYTES`].
    #[error("the file is over the limit of {} MiB; split it", MAX_FILE_BYTES >> 20)]
    FileTooLarge,
    /// See [`MAX_GAMES`].
    #[error("the file is over the limit of {MAX_GAMES} games; split it")]
    TooManyGames,
    /// See [`MAX_GAME_BYTES`].
    #[error("the game is over the limit of {} MiB", MAX_GAME_BYTES >> 20)]
    GameTooLarge,
    /// See [`MAX_NESTING`].
    #[error("the game is over the limit of {MAX_NESTING} nested brackets")]
    TooDeep,
}

impl ReadError {
    /// The status code, if a rule was broken.
    pub const fn code(&self) -> Option<&'static str> {
        match self.fault {
            Fault::Illegal(refusal) => Some(refusal.code()),
            _ => None,
        }
    }
}

impl From<Fault> for ReadError {
    fn from(fault: Fault) -> Self {
        Self { file: None, game: None, place: None, cell: None, turns: 0, fault, garbled: None }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setup(step) => write!(f, "set-up step {step}"),
            Self::Turn { number, decision: None } => write!(f, "turn {number}"),
            Self::Turn { number, decision: Some(nth) } => {
                write!(f, "turn {number}, decision {nth}")
            }
            Self::AfterTurn(number) => write!(f, "after turn {number}"),
        }
    }
}

/// As in `a.sgf: game 1, turn 3, decision 1 (gj): Ex28 a side that can move may not pass`.
impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(game) = self.game {
            write!(f, "game {game}")?;
            if let Some(place) = self.place {
                write!(f, ", {place}")?;
            }
            if let Some(cell) = &self.cell {
                write!(f, " ({cell})")?;
            }
            f.write_str(": ")?;
        }
        self.fault.fmt(f)?;
        self.garbled.map_or(Ok(()), |garbled| write!(f, " ({garbled})"))
    }
}

impl std::error::Error for ReadError {}
