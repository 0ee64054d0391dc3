//! The two sides.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::Seat;

/// The Plague or the Doctor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Takes the first turn. Black, in SGF and GTP.
    Plague,
    /// White, in SGF and GTP.
    Doctor,
}

impl Side {
    /// Both sides, the Plague first.
    pub const BOTH: [Self; 2] = [Self::Plague, Self::Doctor];

    /// The other side.
    pub const fn opponent(self) -> Self {
        match self {
            Self::Plague => Self::Doctor,
            Self::Doctor => Self::Plague,
        }
    }

    /// `plague` or `doctor`, as in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Plague => "plague",
            Self::Doctor => "doctor",
        }
    }

    /// How many markers the side places in a turn.
    pub const fn markers_per_turn(self) -> u8 {
        match self {
            Self::Plague => 4,
            Self::Doctor => 5,
        }
    }
}

impl From<Side> for Seat {
    fn from(side: Side) -> Self {
        Self::BOTH[side as usize]
    }
}

impl From<Seat> for Side {
    fn from(seat: Seat) -> Self {
        Self::BOTH[seat.index()]
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Plague => "Plague",
            Self::Doctor => "Doctor",
        })
    }
}
