//! `RE`, the result of a game.

use super::property::colour;
use crate::{Game, Outcome, Position, Side};

/// How a game was lost before the board had decided it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Concession {
    /// `B+R` or `W+R`.
    Resignation,
    /// `B+T` or `W+T`.
    Time,
    /// `B+F` or `W+F`.
    Forfeit,
}

/// The value of `RE` once the game is over: the winner and the number of turns, or `0` for a draw.
pub fn result(end: &Position) -> Option<String> {
    Some(match end.outcome()? {
        Outcome::Win(seat) => format!("{}+{}", colour(seat.into()), end.turns_played()),
        Outcome::Draw => "0".to_owned(),
    })
}

/// The winner that a value such as `W+R` or `B+Time` names, and the reason.
pub(super) fn concession(value: &str) -> Option<(Side, Concession)> {
    let (winner, reason) = split(value)?;
    let reason = match reason.chars().next()?.to_ascii_uppercase() {
        'R' => Concession::Resignation,
        'T' => Concession::Time,
        'F' => Concession::Forfeit,
        _ => return None,
    };
    Some((winner, reason))
}

/// Whether a value such as `B+23` tells of a win on the board, which only the moves can show.
pub(super) fn counts_turns(value: &str) -> bool {
    split(value).is_some_and(|(_, turns)| turns.parse::<u32>().is_ok())
}

fn split(value: &str) -> Option<(Side, &str)> {
    let (winner, rest) = value.split_once('+')?;
    let is_named = |&side: &Side| winner.to_ascii_uppercase().starts_with(colour(side));
    Some((Side::BOTH.into_iter().find(is_named)?, rest.trim()))
}
