//! What a record holds.

use super::{Concession, Garbled, Properties, result};
use crate::{Decisions, Game, History, Position, Side};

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
