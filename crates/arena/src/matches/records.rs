//! A match's games as SGF.

use pathozero_rules::sgf::{Record, harmless};
use pathozero_rules::{Outcome, Position};

use super::PlayedGame;

/// The record of a game between players of these names, the Plague first.
pub(super) fn to_sgf(game: &PlayedGame<Position>, names: [&str; 2]) -> String {
    let forfeit = game.result.forfeit.as_ref();
    let winner = match game.result.outcome {
        Outcome::Win(seat) => Some(seat.into()),
        Outcome::Draw => None,
    };
    let record = Record {
        players: names.map(|name| Some(harmless(name))),
        comment: forfeit.map(|reason| harmless(&format!("Forfeit: {reason}"))),
        won_by_forfeit: forfeit.and(winner),
        ..Record::new(game.history.clone())
    };
    record.to_sgf().expect("a match starts from set-ups, and keeps only legal moves")
}
