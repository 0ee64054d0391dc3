//! Named strengths, for people to play against.

use std::fmt;
use std::str::FromStr;

use super::ParsePlayerError;

/// How hard a network tries. Each level clearly beats the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Plays loosely, and overlooks threats.
    Beginner,
    /// Plays a likely move without looking ahead.
    Casual,
    /// Looks a little way ahead.
    Club,
    /// Seldom misses a short combination.
    Expert,
    /// Thinks for up to a second or so.
    Full,
}

impl Level {
    /// From the weakest to the strongest.
    pub const ALL: [Self; 5] = [Self::Beginner, Self::Casual, Self::Club, Self::Expert, Self::Full];

    /// Its name in `net:level=NAME`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Beginner => "beginner",
            Self::Casual => "casual",
            Self::Club => "club",
            Self::Expert => "expert",
            Self::Full => "full",
        }
    }

    pub(super) const fn nodes(self) -> u32 {
        match self {
            Self::Beginner | Self::Casual => 1,
            Self::Club => 16,
            Self::Expert => 250,
            Self::Full => 10_000,
        }
    }

    pub(super) const fn temperature(self) -> f32 {
        match self {
            Self::Beginner => 4.0,
            Self::Casual => 0.5,
            Self::Club | Self::Expert | Self::Full => 0.0,
        }
    }
}

impl FromStr for Level {
    type Err = ParsePlayerError;

    fn from_str(name: &str) -> Result<Self, ParsePlayerError> {
        let known = Self::ALL.into_iter().find(|level| level.name() == name);
        known.ok_or_else(|| ParsePlayerError::unknown("level", name, &Self::ALL.map(Self::name)))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
