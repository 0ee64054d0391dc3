//! The groups by which samples are counted and measured.

use std::fmt;

use pathozero_rules::{Game, Position, Seat, Side};
use serde::Serialize;

use crate::Proved;

/// What the groups need to know about a game, beyond [`Game`].
#[derive(Clone, Copy, Debug)]
pub struct Grouping<G> {
    /// What the two seats are called.
    pub sides: [&'static str; 2],
    /// Whether a position is part of the set-up.
    pub in_setup: fn(&G) -> bool,
}

impl Grouping<Position> {
    /// Pathogen's sides and set-up.
    pub const PATHOGEN: Self = Self {
        sides: [Side::Plague.name(), Side::Doctor.name()],
        in_setup: |position| position.setup_step().is_some(),
    };
}

impl<G: Game> Grouping<G> {
    /// The name of a seat.
    pub fn side(&self, seat: Seat) -> &'static str {
        self.sides[seat.index()]
    }

    /// The stage that a position is in.
    pub fn stage(&self, position: &G) -> Stage {
        match position.turns_played() {
            _ if (self.in_setup)(position) => Stage::Setup,
            0..6 => Stage::Opening,
            6..14 => Stage::Middle,
            _ => Stage::Late,
        }
    }
}

/// How far a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Before the first turn.
    Setup,
    /// Turns 1 to 6.
    Opening,
    /// Turns 7 to 14.
    Middle,
    /// From turn 15.
    Late,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Setup => "set-up",
            Self::Opening => "turns 1-6",
            Self::Middle => "turns 7-14",
            Self::Late => "turns 15+",
        })
    }
}

/// A [`Proved`] as results show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Proof {
    /// `"win"` or `"loss"`, for the mover.
    pub proof: &'static str,
    /// The turns of the winner's.
    pub depth: u8,
    /// Whether fewer may do.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub at_most: bool,
}

impl From<Proved> for Proof {
    fn from(proved: Proved) -> Self {
        let proof = if proved.is_win() { "win" } else { "loss" };
        Self { proof, depth: proved.depth(), at_most: !proved.is_exact() }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!(
            "{} {} {}",
            self.proof,
            if self.at_most { "within" } else { "in" },
            self.depth
        ))
    }
}
